find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_program(PATCHELF patchelf REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp)
nqueens_target(_core)
target_link_libraries(_core PRIVATE nqueens_internal)

# The system's libstdc++ may be older than the compiler's, and another package may already have
# loaded it. These targets therefore link libstdc++ statically, with hidden symbols.
foreach(target _core nqueens_program)
  target_link_options(${target} PRIVATE
    "$<$<PLATFORM_ID:Linux>:-static-libstdc++;LINKER:--exclude-libs,ALL>")
endforeach()

set_target_properties(_core nqueens_program PROPERTIES INSTALL_RPATH "$ORIGIN/libraries")
install(TARGETS _core nqueens_program LIBRARY DESTINATION nqueens RUNTIME DESTINATION nqueens)

# The wheel bundles the shared libraries that a machine with only Python may lack.
install(CODE "
  file(GET_RUNTIME_DEPENDENCIES MODULES \"$<TARGET_FILE:_core>\"
       EXECUTABLES \"$<TARGET_FILE:nqueens_program>\" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_INCLUDE_REGEXES \"^lib(tbb|hwy|expat|pcre2)\" PRE_EXCLUDE_REGEXES .)
  set(package \"\${CMAKE_INSTALL_PREFIX}/nqueens\")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    \"${Python_EXECUTABLE}\" \"${CMAKE_CURRENT_SOURCE_DIR}/bundle.py\" \"${PATCHELF}\"
    \"${SKBUILD_METADATA_DIR}/licenses\" \"\${package}/$<TARGET_FILE_NAME:_core>\"
    \"\${package}/nqueens\" \${libraries})")
