// The text formats. In each, a solution is an opening string, a token for each row that depends
// only on the queen's column, a delimiter between tokens, and a closing string.

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "io/write/encoding.hpp"
#include "io/write/number_lines.hpp"

namespace nqueens::io {
namespace {

struct Punctuation {
  std::string_view opening;
  char delimiter;
  std::string_view closing;
};

// Encodes batches from a table of tokens. It copies `Stride` bytes for every token, regardless of
// its length, so that no branch depends on the column.
template <std::size_t Stride>
class TokenEncoder {
 public:
  TokenEncoder(const std::vector<std::string>& tokens, Punctuation punctuation)
      : punctuation_(punctuation), tokens_(tokens.size()) {
    // Each column occurs once, so all solutions have the same length.
    solution_size_ = punctuation.opening.size() + punctuation.closing.size() - 1;
    for (std::size_t column = 0; column < tokens.size(); ++column) {
      const std::string text = tokens[column] + punctuation.delimiter;
      tokens_[column].size =
          static_cast<std::uint32_t>(text.copy(tokens_[column].text.data(), Stride));
      solution_size_ += text.size();
    }
  }

  void operator()(const Solutions& batch, std::string& bytes) const {
    const std::size_t end = batch.size() * solution_size_;
    bytes.resize(end + Stride);
    char* output = bytes.data();
    const Token* const tokens = tokens_.data();
    for (const Solution solution : batch) {
      for (const char character : punctuation_.opening) *output++ = character;
      for (const std::uint8_t column : solution) {
        std::memcpy(output, tokens[column].text.data(), Stride);
        output += tokens[column].size;
      }
      --output;  // No delimiter follows the last token.
      for (const char character : punctuation_.closing) *output++ = character;
    }
    bytes.resize(end);
  }

 private:
  struct Token {
    std::array<char, Stride> text{};
    std::uint32_t size = 0;
  };

  Punctuation punctuation_;
  std::vector<Token> tokens_;
  std::size_t solution_size_;
};

template <class MakeToken>
Encoder make_token_encoder(int n, Punctuation punctuation, const MakeToken& make_token) {
  std::vector<std::string> tokens;
  std::size_t max_token_size = 0;
  for (int column = 0; column < n; ++column) {
    max_token_size = std::max(max_token_size, tokens.emplace_back(make_token(column)).size());
  }
  if (max_token_size < 4) return TokenEncoder<4>(tokens, punctuation);
  if (max_token_size < 32) return TokenEncoder<32>(tokens, punctuation);
  return TokenEncoder<max_n + 16>(tokens, punctuation);
}

template <class MakeToken>
Encoding make_text_encoding(int n, Punctuation punctuation, const MakeToken& make_token) {
  const auto write_solution = [=](Columns columns, const Sink& sink) {
    std::string bytes(punctuation.opening);
    for (const int column : columns) {
      if (bytes.size() >= output_chunk_size) {
        sink(bytes);
        bytes.clear();
      }
      bytes.append(make_token(column)).push_back(punctuation.delimiter);
    }
    bytes.pop_back();
    sink(bytes.append(punctuation.closing));
  };
  return {.encode_batch = n <= max_n ? make_token_encoder(n, punctuation, make_token) : nullptr,
          .write_solution = write_solution};
}

Encoding make_number_encoding(const EncodingRequest& request, Punctuation punctuation) {
  const int base = request.listing.zero_based ? 0 : 1;
  Encoding encoding = make_text_encoding(
      request.problem.n, punctuation, [base](int column) { return std::to_string(base + column); });
  if (encoding.encode_batch && punctuation.opening.empty()) {
    if (Encoder simd_encoder = make_number_line_encoder(
            {request.problem.n, base, punctuation.delimiter}, request.simd))
      encoding.encode_batch = std::move(simd_encoder);
  }
  return encoding;
}

std::string draw_text_row(int n, int column) {
  std::string row(n, '.');
  row[column] = 'Q';
  return row;
}

}  // namespace

Encoding make_columns_encoding(const EncodingRequest& request) {
  return make_number_encoding(request, {"", ' ', "\n"});
}

Encoding make_csv_encoding(const EncodingRequest& request) {
  return make_number_encoding(request, {"", ',', "\n"});
}

Encoding make_jsonl_encoding(const EncodingRequest& request) {
  return make_number_encoding(request, {"[", ',', "]\n"});
}

Encoding make_board_encoding(const EncodingRequest& request) {
  const auto format_row = [n = request.problem.n](int column) { return draw_text_row(n, column); };
  Encoding encoding = make_text_encoding(request.problem.n, {"\n", '\n', "\n"}, format_row);
  encoding.separator_size = 1;
  return encoding;
}

Encoding make_leetcode_encoding(const EncodingRequest& request) {
  const auto format_row = [n = request.problem.n](int column) {
    return '"' + draw_text_row(n, column) + '"';
  };
  Encoding encoding = make_text_encoding(request.problem.n, {",[", ',', "]"}, format_row);
  encoding.header = '[';
  encoding.separator_size = 1;
  encoding.write_footer = [](std::uint64_t /*count*/, const Sink& sink) { sink("]\n"); };
  return encoding;
}

Encoding make_fen_encoding(const EncodingRequest& request) {
  const auto format_rank = [n = request.problem.n](int column) {
    const auto format_gap = [](int square_count) {
      return square_count == 0 ? "" : std::to_string(square_count);
    };
    return format_gap(column) + 'Q' + format_gap(n - 1 - column);
  };
  return make_text_encoding(request.problem.n, {"", '/', "\n"}, format_rank);
}

}  // namespace nqueens::io
