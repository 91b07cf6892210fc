# Puts the static library, and all that links it, under Clang's sanitizers and line counters.
# Without inlining, each caller has its frame, by which the fault tests tell calls apart.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
               -gline-tables-only -O1 -fno-inline -fno-optimize-sibling-calls)
target_compile_definitions(cupath_static PRIVATE CP_UNPOOLED)
target_compile_options(cupath_static PUBLIC ${sanitizers}
                       PRIVATE -fprofile-instr-generate -fcoverage-mapping)
target_link_options(cupath_static PUBLIC ${sanitizers} -fprofile-instr-generate)
# The command that loads it brings the sanitizers' run-time library.
target_compile_definitions(cupath_archive PRIVATE CP_UNPOOLED)
target_compile_options(cupath_archive PRIVATE ${sanitizers})

add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz fuzz)

set(wrapped malloc calloc free open64 close mmap64 munmap stat64 lstat64 fstat64 access readlink
    realpath pread64 opendir readdir64 closedir mkdir symlink rename write ftruncate64 flock)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
add_executable(fail_each faults/main.c faults/scenarios.c faults/wrappers.c)
target_compile_definitions(fail_each PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(fail_each PRIVATE cupath_static)
target_link_options(fail_each PRIVATE ${wrapped})

# ThreadSanitizer excludes the others, so it gets its own copy of what find and load need.
get_target_property(sources cupath_static SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/(api/)?(bundle|check|doctor|judge|packages|view)(/|\\.c)")
add_executable(threads threads.c ${sources})
set_target_properties(threads PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(threads PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(threads PRIVATE CUPATH_STATIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_compile_options(threads PRIVATE -fsanitize=thread -gline-tables-only -ffunction-sections)
target_link_options(threads PRIVATE -fsanitize=thread LINKER:--gc-sections)

# Only the static library is instrumented, so the shared one is not worth its time.
set_target_properties(cupath PROPERTIES EXCLUDE_FROM_ALL ON)
