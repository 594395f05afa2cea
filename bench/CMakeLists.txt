find_package(benchmark CONFIG REQUIRED)

add_executable(nqueens_bench benchmarks.cpp)
nqueens_target(nqueens_bench)
target_link_libraries(nqueens_bench PRIVATE nqueens_internal benchmark::benchmark)

add_executable(nqueens_time_plans time_plans.cpp)
nqueens_target(nqueens_time_plans)
target_link_libraries(nqueens_time_plans PRIVATE nqueens_internal)

add_executable(nqueens_engine_choice engine_choice.cpp)
nqueens_target(nqueens_engine_choice)
target_link_libraries(nqueens_engine_choice PRIVATE nqueens_internal)

add_executable(nqueens_time_calls time_calls.cpp)
nqueens_target(nqueens_time_calls)
target_link_libraries(nqueens_time_calls PRIVATE nqueens_internal)

if(NQUEENS_BUILD_TESTS)
  # The `engines` and `formats` groups include each new engine or format automatically, so this test
  # checks that they still run.
  add_test(NAME benchmarks_run COMMAND nqueens_bench "--benchmark_filter=^(engines|formats)/"
                                       --benchmark_min_time=0)
  add_test(NAME engines_are_compared COMMAND nqueens_engine_choice 0 2)
  set_tests_properties(engines_are_compared PROPERTIES PASS_REGULAR_EXPRESSION "\n1\t.*\theatmap\t0")
  add_test(NAME calls_are_timed COMMAND nqueens_time_calls verify 8 0 0)
  add_test(NAME plans_are_timed COMMAND nqueens_time_plans 16 1)
  set_tests_properties(plans_are_timed PROPERTIES PASS_REGULAR_EXPRESSION "^16 1 [^ ]+ 1 .*\n16 1 [^ ]+ 0 ")
endif()
