find_package(doctest CONFIG REQUIRED)
# The tests of nqueens/fmt.hpp need the fmt library.
find_package(fmt CONFIG REQUIRED)

function(nqueens_test_target target)
  nqueens_target(${target})
  target_link_libraries(${target} PRIVATE doctest::doctest nlohmann_json::nlohmann_json)
  target_compile_definitions(${target} PRIVATE
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    NQUEENS_IS_SANITIZED=$<IF:$<CONFIG:Sanitize>,true,false>
    NQUEENS_SOURCE_DIRECTORY="${nqueens_SOURCE_DIR}"
    NQUEENS_FIXTURES="${nqueens_SOURCE_DIR}/tests/fixtures")
  # The tests spend their run time in the library, and compile much faster with -O0.
  target_compile_options(${target} PRIVATE -O0)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # doctest uses __COUNTER__, and includes <ciso646>, which has a #warning.
    target_compile_options(${target} PRIVATE -Wno-c2y-extensions -Wno-cpp)
  endif()
  # A single unity batch parses the shared headers only once. Parsing dominates the compile time,
  # and the clang-tidy time even more.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_library(nqueens_test_main OBJECT support/main.cpp)
nqueens_test_target(nqueens_test_main)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(FILTER test_sources EXCLUDE REGEX "^cuda/")
add_executable(nqueens_tests ${test_sources})
nqueens_test_target(nqueens_tests)
add_dependencies(nqueens_tests nqueens_program)
target_link_libraries(nqueens_tests PRIVATE nqueens_test_main nqueens_cli fmt::fmt-header-only)
target_compile_definitions(nqueens_tests PRIVATE
  NQUEENS_PROGRAM_DIRECTORY="$<TARGET_FILE_DIR:nqueens_program>")

# tests/python/test_front_ends.py runs nqueens_combinations.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_executable(nqueens_combinations python/combinations.cpp)
  nqueens_target(nqueens_combinations)
  target_compile_options(nqueens_combinations PRIVATE -O0)
  target_link_libraries(nqueens_combinations PRIVATE nqueens_internal nlohmann_json::nlohmann_json)
endif()

# The fuzz target is always compiled, so that it is linted and stays buildable. It is linked only if
# libFuzzer is available.
add_library(nqueens_fuzz_target OBJECT fuzz/readers.cpp)
nqueens_target(nqueens_fuzz_target)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  add_executable(nqueens_fuzz $<TARGET_OBJECTS:nqueens_fuzz_target>)
  target_link_libraries(nqueens_fuzz PRIVATE nqueens_internal)
  target_link_options(nqueens_fuzz PRIVATE -fsanitize=fuzzer)
  target_compile_options(nqueens_objects PRIVATE -fsanitize=fuzzer-no-link
                         "-fsanitize-coverage-allowlist=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/covered.txt")
endif()

# The test cases are divided into several ctest tests, so that ctest can run them in parallel.
set(quick --test-suite-exclude=program,slow,mpi)
add_test(NAME api COMMAND nqueens_tests ${quick} --source-file=*/tests/api/*)
add_test(NAME library COMMAND nqueens_tests ${quick}
                              --source-file-exclude=*/tests/api/*,*/tests/core/*)
# The core tests are single-threaded, so ThreadSanitizer would take minutes and could find no race.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  add_test(NAME core COMMAND nqueens_tests ${quick} --source-file=*/tests/core/*)
endif()
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_test(NAME public_headers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/public_headers.sh"
                                     "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}")
add_test(NAME program COMMAND nqueens_tests --test-suite=program)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
# The sanitizers do not support the fibers of the GPU emulation.
if(NQUEENS_WITH_CUDA)
  add_subdirectory(cuda)
endif()
add_test(NAME slow_core COMMAND nqueens_tests --test-suite=slow --source-file=*/tests/core/*)
add_test(NAME slow COMMAND nqueens_tests --test-suite=slow --source-file-exclude=*/tests/core/*)
set_tests_properties(slow PROPERTIES COST 1000) # The longest test starts first.
if(TARGET nqueens_mpi)
  add_dependencies(nqueens_tests nqueens_mpi)
  add_test(NAME mpi COMMAND nqueens_tests --test-suite=mpi)
endif()

find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NQUEENS_X86_TARGETS STREQUAL "all")
  add_test(NAME emulated_cpus COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/emulated_cpus.sh"
                                      "${QEMU_X86_64}" $<TARGET_FILE:nqueens_program>)
endif()
