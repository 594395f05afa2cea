#include "api/document.hpp"

#include "api/argument_checks.hpp"
#include "api/name_table.hpp"
#include "core/board/attacks.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"

namespace nqueens {
namespace {

// Maximum board sizes for the formats that need at least n * n bytes per board.
constexpr int max_grid_n = 10'000;
constexpr int max_image_n = 1000;

struct FormatTraits {
  io::Encoding (*make_encoding)(const io::EncodingRequest&);
  int max_board_size = max_huge_n;
  bool is_numeric = false;
};

constexpr api::NameTable<Format, 10, FormatTraits> format_table{
    "format",
    {{{Format::columns, "columns", {io::make_columns_encoding, max_huge_n, true}},
      {Format::board, "board", {io::make_board_encoding, max_grid_n}},
      {Format::leetcode, "leetcode", {io::make_leetcode_encoding, max_grid_n}},
      {Format::jsonl, "jsonl", {io::make_jsonl_encoding, max_huge_n, true}},
      {Format::csv, "csv", {io::make_csv_encoding, max_huge_n, true}},
      {Format::fen, "fen", {io::make_fen_encoding}},
      {Format::binary, "binary", {io::make_binary_encoding}},
      {Format::svg, "svg", {io::make_svg_encoding, max_image_n}},
      {Format::pretty, "pretty", {io::make_pretty_encoding, max_image_n}},
      {Format::npy, "npy", {io::make_npy_encoding}}}}};

io::Encoding make_encoding(const io::EncodingRequest& request) {
  const auto& [format, name, traits] = format_table[request.listing.format];
  if (request.listing.zero_based && !traits.is_numeric)
    throw_invalid_argument(
        "zero-based numbering requires one of the formats columns, jsonl and csv, not {}", name);
  if (request.problem.n > traits.max_board_size)
    throw_invalid_argument("the format {} supports n up to {}, not {}", name, traits.max_board_size,
                           request.problem.n);
  return traits.make_encoding(request);
}

}  // namespace

api::Document::Document(const Problem& problem, const Listing& listing, const Sink& sink,
                        const Options& options, bool is_any_order)
    : encoding(make_encoding({problem, listing, options.simd, is_any_order})),
      n_(problem.n),
      listing_(listing),
      sink_(sink),
      options_(options) {
  check_callback(sink, "the argument sink must be a non-empty function");
}

void api::Document::add_board(std::span<const int> columns) {
  const auto n = static_cast<int>(columns.size());
  // `encoding.encode_batch` accepts only boards whose `columns` are a permutation of 0 to n - 1.
  const bool can_batch = n == n_ && supports_batches();
  const bool is_permutation = (can_batch || listing_.format == Format::binary) &&
                              core::find_first_unused_line(n, columns) == n;
  if (can_batch && is_permutation) return add_permutations(columns);
  ++added_count_;
  if (!is_permutation && listing_.format == Format::binary)
    throw_invalid_argument(
        "board {} has two queens in a column, which the format binary cannot encode", added_count_);
  flush_batch();
  const Sink sink = [this](std::string_view bytes) {
    // One very large board takes seconds to write, so check for a stop request between chunks.
    if (options_.stop.stop_requested() && n_ > max_n) throw Stopped();
    add_encoded_bytes(bytes);
  };
  if (n == n_) return encoding.write_solution(columns, sink);
  const Problem resized_problem{.n = n};
  make_encoding({resized_problem, listing_, options_.simd, true}).write_solution(columns, sink);
}

void api::Document::add_encoded_bytes(std::string_view bytes) {
  if (encoding.make_header && !board_count) {
    buffered_output_ += bytes;
    return;
  }
  if (!std::exchange(has_started_, true)) {
    if (encoding.make_header) sink_(encoding.make_header(*board_count));
    if (!encoding.header.empty()) sink_(encoding.header);
    if (!bytes.empty() && first_solution_prefix && bytes.starts_with(*first_solution_prefix))
      bytes.remove_prefix(encoding.separator_size);
  }
  if (!bytes.empty()) sink_(bytes);
}

std::uint64_t api::Document::finish_output(std::uint64_t written_count) {
  flush_batch();
  if (board_count.value_or(written_count) != written_count)
    throw Mismatch(format_text("MISMATCH: the listing has {} solutions, but the count is {}",
                               written_count, board_count.value_or(0)));
  board_count = written_count;
  add_encoded_bytes(buffered_output_);
  if (encoding.write_footer) encoding.write_footer(written_count, sink_);
  return written_count;
}

void api::Document::flush_batch() {
  if (batch_.empty()) return;
  if (options_.stop.stop_requested()) throw Stopped();
  encoding.encode_batch(Solutions(n_, std::exchange(batch_, {})), encoded_batch_);
  add_encoded_bytes(encoded_batch_);
}

std::string_view name(Format format) { return format_table[format].name; }
Format parse_format(std::string_view name) { return format_table.parse_name(name); }
std::vector<Format> formats() { return format_table.get_values(); }

}  // namespace nqueens
