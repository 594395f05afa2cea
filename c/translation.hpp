#pragma once

// Conversions between the structs and status codes of the C interface and the types and exceptions
// of the C++ interface.

#include <array>
#include <cstring>

#include "core/invalid_argument.hpp"
#include "nqueens/nqueens.h"
#include "nqueens/nqueens.hpp"

struct nqueens_stop {  // NOLINT(readability-identifier-naming)
  std::stop_source source;
};

namespace nqueens::c {

/// The message of this thread's last status. It is a fixed buffer, so storing to it cannot throw.
inline thread_local std::array<char, 512> last_error_message{};

/// Stores `message` in `last_error_message`, truncated to fit, and returns `status`.
inline nqueens_status set_status_message(nqueens_status status, std::string_view message) {
  last_error_message[message.copy(last_error_message.data(), last_error_message.size() - 1)] = '\0';
  return status;
}

/// Returns `*pointer`. Throws std::invalid_argument, naming `argument_name`, if `pointer` is null.
template <class Target>
Target& require_non_null(Target* pointer, std::string_view argument_name) {
  if (pointer == nullptr) throw_invalid_argument("{} is null", argument_name);
  return *pointer;
}

/// Returns a span of `count` items. Throws std::invalid_argument, naming `argument_name`, if
/// `items` is null and `count` is not 0.
template <class Item>
std::span<Item> to_span(Item* items, std::size_t count, std::string_view argument_name) {
  if (items == nullptr && count != 0)
    throw_invalid_argument("the array of {} is null, but its count is {}", argument_name, count);
  return {items, count};
}

/// Returns a copy of `*input` in which the fields beyond `input->size`, which an older header
/// lacks, are zero; all fields are zero if `input` is null. Throws std::invalid_argument, naming
/// the struct `name`, unless `input->size` is from `min_size` to sizeof(Struct).
template <class Struct>
Struct copy_versioned_struct(const Struct* input, std::string_view name,
                             std::size_t min_size = sizeof(Struct)) {
  Struct full_struct{};
  if (input == nullptr) return full_struct;
  if (input->size < min_size || input->size > sizeof full_struct)
    throw_invalid_argument("the size field of {} must be its sizeof, {}, not {}", name,
                           sizeof(*input), input->size);
  std::memcpy(&full_struct, input, input->size);
  return full_struct;
}

/// Applies copy_versioned_struct() to `input`, which must have at least the fields before
/// `memory_limit`.
inline nqueens_options copy_options(const nqueens_options* input) {
  return copy_versioned_struct(input, "nqueens_options", offsetof(nqueens_options, memory_limit));
}

inline std::vector<Square> to_squares(std::span<const nqueens_square> input) {
  std::vector<Square> squares;
  squares.reserve(input.size());
  for (const auto [row, column] : input) squares.push_back({row, column});
  return squares;
}

inline Problem to_problem(const nqueens_problem* input) {
  const nqueens_problem parsed_problem =
      copy_versioned_struct(&require_non_null(input, "the problem"), "nqueens_problem",
                            offsetof(nqueens_problem, symmetry));
  Problem problem{.n = parsed_problem.n,
                  .unique = parsed_problem.unique != 0,
                  .skip = {parsed_problem.skip_high, parsed_problem.skip}};
  problem.queens = to_squares(to_span(parsed_problem.queens, parsed_problem.queen_count, "queens"));
  problem.blocked =
      to_squares(to_span(parsed_problem.blocked, parsed_problem.blocked_count, "blocked squares"));
  if (const Shard shard{parsed_problem.shard_index, parsed_problem.shard_count};
      shard != Shard{0, 0})
    problem.shard = shard;
  for (const int index :
       to_span(parsed_problem.extra_shards, parsed_problem.extra_shard_count, "extra shards"))
    problem.extra_shards.push_back(index);
  if (parsed_problem.row_set != nullptr) problem.row_set = *parsed_problem.row_set;
  if (parsed_problem.symmetry != nullptr)
    problem.symmetry = parse_symmetry(parsed_problem.symmetry);
  if (parsed_problem.limit != 0) problem.limit = parsed_problem.limit;
  if (parsed_problem.seed != nullptr) problem.seed = *parsed_problem.seed;
  problem.any_order = parsed_problem.any_order != 0;
  return problem;
}

inline std::vector<std::filesystem::path> to_paths(const char* const* names, std::size_t count) {
  for (const char* name : to_span(names, count, "paths")) require_non_null(name, "a path");
  return {names, names + count};
}

/// Converts `input`, which may be null. The resulting progress callback throws Stopped if the C
/// callback returns 0.
inline Options to_options(const nqueens_options* input) {
  const nqueens_options parsed_options = copy_options(input);
  Options options{.threads = parsed_options.threads, .memory_limit = parsed_options.memory_limit};
  options.check = parsed_options.check != 0;
  options.done = to_paths(parsed_options.done, parsed_options.done_count);
  if (parsed_options.timeout_seconds != 0) options.timeout.emplace(parsed_options.timeout_seconds);
  if (parsed_options.journal != nullptr) options.journal = parsed_options.journal;
  if (parsed_options.label != nullptr) options.label = parsed_options.label;
  if (parsed_options.engine != nullptr) options.engine = parse_engine(parsed_options.engine);
  if (parsed_options.simd != nullptr) options.simd = parse_simd(parsed_options.simd);
  if (parsed_options.device != nullptr) options.device = parse_device(parsed_options.device);
  if (parsed_options.stop != nullptr) options.stop = parsed_options.stop->source.get_token();
  if (parsed_options.progress == nullptr) return options;
  options.progress = [parsed_options](const Progress& progress) {
    if (parsed_options.progress(progress.fraction, parsed_options.progress_context) == 0)
      throw Stopped();
  };
  return options;
}

inline nqueens_number to_number(Count count) {
  nqueens_number number{count.high(), count.low(), {}};
  to_string(count).copy(number.decimal, sizeof number.decimal - 1);
  return number;
}

/// Runs `call`, converts its result or exception to a status, and sets `last_error_message`. `call`
/// returns void, or a bool for which false means NQUEENS_NO_SOLUTION.
nqueens_status translate_exceptions_to_status(const auto& call) noexcept try {
  if constexpr (std::is_void_v<decltype(call())>)
    call();
  else if (!call())
    return set_status_message(NQUEENS_NO_SOLUTION, "there is no solution");
  return set_status_message(NQUEENS_OK, "");
} catch (const std::invalid_argument& error) {
  return set_status_message(NQUEENS_INVALID_ARGUMENT, error.what());
} catch (const TimedOut& error) {
  return set_status_message(NQUEENS_TIMED_OUT, error.what());
} catch (const Stopped& error) {
  return set_status_message(NQUEENS_STOPPED, error.what());
} catch (const Mismatch& error) {
  return set_status_message(NQUEENS_MISMATCH, error.what());
} catch (const std::length_error& error) {
  return set_status_message(NQUEENS_OUT_OF_MEMORY, error.what());
} catch (const std::bad_alloc&) {
  return set_status_message(NQUEENS_OUT_OF_MEMORY, "out of memory");
} catch (const std::exception& error) {
  return set_status_message(NQUEENS_FAILED, error.what());
} catch (...) {
  return set_status_message(NQUEENS_FAILED, "a callback threw an exception");
}

}  // namespace nqueens::c
