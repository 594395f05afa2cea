cmake_minimum_required(VERSION 4.4)
project(nqueens VERSION 2.1.0 LANGUAGES CXX
        DESCRIPTION "Counts, lists and checks the solutions of the n-queens problem")

set(min_version_GNU 16)
set(min_version_Clang 22)
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "${min_version_${CMAKE_CXX_COMPILER_ID}}"
   OR NOT DEFINED min_version_${CMAKE_CXX_COMPILER_ID})
  message(FATAL_ERROR
    "nqueens needs GCC ${min_version_GNU} or Clang ${min_version_Clang}, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. conda-forge has them, without root: "
    "micromamba create --file environment.yml && micromamba activate nqueens")
endif()

# Increment `nqueens_soversion` whenever a type in the public C++ headers changes its layout.
set(nqueens_soversion 3)

option(NQUEENS_BUILD_PROGRAM "Build the nqueens program" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_WITH_MPI "Also build nqueens-mpi, if MPI is found" ON)
option(NQUEENS_WITH_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(NQUEENS_BUILD_PYTHON "Build the Python module; pip sets this" OFF)
option(NQUEENS_BUILD_TESTS "Build the tests" OFF)
option(NQUEENS_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(NQUEENS_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})

set(NQUEENS_X86_TARGETS all CACHE STRING
    "The x86 SIMD targets to compile: all, or a list from SSE4, AVX2, AVX3 and AVX3_DL")
set(NQUEENS_CUDA_ARCHITECTURES "" CACHE STRING
    "The GPU architectures to compile, as for CMAKE_CUDA_ARCHITECTURES; empty for all from 7.5 on")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build the library as a shared one" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
# A unity build compiles several times faster, so it is the default even in a subproject.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 48)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Threads REQUIRED)
find_package(TBB 2021.6 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
# Debian's PCRE2 has no CMake package configuration file.
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_path(PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Applies the project's private build settings to `target`. Its dependants do not inherit them.
function(nqueens_target target)
  target_compile_features(${target} PRIVATE cxx_std_23)
  target_include_directories(${target} PRIVATE "${nqueens_SOURCE_DIR}"
                                               "${nqueens_SOURCE_DIR}/include")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion)
  target_link_libraries(${target} PRIVATE TBB::tbb Threads::Threads)
endfunction()

include(cmake/cuda.cmake)
include(cmake/library.cmake)

if(NQUEENS_BUILD_PROGRAM OR NQUEENS_BUILD_TESTS)
  add_subdirectory(cli)
  if(NQUEENS_WITH_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
    if(MPI_CXX_FOUND)
      add_subdirectory(mpi)
    endif()
  endif()
endif()
if(NQUEENS_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(NQUEENS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NQUEENS_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(NQUEENS_INSTALL)
  include(cmake/install.cmake)
endif()
if(NQUEENS_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
