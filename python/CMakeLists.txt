# The extension is the package's __init__, so that importing cupath opens one file.
file(GLOB sources CONFIGURE_DEPENDS extension/*.c ../records/*.c)
if(WIN32 AND SKBUILD_SABI_COMPONENT)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)
  Python_add_library(cupath_python MODULE USE_SABI 3.10 WITH_SOABI ${sources})
else()
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  Python_add_library(cupath_python MODULE WITH_SOABI ${sources})
  # USE_SABI needs CMake 3.26, and only Windows needs more of it than this. A free-threaded
  # Python, whose tag ends in "t", has no stable ABI.
  if(NOT WIN32 AND Python_SOABI MATCHES "^cpython-[0-9]+(-|$)")
    target_compile_definitions(cupath_python PRIVATE Py_LIMITED_API=0x030A0000)
    set_target_properties(cupath_python PROPERTIES SUFFIX .abi3.so)
  endif()
endif()
set_target_properties(cupath_python PROPERTIES OUTPUT_NAME __init__)
target_include_directories(cupath_python PRIVATE ../records)
# Objects keep their order, which an archive's members do not. See src/CMakeLists.txt.
target_sources(cupath_python PRIVATE $<TARGET_OBJECTS:cupath_static>)
target_link_libraries(cupath_python PRIVATE cupath::static)
install(TARGETS cupath_python DESTINATION cupath COMPONENT python)
