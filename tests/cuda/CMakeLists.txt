# The tests of the CUDA back end. They always run on emulated GPUs, and also on a real GPU if one is
# present.

find_package(Boost CONFIG REQUIRED COMPONENTS context)

file(GLOB emulation_sources CONFIGURE_DEPENDS emulation/*.cpp)
add_library(nqueens_cuda_emulation OBJECT ${emulation_sources})
nqueens_target(nqueens_cuda_emulation)
target_include_directories(nqueens_cuda_emulation PRIVATE emulation)
target_link_libraries(nqueens_cuda_emulation PUBLIC Boost::context)

# Links `target` with the emulated back end. The linker prefers symbols in object files to those in
# a static library, so these objects replace the back end in nqueens_internal.
function(nqueens_link_emulation target)
  target_link_libraries(${target} PRIVATE nqueens_cuda_emulation nqueens_cuda_host)
endfunction()

# Builds the programs with emulated GPUs into `emulated_directory`, with unchanged executable names.
set(emulated_directory "${CMAKE_CURRENT_BINARY_DIR}/bin")
function(nqueens_add_emulated_program target)
  add_executable(${target}_emulated $<TARGET_OBJECTS:${target}>)
  get_target_property(name ${target} OUTPUT_NAME)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  target_link_libraries(${target}_emulated PRIVATE ${libraries})
  nqueens_link_emulation(${target}_emulated)
  set_target_properties(${target}_emulated PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${emulated_directory}")
  add_dependencies(nqueens_cuda_tests_emulated ${target}_emulated)
endfunction()

file(GLOB cuda_test_sources CONFIGURE_DEPENDS *_test.cpp)
add_library(nqueens_cuda_test_objects OBJECT ${cuda_test_sources})
nqueens_test_target(nqueens_cuda_test_objects)
target_compile_definitions(nqueens_cuda_test_objects PRIVATE
  NQUEENS_PROGRAM_DIRECTORY="${emulated_directory}")
set(cuda_test_libraries nqueens_cuda_test_objects nqueens_test_main nqueens_internal TBB::tbb)

add_executable(nqueens_cuda_tests_emulated)
target_link_libraries(nqueens_cuda_tests_emulated PRIVATE ${cuda_test_libraries})
nqueens_link_emulation(nqueens_cuda_tests_emulated)
nqueens_add_emulated_program(nqueens_program)
add_test(NAME cuda_emulated COMMAND nqueens_cuda_tests_emulated --test-suite-exclude=mpi)
if(TARGET nqueens_mpi)
  nqueens_add_emulated_program(nqueens_mpi)
  add_test(NAME cuda_emulated_mpi COMMAND nqueens_cuda_tests_emulated --test-suite=mpi)
endif()

if(has_cuda)
  add_executable(nqueens_cuda_tests)
  target_link_libraries(nqueens_cuda_tests PRIVATE ${cuda_test_libraries})
  add_dependencies(nqueens_cuda_tests nqueens_program)
  add_test(NAME cuda COMMAND sh -c [["$0" info | grep -q "^device: cuda" || exit 77; exec "$@"]]
           $<TARGET_FILE:nqueens_program> $<TARGET_FILE:nqueens_cuda_tests>
           --test-suite-exclude=emulated,mpi)
  set_tests_properties(cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()
