# The readers again, with libFuzzer's feedback. They are linked first, and the library has the rest.
file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/formats/*.c
     ${PROJECT_SOURCE_DIR}/src/base/*.c)
add_library(fuzzed OBJECT ${readers} support/fuzz.c)
target_include_directories(fuzzed PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fuzzed PUBLIC CUPATH_STATIC CP_UNPOOLED _GNU_SOURCE)
target_compile_options(fuzzed PUBLIC -O2 ${sanitizers})
target_compile_options(fuzzed PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/archive/*.c)
add_library(fuzzed_archives OBJECT ${sources})
target_compile_options(fuzzed_archives PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(fuzzed_archives
                      PUBLIC fuzzed $<TARGET_PROPERTY:cupath_archive,LINK_LIBRARIES>)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed $<LINK_ONLY:cupath_static>)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  if(name MATCHES "^archive")
    target_link_libraries(fuzz_${name} PRIVATE fuzzed_archives)
  else()
    target_link_options(fuzz_${name} PRIVATE LINKER:--wrap=cp_os_read)
  endif()
  add_dependencies(fuzzers fuzz_${name})
endforeach()
