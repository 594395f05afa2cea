# Builds the CUDA back end, or the stub cuda/no_devices.cpp if nvcc is unavailable. Sets `has_cuda`,
# and `cuda_objects` and `cuda_dependencies` for the library targets.

# Sets `result` if nvcc works with its default host compiler or with an older GCC. nvcc rejects a
# GCC that is newer than itself, but its object files link with those of any later GCC.
function(nqueens_find_nvcc result)
  include(CheckLanguage)
  check_language(CUDA)
  find_program(NQUEENS_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT CMAKE_CUDA_COMPILER AND NQUEENS_NVCC)
    find_program(NQUEENS_NVCC_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12)
    set(ENV{CUDACXX} "${NQUEENS_NVCC}")
    if(NQUEENS_NVCC_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
      set(ENV{CUDAHOSTCXX} "${NQUEENS_NVCC_HOST_COMPILER}")
    endif()
    unset(CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
    check_language(CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
      message(WARNING "${NQUEENS_NVCC} cannot compile a program, so there is no CUDA back end. "
                      "Set CUDAHOSTCXX to a host compiler that it supports.")
    endif()
  endif()
  set(${result} "${CMAKE_CUDA_COMPILER}" PARENT_SCOPE)
endfunction()

set(has_cuda FALSE)
if(NQUEENS_WITH_CUDA AND NOT CMAKE_CROSSCOMPILING)
  nqueens_find_nvcc(has_cuda)
endif()

function(nqueens_add_cuda_objects target)
  add_library(${target} OBJECT ${ARGN})
  nqueens_target(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# The back end's host sources, which make no direct CUDA calls. The tests also link them with an
# emulated CUDA runtime.
file(GLOB cuda_host_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cuda/*.cpp")
list(FILTER cuda_host_sources EXCLUDE REGEX "/no_devices\\.cpp$")
nqueens_add_cuda_objects(nqueens_cuda_host EXCLUDE_FROM_ALL ${cuda_host_sources})

if(NOT has_cuda)
  nqueens_add_cuda_objects(nqueens_no_cuda cuda/no_devices.cpp)
  set(cuda_objects $<TARGET_OBJECTS:nqueens_no_cuda>)
  set(cuda_dependencies "")
  return()
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# The implicit link settings come from nvcc's host compiler, and would link its older libstdc++.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")

set(cuda_architectures ${NQUEENS_CUDA_ARCHITECTURES})
if(NOT cuda_architectures)
  # Machine code for compute capability x.0 runs on every x.y, and the driver compiles the PTX for
  # 9.0 on any later GPU.
  set(cuda_architectures 75-real 80-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND cuda_architectures 100-real 120-real)
  endif()
endif()

add_library(nqueens_cuda_runtime OBJECT cuda/runtime.cu)
target_include_directories(nqueens_cuda_runtime PRIVATE "${PROJECT_SOURCE_DIR}")
# --expt-relaxed-constexpr lets kernels call the constexpr functions of core/.
target_compile_options(nqueens_cuda_runtime PRIVATE --expt-relaxed-constexpr)
set_target_properties(nqueens_cuda_runtime PROPERTIES
  CUDA_STANDARD 20 CUDA_ARCHITECTURES "${cuda_architectures}" CUDA_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

set(cuda_objects $<TARGET_OBJECTS:nqueens_cuda_host> $<TARGET_OBJECTS:nqueens_cuda_runtime>)
# The static runtime loads the driver at the first CUDA call, so programs start without a driver.
set(cuda_dependencies CUDA::cudart_static)
