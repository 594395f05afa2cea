#include <nlohmann/json.hpp>

#include "io/write/encoding.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

std::string write_n4_solutions(Format format, bool is_zero_based = false) {
  return write_solutions_to_string({.n = 4}, {.format = format, .zero_based = is_zero_based});
}

std::uint64_t extract_bits(std::string_view bytes, std::size_t first_bit, std::size_t bit_count) {
  std::uint64_t value = 0;
  for (std::size_t bit = 0; bit < bit_count; ++bit) {
    const std::uint64_t byte = static_cast<std::uint8_t>(bytes.at((first_bit + bit) / 8));
    value |= (byte >> (first_bit + bit) % 8 & 1) << bit;
  }
  return value;
}

// Decodes `bytes` as docs/formats.md specifies, independently of the library's writer.
Solutions decode_binary(std::string_view bytes) {
  REQUIRE(bytes.substr(0, 8) == "\x89NQS\r\n\x1a\n");
  REQUIRE(extract_bits(bytes, 64, 16) == 1);
  const std::size_t width = extract_bits(bytes, 88, 8);
  const std::size_t n = extract_bits(bytes, 96, 32);
  const std::string end_marker((n * width + 7) / 8, '\xff');
  Columns columns;
  for (bytes.remove_prefix(16); !bytes.starts_with(end_marker);
       bytes.remove_prefix(end_marker.size())) {
    for (std::size_t row = 0; row < n; ++row) {
      columns.push_back(static_cast<std::uint8_t>(extract_bits(bytes, row * width, width)));
    }
  }
  REQUIRE(bytes.size() == end_marker.size() + 8);
  CHECK(extract_bits(bytes, end_marker.size() * 8, 64) == columns.size() / n);
  return Solutions(static_cast<int>(n), columns);
}

}  // namespace

TEST_CASE("the text formats of n = 4") {
  CHECK(write_n4_solutions(Format::columns) == "2 4 1 3\n3 1 4 2\n");
  CHECK(write_n4_solutions(Format::csv) == "2,4,1,3\n3,1,4,2\n");
  CHECK(write_n4_solutions(Format::jsonl) == "[2,4,1,3]\n[3,1,4,2]\n");
  CHECK(write_n4_solutions(Format::fen) == "1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2\n");
  CHECK(write_n4_solutions(Format::board) == ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
  CHECK(write_n4_solutions(Format::leetcode) ==
        R"([[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]])"
        "\n");
}

TEST_CASE("only the numeric formats accept zero_based") {
  CHECK(write_n4_solutions(Format::columns, true) == "1 3 0 2\n2 0 3 1\n");
  CHECK(write_n4_solutions(Format::csv, true) == "1,3,0,2\n2,0,3,1\n");
  CHECK(write_n4_solutions(Format::jsonl, true) == "[1,3,0,2]\n[2,0,3,1]\n");
  CHECK_THROWS_AS(write_n4_solutions(Format::fen, true), std::invalid_argument);
}

TEST_CASE("an empty list is still well formed") {
  CHECK(write_solutions_to_string({.n = 3}, {.format = Format::board}).empty());
  CHECK(write_solutions_to_string({.n = 3}, {.format = Format::leetcode}) == "[]\n");
  CHECK(write_solutions_to_string({.n = 8}, {.format = Format::leetcode, .limit = 0}) == "[]\n");
}

TEST_CASE("JSON of many batches parses to the same boards") {
  const std::string json =
      write_solutions_to_string({.n = 10}, {.format = Format::leetcode}, {.threads = 16});
  CHECK(nlohmann::json::parse(json) == nlohmann::json(solve_n_queens(10)));
}

TEST_CASE("rows of max_n squares are not truncated") {
  Columns diagonal;
  std::string expected = "\n";
  for (std::uint8_t row = 0; row < max_n; ++row) {
    diagonal.push_back(row);
    expected += std::string(row, '.') + 'Q' + std::string(max_n - 1 - row, '.') + '\n';
  }
  std::string board;
  io::make_board_encoding({{.n = max_n}, {}}).encode_batch(Solutions(max_n, diagonal), board);
  CHECK(board == expected);
  std::string fen;
  io::make_fen_encoding({{.n = max_n}, {}}).encode_batch(Solutions(max_n, diagonal), fen);
  CHECK(fen.starts_with("Q63/1Q62/"));
  CHECK(fen.ends_with("/62Q1/63Q\n"));
}

TEST_CASE("binary files decode to the solutions") {
  for (int n = 1; n <= 11; ++n) {
    CHECK(decode_binary(write_solutions_to_string({.n = n}, {.format = Format::binary})) ==
          solve(n));
  }
  Columns expected;
  for_each(17, [&](Solution solution) {
    expected.append_range(solution);
    return expected.size() < 170;
  });
  CHECK(decode_binary(write_solutions_to_string({.n = 17}, {.format = Format::binary, .limit = 10}))
            .columns() == expected);
}

TEST_CASE("version 1 of the binary format is stable") {
  const std::string fixture_bytes = read_file(NQUEENS_FIXTURES "/unique-8.v1.nqs");
  const Problem problem{.n = 8, .unique = true};
  CHECK(decode_binary(fixture_bytes) == solve(problem));
  CHECK(fixture_bytes.at(10) == 1);
  CHECK(write_solutions_to_string(problem, {.format = Format::binary}) == fixture_bytes);
}

}  // namespace nqueens::test
