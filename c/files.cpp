// The C interface to formats, verification and journals.

#include <sstream>

#include "c/translation.hpp"

using namespace nqueens;
using namespace nqueens::c;

namespace {

Reading to_reading(const nqueens_options* options, int n = 0) {
  const nqueens_options parsed_options = copy_options(options);
  Reading reading{.n = n,
                  .has_header = parsed_options.has_header != 0,
                  .by_column = parsed_options.by_column != 0};
  if (parsed_options.base != nullptr) reading.base = *parsed_options.base;
  if (parsed_options.pairs != nullptr) reading.pairs = parse_pairs(parsed_options.pairs);
  return reading;
}

std::istringstream to_stream(const char* bytes, std::size_t size) {
  return std::istringstream(std::string(to_span(bytes, size, "bytes").data(), bytes + size));
}

Boards to_boards(const int* columns, std::size_t count, int n) {
  return {n, to_span(columns, count * std::max(n, 0), "columns")};
}

// Writes `boards`, which is a Problem or Boards, to the C `sink`. Throws Stopped if `sink` returns
// 0.
void write_boards_to_sink(nqueens_sink sink, void* context, auto boards,
                          const nqueens_listing* listing, const nqueens_options* options) {
  require_non_null(sink, "the sink");
  const nqueens_listing parsed_listing = copy_versioned_struct(listing, "nqueens_listing");
  if constexpr (std::is_same_v<decltype(boards), Problem>)
    boards.any_order |= parsed_listing.any_order != 0;
  const Listing cpp_listing{
      parsed_listing.format != nullptr ? parse_format(parsed_listing.format) : Format::columns,
      parsed_listing.zero_based != 0, parsed_listing.limit != 0 ? parsed_listing.limit : no_limit};
  const auto forward_callback = [&](std::string_view bytes) {
    if (sink(bytes.data(), bytes.size(), context) == 0) throw Stopped();
  };
  write_solutions(boards, cpp_listing, forward_callback, to_options(options));
}

// Creates a Verifier, calls `add_input` to supply its input, and writes the result to `verdict`.
nqueens_status run_verification(const nqueens_problem* problem, const nqueens_options* options,
                                int should_be_complete, nqueens_verdict* verdict,
                                const auto& add_input) {
  return translate_exceptions_to_status([&] {
    require_non_null(verdict, "the output pointer verdict");
    Verifier verifier(problem != nullptr ? to_problem(problem) : Problem(), should_be_complete != 0,
                      to_options(options));
    add_input(verifier);
    const Verdict result = verifier.verdict();
    *verdict = {result.is_valid ? 1 : 0, result.n, result.boards, {}};
    result.fault.copy(verdict->fault, sizeof verdict->fault - 1);
  });
}

}  // namespace

nqueens_status nqueens_write(const nqueens_problem* problem, const nqueens_options* options,
                             const nqueens_listing* listing, nqueens_sink sink, void* context) {
  return translate_exceptions_to_status(
      [&] { write_boards_to_sink(sink, context, to_problem(problem), listing, options); });
}

nqueens_status nqueens_write_columns(const int* columns, size_t count, int n,
                                     const nqueens_options* options, const nqueens_listing* listing,
                                     nqueens_sink sink, void* context) {
  return translate_exceptions_to_status(
      [&] { write_boards_to_sink(sink, context, to_boards(columns, count, n), listing, options); });
}

nqueens_status nqueens_verify_columns(const nqueens_problem* problem,
                                      const nqueens_options* options, int complete,
                                      const int* columns, size_t count, uint8_t* is_valid,
                                      nqueens_verdict* verdict) {
  return run_verification(problem, options, complete, verdict, [&](Verifier& verifier) {
    verifier.add(to_boards(columns, count, to_problem(problem).n),
                 {reinterpret_cast<bool*>(is_valid), is_valid != nullptr ? count : 0});
  });
}

nqueens_status nqueens_verify_files(const nqueens_problem* problem, const nqueens_options* options,
                                    int complete, const char* const* paths, size_t path_count,
                                    nqueens_verdict* verdict) {
  return run_verification(problem, options, complete, verdict, [&](Verifier& verifier) {
    for (const auto& path : to_paths(paths, path_count)) verifier.add(path, to_reading(options));
  });
}

nqueens_status nqueens_verify(const nqueens_problem* problem, const nqueens_options* options,
                              int complete, const char* bytes, size_t size,
                              nqueens_verdict* verdict) {
  return run_verification(problem, options, complete, verdict, [&](Verifier& verifier) {
    std::istringstream input = to_stream(bytes, size);
    verifier.add(input, to_reading(options));
  });
}

nqueens_status nqueens_read_problem(const char* bytes, size_t size, int n,
                                    const nqueens_options* options, nqueens_problem* problem) {
  return translate_exceptions_to_status([&] {
    if (require_non_null(problem, "the output pointer problem").size <
        offsetof(nqueens_problem, symmetry))
      throw_invalid_argument("the size field of nqueens_problem must be its sizeof, {}, not {}",
                             sizeof(nqueens_problem), problem->size);
    std::istringstream input = to_stream(bytes, size);
    const Problem parsed_problem = read_problem(input, to_reading(options, n));
    // One allocation holds both arrays, so nqueens_problem_free deletes only `queens`.
    auto* next_square =
        new nqueens_square[parsed_problem.queens.size() + parsed_problem.blocked.size()];
    problem->n = parsed_problem.n;
    problem->queens = next_square;
    problem->queen_count = parsed_problem.queens.size();
    problem->blocked = next_square + parsed_problem.queens.size();
    problem->blocked_count = parsed_problem.blocked.size();
    for (const auto* squares : {&parsed_problem.queens, &parsed_problem.blocked}) {
      for (const auto [row, column] : *squares) *next_square++ = {row, column};
    }
  });
}

void nqueens_problem_free(nqueens_problem* problem) {
  if (problem == nullptr) return;
  delete[] problem->queens;
  problem->queens = problem->blocked = nullptr;
  problem->queen_count = problem->blocked_count = 0;
}

nqueens_status nqueens_audit(const nqueens_audit_request* request, const nqueens_options* options,
                             nqueens_audited* audited) {
  return translate_exceptions_to_status([&] {
    require_non_null(audited, "the output pointer audited");
    const nqueens_audit_request parsed_request = copy_versioned_struct(
        request, "nqueens_audit_request", offsetof(nqueens_audit_request, extra_shards));
    const std::span units = to_span(parsed_request.units, parsed_request.unit_count, "units");
    Audit cpp_request{.seed = parsed_request.seed, .units = {units.begin(), units.end()}};
    cpp_request.journals = to_paths(parsed_request.journals, parsed_request.journal_count);
    // A `shard_count` of 0 selects the whole audit. audit() rejects a negative `shard_count`.
    cpp_request.shard = {parsed_request.shard_index,
                         parsed_request.shard_count == 0 ? 1 : parsed_request.shard_count};
    for (const int index :
         to_span(parsed_request.extra_shards, parsed_request.extra_shard_count, "extra shards"))
      cpp_request.extra_shards.push_back(index);
    if (parsed_request.sample != 0) cpp_request.sample = parsed_request.sample;
    const AuditReport report = audit(cpp_request, to_options(options));
    *audited = {report.wrong.size(), report.disputed.size(), report.units_audited,
                report.runs,         report.runs_audited,    report.most_undetected};
  });
}

nqueens_status nqueens_merge(const char* const* journals, size_t journal_count, int unique,
                             const char* output, const nqueens_options* options,
                             nqueens_merged* merged) {
  return translate_exceptions_to_status([&] {
    require_non_null(merged, "the output pointer merged");
    Merge request{to_paths(journals, journal_count), unique != 0};
    if (output != nullptr) request.output = output;
    const MergeReport report = merge(request, to_options(options));
    const nqueens_number count = report.count ? to_number(*report.count) : nqueens_number{};
    *merged = {report.n,        report.count ? 1 : 0, count, report.units, report.units_done,
               report.fraction, report.core_seconds};
  });
}
