add_executable(bench_empty empty.c)
add_executable(bench_list list.c)

foreach(name calls first_load)
  add_executable(bench_${name} ${name}.c)
  target_compile_definitions(bench_${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(bench_${name} PRIVATE cupath::static ${CMAKE_DL_LIBS})
endforeach()
