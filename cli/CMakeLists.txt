# The scripts that `cupath completion` prints, each as a list of bytes to #include.
foreach(shell bash zsh fish)
  set(script completions/cupath.${shell})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${script}.inc CONTENT "${bytes}\n")
endforeach()

if(WIN32)
  set(os windows)
else()
  set(os posix)
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c ${os}/*.c ../records/*.c)
add_library(cupath_commands OBJECT ${sources})
target_include_directories(cupath_commands
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} ../records ../src)
target_compile_definitions(cupath_commands PRIVATE _GNU_SOURCE _CRT_SECURE_NO_WARNINGS)
target_link_libraries(cupath_commands PUBLIC cupath::static)

# Objects keep their order, which an archive's members do not. See src/CMakeLists.txt.
add_executable(cupath_cli $<TARGET_OBJECTS:cupath_static>)
set_target_properties(cupath_cli PROPERTIES OUTPUT_NAME cupath)
target_link_libraries(cupath_cli PRIVATE cupath_commands)
if(WIN32)
  target_link_options(cupath_cli PRIVATE $<IF:$<BOOL:${MSVC}>,/ENTRY:wmainCRTStartup,-municode>)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Binding at start costs less than binding a third of the symbols one by one.
  target_link_options(cupath_cli PRIVATE LINKER:-z,now)
endif()
if(MINGW)
  target_compile_options(cupath_commands PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/windows/msvcrt.h)
endif()

# The same command with libc linked in, to copy into any container.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(cupath-static EXCLUDE_FROM_ALL standalone/no_loader.c)
  target_link_libraries(cupath-static PRIVATE cupath_commands)
  target_link_options(cupath-static PRIVATE -static LINKER:--wrap=dlopen,--wrap=dlerror)
endif()
