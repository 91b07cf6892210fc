if(WIN32)
  set(os windows)
else()
  set(os posix)
endif()
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.c */${os}/*.c)
# The folders that a search never runs come first. Its own code then lies together, and a new
# process takes fewer page faults for it.
set(others ${sources})
list(FILTER others INCLUDE REGEX "^(bundle|check|doctor|fix|judge|lock|packages|view)/")
list(REMOVE_ITEM sources ${others})
list(PREPEND sources ${others})
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
find_package(Threads REQUIRED)
include(../auditor/Embed.cmake)

# The program of the probe's child, as a list of bytes to #include.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS judge/probe_child.py)
file(READ judge/probe_child.py bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT probe_child.py.inc CONTENT "${bytes}\n")

add_library(cupath SHARED ${sources})
set_target_properties(cupath PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(cupath PRIVATE CUPATH_BUILDING)

# Built apart from the shared library, so that a host that embeds it exports none of its names.
add_library(cupath_static STATIC ${sources})
target_compile_definitions(cupath_static PUBLIC CUPATH_STATIC)
set_target_properties(cupath_static PROPERTIES EXPORT_NAME static)
if(NOT MSVC)
  set_target_properties(cupath_static PROPERTIES OUTPUT_NAME cupath)
endif()

foreach(target cupath cupath_static)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  if(WIN32)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_link_libraries(${target} PRIVATE advapi32)
  endif()
endforeach()
add_library(cupath::cupath ALIAS cupath)
add_library(cupath::static ALIAS cupath_static)
