#pragma once

// The HalfSink for listings, which combines heavy and light halves into solutions.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/split/list/half_finder.hpp"

namespace nqueens::core {

/// Receives one or more concatenated solutions of n bytes each. It may modify `columns` freely.
using BlockConsumer = std::function<void(std::vector<std::uint8_t>& columns)>;

/// Returns a sink that passes the solutions of `board` to `consume_block`, or with `is_unique` only
/// the fundamental ones. Solutions are buffered until a block is full or finish_tasks() is called.
/// Throws std::invalid_argument if this CPU does not support `simd`.
std::unique_ptr<HalfSink> make_matcher(const Board& board, bool is_unique, Simd simd,
                                       const std::stop_token& stop,
                                       const BlockConsumer& consume_block);

}  // namespace nqueens::core
