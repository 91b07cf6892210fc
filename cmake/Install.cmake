# What `cmake --install` and a wheel hold. No installed file names the prefix, so it can be moved.
if(SKBUILD)
  install(TARGETS cupath_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  if(TARGET cupath_archive)
    install(TARGETS cupath_archive DESTINATION cupath COMPONENT python)
  endif()
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS cupath_cli)
if(TARGET cupath_archive)
  install(TARGETS cupath_archive DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(TARGETS cupath cupath_static EXPORT cupath INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cupath TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/cupath)

# `make docs` builds the man page, so that a plain build needs no Python.
install(FILES ${PROJECT_BINARY_DIR}/docs/man/cupath.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
  OPTIONAL)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES cli/completions/cupath.bash DESTINATION ${data}/bash-completion/completions
  RENAME cupath)
install(FILES cli/completions/cupath.zsh DESTINATION ${data}/zsh/site-functions RENAME _cupath)
install(FILES cli/completions/cupath.fish DESTINATION ${data}/fish/vendor_completions.d)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cupath)
write_basic_package_version_file(cupath-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cupath NAMESPACE cupath:: FILE cupath-targets.cmake DESTINATION ${package_dir})
install(FILES cmake/cupath-config.cmake ${PROJECT_BINARY_DIR}/cupath-config-version.cmake
  DESTINATION ${package_dir})

# A packager may give absolute directories, which APPEND leaves as they are.
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  set(pc_prefix "${CMAKE_INSTALL_PREFIX}")
else()
  string(REGEX REPLACE "[^/]+" ".." up "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  set(pc_prefix "\${pcfiledir}/${up}")
endif()
cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
if(NOT WIN32)
  set(pc_private_libs "-pthread -ldl")
endif()
configure_file(cmake/cupath.pc.in cupath.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cupath.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
