# Builds a single .deb package. It excludes nqueens-mpi, which would add an MPI dependency for every
# user and should be built against the cluster's MPI library.
set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL Unspecified runtime)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The nqueens project")
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A multithreaded, vectorised solver: the program, the library, and its C and C++ headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# Debian's libstdc++ is older than the compiler's, so the package installs the compiler's shared
# libstdc++ in a private directory. A program that has already loaded a libstdc++ keeps using it,
# whereas static linking would give a C++ program two runtimes.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so
                OUTPUT_VARIABLE cxx_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND IS_ABSOLUTE "${cxx_runtime}")
  file(REAL_PATH "${cxx_runtime}" cxx_runtime)
  set(runtime_directory "${CMAKE_INSTALL_LIBDIR}/nqueens")
  install(FILES "${cxx_runtime}" DESTINATION "${runtime_directory}" RENAME libstdc++.so.6
          COMPONENT runtime EXCLUDE_FROM_ALL)
  install(FILES cmake/libstdc++.copyright DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/nqueens"
          COMPONENT runtime EXCLUDE_FROM_ALL)
  set_property(TARGET nqueens APPEND PROPERTY INSTALL_RPATH "$ORIGIN/nqueens")
  if(TARGET nqueens_program)
    file(RELATIVE_PATH runtime_from_programs "${CMAKE_INSTALL_FULL_BINDIR}"
         "${CMAKE_INSTALL_FULL_LIBDIR}/nqueens")
    set_property(TARGET nqueens_program APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${runtime_from_programs}")
  endif()
endif()
include(CPack)
