# No installed file contains the installation prefix, so the installation is relocatable.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS nqueens EXPORT nqueens-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/nqueens TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nqueens" RENAME copyright)

get_target_property(library_type nqueens TYPE)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/nqueens")
install(EXPORT nqueens-targets NAMESPACE nqueens:: DESTINATION "${package_folder}")
configure_file(cmake/nqueens-config.cmake.in generated/nqueens-config.cmake @ONLY)
write_basic_package_version_file(generated/nqueens-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/generated/nqueens-config.cmake"
              "${PROJECT_BINARY_DIR}/generated/nqueens-config-version.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(library_type STREQUAL "STATIC_LIBRARY")
  set(static_requires "tbb libhwy zlib expat libpcre2-8")
  set(static_libraries "-lstdc++ -lm -pthread")
  if(has_cuda)
    string(PREPEND static_libraries "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt ")
  endif()
  if(NOT Iconv_IS_BUILT_IN)
    string(APPEND static_libraries " -liconv")
  endif()
endif()
configure_file(cmake/nqueens.pc.in generated/nqueens.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/generated/nqueens.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(TARGET nqueens_program)
  install(TARGETS nqueens_program)
  install(FILES cli/nqueens.bash RENAME nqueens
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  # Under /usr, Debian's zsh searches vendor-completions but not site-functions.
  foreach(folder site-functions vendor-completions)
    install(FILES cli/nqueens.zsh RENAME _nqueens DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/${folder}")
  endforeach()
endif()
if(TARGET nqueens_program AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  # The man page is written to a temporary file and renamed, so that a failure leaves no partial
  # nqueens.1.
  add_custom_command(OUTPUT nqueens.1 DEPENDS nqueens_program
                     COMMAND nqueens_program --man-page > nqueens.1.draft
                     COMMAND "${CMAKE_COMMAND}" -E rename nqueens.1.draft nqueens.1)
  add_custom_target(nqueens_man_page ALL DEPENDS nqueens.1)
  install(FILES "${PROJECT_BINARY_DIR}/nqueens.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()
if(TARGET nqueens_mpi)
  install(TARGETS nqueens_mpi COMPONENT mpi)
endif()
