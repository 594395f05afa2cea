find_package(CLI11 CONFIG REQUIRED)

# nqueens_cli has every source except main.cpp, so that the tests can link it.
file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(nqueens_cli STATIC ${cli_sources})
nqueens_target(nqueens_cli)
# This code is not performance-critical, and CLI11 compiles much faster at a low optimisation level.
target_compile_options(nqueens_cli PRIVATE $<$<CONFIG:Release>:-Og> $<$<CONFIG:Sanitize>:-O0>)
target_link_libraries(nqueens_cli PUBLIC nqueens_internal PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(nqueens_program main.cpp)
nqueens_target(nqueens_program)
target_compile_options(nqueens_program PRIVATE -O0)
set_target_properties(nqueens_program PROPERTIES OUTPUT_NAME nqueens)
target_link_libraries(nqueens_program PRIVATE nqueens_cli)
