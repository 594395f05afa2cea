#pragma once

// The operations that the cost model counts, and the cost of each in CPU cycles.

#include <array>

namespace nqueens::core {

/// The kinds of operation in a join. An `uncached_` kind is the additional cost of the operation
/// when its data is not in the cache.
namespace operation {

enum Kind {
  term,               ///< Processing one entry of the light matrix.
  prefix,             ///< The fixed overhead of one prefix.
  tile,               ///< The fixed overhead of one tile.
  single_entry,       ///< Computing the table entry of one square.
  pair_entry,         ///< Computing the table entry of two squares in paired rows.
  lookup,             ///< Reading one table entry.
  uncached_tile_bit,  ///< Reading one placement of a retained tile.
  dense_probe,        ///< Testing one probe against one tile in a dense join.
  weighted_run,       ///< Multiplying a run's counts for one tile by their weights.
  uncached_weighted_run,
  counted_run,  ///< Adding a run's counts for one tile to the light matrix.
  uncached_counted_run,
  sparse_probe,     ///< Testing one probe against one tile in a sparse join.
  probe_with_hits,  ///< The additional cost when that test finds at least one pair.
  hit,              ///< Extracting one pair and adding its weight.
  uncached_hit,
  listed_placement,    ///< Finding one placement by search.
  indexed_word,        ///< Testing one word of the suffix index against a prefix.
  indexed_probe,       ///< Generating one probe from the suffix index.
  filtered_placement,  ///< Testing one tile placement against one filter queen.
  dense_bit,           ///< Building a dense join's tile, per bit.
  sparse_bit,          ///< Building a sparse join's tile, per bit.
  kind_count
};

}  // namespace operation

/// The cycles per operation on a Zen 3 with AVX2, indexed by operation::Kind. `scripts/bench
/// planner` parses these lines, fits the values to timed joins and prints them in this format.
inline constexpr std::array<double, operation::kind_count> cycles_per_operation{
    3,     // term
    220,   // prefix
    71,    // tile
    1.5,   // single_entry
    2.1,   // pair_entry
    0.57,  // lookup
    0.64,  // uncached_tile_bit
    1,     // dense_probe
    5.4,   // weighted_run
    1.2,   // uncached_weighted_run
    15,    // counted_run
    7.9,   // uncached_counted_run
    1.4,   // sparse_probe
    7.3,   // probe_with_hits
    5.2,   // hit
    0.81,  // uncached_hit
    70,    // listed_placement
    6,     // indexed_word
    9,     // indexed_probe
    1.1,   // filtered_placement
    2.8,   // dense_bit
    3.4,   // sparse_bit
};

}  // namespace nqueens::core
