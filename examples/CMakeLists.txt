# A standalone CMake project. It uses an installed nqueens, or fetches nqueens from NQUEENS_GIT_URL.
cmake_minimum_required(VERSION 4.4)
project(nqueens_examples LANGUAGES C CXX)

if(NQUEENS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(nqueens GIT_REPOSITORY "${NQUEENS_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(nqueens)
else()
  find_package(nqueens 2 REQUIRED)
endif()

add_executable(tour_cpp tour.cpp)
target_link_libraries(tour_cpp PRIVATE nqueens::nqueens)

add_executable(histogram histogram.cpp)
target_link_libraries(histogram PRIVATE nqueens::nqueens)

add_executable(tour_c tour.c)
target_compile_features(tour_c PRIVATE c_std_23)
target_link_libraries(tour_c PRIVATE nqueens::nqueens)
