# The sources are compiled once for two libraries: nqueens exports only the symbols of the public
# headers, and nqueens_internal provides all symbols to the programs and the tests.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     api/*.cpp c/*.cpp core/*.cpp io/*.cpp os/*.cpp parallel/*.cpp)
# Highway includes a kernel's source again for each SIMD target, so the kernels need their own unity
# batch. The joiner is compiled separately because it takes longer than that batch, and the source
# with the commit hash because the hash changes often.
set(kernels core/dfs/batch.cpp core/dfs/fail_first.cpp core/estimate/population.cpp
            core/half_turn/batch_counter.cpp core/split/list/half_finder.cpp core/split/list/matcher.cpp io/write/number_lines.cpp)
if(CMAKE_UNITY_BUILD)
  list(REMOVE_ITEM library_sources ${kernels})
  list(JOIN kernels "\"\n#include \"" kernel_includes)
  set(kernels "${PROJECT_BINARY_DIR}/generated/nqueens_kernels.cpp")
  configure_file(cmake/kernels.cpp.in "${kernels}" @ONLY)
  list(APPEND library_sources "${kernels}")
endif()
add_library(nqueens_objects OBJECT ${library_sources})
nqueens_target(nqueens_objects)
set_source_files_properties(${kernels} core/split/join/joiner.cpp api/nqueens.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT NQUEENS_X86_TARGETS STREQUAL "all")
  list(TRANSFORM NQUEENS_X86_TARGETS PREPEND "|HWY_" OUTPUT_VARIABLE highway_targets)
  string(JOIN "" highway_targets 0 ${highway_targets})
  target_compile_definitions(nqueens_objects PRIVATE "NQUEENS_VECTOR_TARGETS=(${highway_targets})")
endif()
target_link_libraries(nqueens_objects PRIVATE hwy::hwy ZLIB::ZLIB EXPAT::EXPAT Iconv::Iconv
                                              nlohmann_json::nlohmann_json)
target_include_directories(nqueens_objects SYSTEM PRIVATE "${PCRE2_INCLUDE_DIR}")
target_compile_definitions(nqueens_objects PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}")
# Without -O3, a parent project that sets no build type would get unoptimised kernels.
target_compile_options(nqueens_objects PRIVATE $<$<CONFIG:>:-O3>)
set_target_properties(nqueens_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

set(commit_header "${PROJECT_BINARY_DIR}/generated/nqueens_commit.h")
set(write_commit "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DHEADER=${commit_header}"
                 -P "${PROJECT_SOURCE_DIR}/cmake/commit.cmake")
execute_process(COMMAND ${write_commit})
add_custom_target(nqueens_commit COMMAND ${write_commit} BYPRODUCTS "${commit_header}" VERBATIM)
add_dependencies(nqueens_objects nqueens_commit)
target_include_directories(nqueens_objects PRIVATE "${PROJECT_BINARY_DIR}/generated")

set(dependencies TBB::tbb hwy::hwy ZLIB::ZLIB EXPAT::EXPAT Iconv::Iconv Threads::Threads
                 "${PCRE2_LIBRARY}" ${cuda_dependencies})
# std::format calls a bfloat16 conversion that Debian 12's libgcc_s lacks. The static libgcc
# provides the conversion and contains no unwinder, so a process still has a single unwinder.
list(APPEND dependencies "$<BUILD_INTERFACE:$<$<PLATFORM_ID:Linux>:gcc>>")
# Highway's library is needed by its debug checks only, and loading it triples the start-up time.
set(only_if_needed $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

add_library(nqueens $<TARGET_OBJECTS:nqueens_objects> ${cuda_objects})
add_library(nqueens::nqueens ALIAS nqueens)
# The public headers require only C++20, although the sources require C++23.
target_compile_features(nqueens PUBLIC cxx_std_20)
target_include_directories(nqueens PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(nqueens PRIVATE ${dependencies})
target_link_options(nqueens PRIVATE ${only_if_needed}
  "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>")
set_target_properties(nqueens PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${nqueens_soversion})

add_library(nqueens_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:nqueens_objects> ${cuda_objects})
target_link_libraries(nqueens_internal PRIVATE ${dependencies})
target_link_options(nqueens_internal INTERFACE ${only_if_needed})
