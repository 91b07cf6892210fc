# The library carries the auditor's bytes and writes them into the user's cache, so every kind of
# install has it. It runs in other programs without a C library, so the build's own flags, such as
# those for sanitizers, must not reach it.
#
# Writes NAME.inc, which is the file's bytes and a 0, or only the 0 if there is no such file.
function(cupath_embed_auditor name is_wanted)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.c)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               ${source} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/system.h)
  set(bytes "")
  if(is_wanted)
    set(CMAKE_C_FLAGS "")
    set(CMAKE_C_FLAGS_DEBUG "")
    set(CMAKE_EXE_LINKER_FLAGS "")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
    set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
    try_compile(cupath_has_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} ${source}
      COMPILE_DEFINITIONS ${ARGN} -D_GNU_SOURCE -U_FORTIFY_SOURCE -Os -fPIC -ffreestanding
                          -fvisibility=hidden -fno-stack-protector -fno-asynchronous-unwind-tables
                          -Wall -Wextra -Wshadow -Wconversion
      LINK_OPTIONS ${ARGN} -shared -nostdlib -s -Wl,--no-undefined,-z,noexecstack,-z,norelro
                   -Wl,-z,noseparate-code
      COPY_FILE ${module} OUTPUT_VARIABLE log)
    if(cupath_has_${name})
      file(READ ${module} bytes HEX)
      string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    endif()
    if(CUPATH_WERROR AND (NOT bytes OR log MATCHES "\\.[ch]:[0-9:]+ warning"))
      message(FATAL_ERROR "${log}")
    elseif(NOT bytes)
      message(WARNING "Cannot build ${source}, so cupath run will do without it:\n${log}")
    endif()
  endif()
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}0\n")
endfunction()

set(platform "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}")
string(REGEX MATCH "^Linux (x86_64|aarch64)$" has_auditor "${platform}")
string(REGEX MATCH "^Linux x86_64$" runs_32_bit_programs "${platform}")
cupath_embed_auditor(auditor "${has_auditor}")
cupath_embed_auditor(declining "${runs_32_bit_programs}" -m32)
