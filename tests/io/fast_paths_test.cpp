// Compares the batch writers and readers with the single-board writers and readers.

#include <numeric>
#include <random>
#include <sstream>

#include "io/write/encoding.hpp"
#include "tests/support/reading.hpp"

namespace nqueens::test {
namespace {

std::string describe_verification(const std::string& text, bool should_be_complete) {
  std::istringstream input(text);
  try {
    const Verdict verdict = verify(input, {.complete = should_be_complete});
    return std::to_string(verdict.boards) + ' ' + verdict.fault;
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

std::string convert_text_or_get_error(const std::string& text, const Listing& listing) try {
  return convert_text(text, listing);
} catch (const std::invalid_argument& error) {
  return error.what();
}

}  // namespace

TEST_CASE("batch encoding matches single-solution encoding at every n and on every SIMD target") {
  std::mt19937 rng(64);
  for (int n = 1; n <= max_n; ++n) {
    std::vector<int> columns(n);
    std::ranges::iota(columns, 0);
    for (const Listing listing :
         {Listing{Format::columns}, {Format::csv, true}, {Format::binary}}) {
      const auto make_encoding = listing.format == Format::binary ? io::make_binary_encoding
                                 : listing.format == Format::csv  ? io::make_csv_encoding
                                                                  : io::make_columns_encoding;
      const io::Encoding portable_encoding = make_encoding({{n}, listing, Simd::portable});
      Columns batch_columns;
      std::string expected;
      for (std::size_t remaining_count = 1 + rng() % (1200 / n); remaining_count > 0;
           --remaining_count) {
        std::shuffle(columns.begin(), columns.end(), rng);
        batch_columns.append_range(columns);
        portable_encoding.write_solution(columns,
                                         [&](std::string_view chunk) { expected += chunk; });
      }
      for (const Simd simd : simd_targets()) {
        INFO("n = ", n, " in ", listing.format, " on ", simd);
        std::string bytes(rng() % 4000, '?');
        make_encoding({{n}, listing, simd}).encode_batch(Solutions(n, batch_columns), bytes);
        CHECK(bytes == expected);
      }
    }
  }
}

// A trailing space on each line disables the fast path.
TEST_CASE("the fast path and the general reader agree on corrupt lists") {
  std::mt19937 rng(500);
  const std::string alphabet = "0123456789 ,\n;x[]";
  for (int trial = 0; trial < (is_sanitized ? 100 : 600); ++trial) {
    const int n = trial % 2 == 0 ? 8 : 11;
    static const std::array lists{write_solutions_to_string({8}),
                                  write_solutions_to_string({11}, {.limit = 300}),
                                  write_solutions_to_string({8}, {Format::csv, true}),
                                  write_solutions_to_string({11}, {Format::csv, true, 300}),
                                  write_solutions_to_string({8}, {Format::jsonl}),
                                  write_solutions_to_string({11}, {Format::jsonl, false, 300})};
    std::string text = lists[trial % lists.size()];
    const std::size_t line_length = text.find('\n') + 1;
    const std::size_t offset = line_length + rng() % (text.size() - line_length - n);
    switch (rng() % 4) {
      case 0: text[offset] = alphabet[rng() % alphabet.size()]; break;
      case 1: std::swap(text[offset], text[offset + 1 + rng() % 3]); break;
      case 2: text.erase(offset, 1); break;
      default:
        text.insert(offset / line_length * line_length,
                    text.substr(rng() % (offset / line_length) * line_length, line_length));
    }
    std::string padded_text;
    for (const char character : text)
      padded_text += character == '\n' ? " \n" : std::string(1, character);
    for (const bool should_be_complete : {false, true})
      CHECK(describe_verification(text, should_be_complete) ==
            describe_verification(padded_text, should_be_complete));
    const Listing listing{formats()[trial % 7], false, trial % 5 == 0 ? 80 : no_limit};
    CHECK(convert_text_or_get_error(text, listing) ==
          convert_text_or_get_error(padded_text, listing));
  }
}

TEST_CASE("plain lists of several sizes are converted in their order") {
  const std::string text = write_solutions_to_string({8}) + write_solutions_to_string({9}) +
                           write_solutions_to_string({8}) + "1 2 3 4\n" +
                           write_solutions_to_string({8});
  CHECK(convert_text(text) == text);
}

}  // namespace nqueens::test
