// Support for Options: the names of enumerators, the defaults, and Timeout.

#include "api/name_table.hpp"
#include "api/time_limit.hpp"
#include "core/simd/targets.hpp"
#include "nqueens/reading.hpp"
#include "parallel/runtime/clock.hpp"
#include "parallel/runtime/machine.hpp"

namespace nqueens {
namespace {

using api::NameTable;

constexpr NameTable<Engine, 11> engine_names{"engine",
                                             {{{Engine::automatic, "auto"},
                                               {Engine::split, "split"},
                                               {Engine::split_scalar, "split-scalar"},
                                               {Engine::dfs, "dfs"},
                                               {Engine::fail_first, "fail-first"},
                                               {Engine::dfs_scalar, "dfs-scalar"},
                                               {Engine::board_scan, "board-scan"},
                                               {Engine::line_flags, "line-flags"},
                                               {Engine::attack_map, "attack-map"},
                                               {Engine::column_list, "column-list"},
                                               {Engine::orbits, "orbits"}}}};

constexpr NameTable<Simd, 7> simd_names{"SIMD target",
                                        {{{Simd::automatic, "auto"},
                                          {Simd::avx512_icl, "avx512-icl"},
                                          {Simd::avx512, "avx512"},
                                          {Simd::avx2, "avx2"},
                                          {Simd::sse4, "sse4"},
                                          {Simd::neon, "neon"},
                                          {Simd::portable, "portable"}}}};

constexpr NameTable<Symmetry, 2> symmetry_names{
    "symmetry", {{{Symmetry::half_turn, "half-turn"}, {Symmetry::quarter_turn, "quarter-turn"}}}};
constexpr NameTable<Pairs, 2> pairs_names{"kind of pairs",
                                          {{{Pairs::queens, "queens"}, {Pairs::blocks, "blocks"}}}};

}  // namespace

std::string_view name(Engine engine) { return engine_names[engine].name; }
std::string_view name(Simd simd) { return simd_names[simd].name; }
std::string_view name(Symmetry symmetry) { return symmetry_names[symmetry].name; }
Engine parse_engine(std::string_view name) { return engine_names.parse_name(name); }
Simd parse_simd(std::string_view name) { return simd_names.parse_name(name); }
Symmetry parse_symmetry(std::string_view name) { return symmetry_names.parse_name(name); }
Pairs parse_pairs(std::string_view name) { return pairs_names.parse_name(name); }

std::vector<Engine> engines() {
  std::vector<Engine> selectable_engines = engine_names.get_values();
  std::erase_if(selectable_engines, [](Engine engine) {
    return engine == Engine::automatic || engine == Engine::orbits;
  });
  return selectable_engines;
}

std::vector<Simd> simd_targets() { return core::get_runnable_targets(); }
int default_threads() { return parallel::get_available_cpu_count(); }

Timeout::Timeout(std::chrono::duration<double> time, const std::stop_token& also) {
  api::check_duration(time.count(), "a timeout");
  end_ = parallel::Clock::now() + std::chrono::ceil<std::chrono::nanoseconds>(time);
  if (also.stop_requested()) source_.request_stop();
  timer_ =
      std::jthread([end = end_, source = source_, also](const std::stop_token& timer_stop) mutable {
        const std::stop_callback forward_stop(also, [&] { source.request_stop(); });
        if (parallel::sleep_until(end, timer_stop)) source.request_stop();
      });
}

}  // namespace nqueens
