// The fast path for lists of columns as the formats columns, csv and jsonl write them.

#include "io/read/text_source.hpp"
#include "io/write/number_lines.hpp"

namespace nqueens::io {
namespace {

// Parses `text`, which is two spaces and then numbers of one or two digits, each with one
// separator. Other text yields 127, which no solution has. `columns` must hold twice the size of
// `text`.
std::span<std::uint8_t> parse_columns(std::string_view text, int base,
                                      std::uint8_t* __restrict columns) {
  // The conditions are arithmetic, so that the loops vectorise.
  const auto mask = [](bool condition) {
    return static_cast<std::uint8_t>(-static_cast<int>(condition));
  };
  const auto digit = [&](std::size_t index) {
    return static_cast<std::uint8_t>(text[index] - '0');
  };
  const std::size_t size = text.size() - 2;
  // For each byte: 128 and the column whose number it ends, or else 0.
  for (std::size_t index = 0; index < size; ++index) {
    const auto [tens, ones, next] = std::array{digit(index), digit(index + 1), digit(index + 2)};
    const int ends =
        (mask(text[index + 2] == ' ') | mask(text[index + 2] == ',')) & mask(ones <= 9);
    const int continues = mask(next <= 9) & (mask(ones > 9) | (mask(tens > 9) & mask(ones != 0)));
    const int column = (10 * tens & mask(tens <= 9)) + ones - base;
    columns[index] = static_cast<std::uint8_t>((column | 128 | ~ends) & ~continues);
  }
  columns[size] = 0;
  // No two numbers end side by side.
  std::uint8_t* __restrict const halved = columns + size + 1;
  for (std::size_t pair = 0; 2 * pair < size; ++pair)
    halved[pair] = std::max(columns[2 * pair], columns[2 * pair + 1]);
  std::size_t kept = 0;
#pragma GCC unroll 8
  for (std::size_t pair = 0; pair < (size + 1) / 2; kept += halved[pair++] / 128)
    columns[kept] = halved[pair] % 128;
  return {columns, kept};
}

}  // namespace

// Every solution has the same line length, so accepted boards and lines correspond.
std::uint64_t read_plain_lines(TextSource& text, int n, int base, const ReadRequest& request) {
  if (text.peek() != '[' && !is_digit(text.peek())) return 0;
  const std::uint64_t first_line = text.line();
  const std::size_t bracket = text.peek() == '[' ? 1 : 0;
  const std::size_t size = NumberLine{n, base, ' '}.get_byte_count() + 2 * bracket;
  std::string numbers;
  std::vector<std::uint8_t> column_buffer;
  // The first batches are small, so that a line of another form costs little.
  for (std::size_t lines = 1;; lines = std::min<std::size_t>(2 * lines, 256)) {
    std::string_view rest = text.peek_text(lines * size);
    for (numbers = "  "; rest.size() >= size && rest[size - 1] == '\n'; rest.remove_prefix(size)) {
      if (bracket == 1 && (rest[0] != '[' || rest[size - 2] != ']')) break;
      numbers.append(&rest[bracket], size - 2 * bracket).back() = ' ';
    }
    column_buffer.resize(2 * numbers.size());
    const std::span columns = parse_columns(numbers, base, column_buffer.data());
    const std::size_t accepted = request.accept_batch(columns.first(columns.size() / n * n));
    text.skip(accepted * size, accepted);
    if (accepted < lines) return text.line() - first_line;
  }
}

}  // namespace nqueens::io
