add_executable(nqueens_mpi coordinator.cpp main.cpp worker.cpp)
nqueens_target(nqueens_mpi)
set_target_properties(nqueens_mpi PROPERTIES OUTPUT_NAME nqueens-mpi)
target_link_libraries(nqueens_mpi PRIVATE nqueens_cli MPI::MPI_CXX)
