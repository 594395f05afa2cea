// CSPLib's files for completion, blocked queens and excluded diagonals.

#include <map>

#include "io/read/text_source.hpp"

namespace nqueens::io {
namespace {

// Skips white space and comments, and consumes `token` if it follows. The match is valid until the
// next peek.
Match accept_token(TextSource& text, const Pattern& token) {
  while (const Match padding = pattern::param_padding.find(text.peek_text(80)))
    padding[1].empty() ? void(text.read_char()) : text.skip_to_line_end();
  const Match match = token.find(text.peek_text(256));
  text.skip(match[0].size(), std::ranges::count(match[0], '\n'));
  return match;
}

Match expect_token(TextSource& text, const Pattern& token, std::string_view expected) {
  if (const Match match = accept_token(text, token)) return match;
  throw_parse_error(
      text.line(), "expected {}, not {}", expected,
      text.peek_text(1).empty() ? "the end of the file" : quote_excerpt(text.peek_line(64)));
}

struct Pair {
  std::string_view setting;
  int first, second;
  std::uint64_t line;
};

void add_pair(const Pair& pair, ParsedBoard& board) {
  const auto [setting, first, second, line] = pair;
  const int last = board.n - 1;
  if (const int base = setting == "init" ? 0 : 1; setting != "diags") {
    if (std::min(first, second) < base || std::max(first, second) > last + base)
      throw_parse_error(line, "[{}, {}] is off the board: '{}' counts from {}", first, second,
                        setting, base);
    return (base == 0 ? board.queens : board.blocked).push_back({first - base, second - base});
  }
  // [d, 1] is the diagonal row + column = d, and [d, 0] is row - column = d - (n - 1).
  if (first > 2 * last || second > 1)
    throw_parse_error(line, "[{}, {}] is no diagonal here", first, second);
  for (int row = std::max(0, first - last); row <= std::min(first, last); ++row)
    board.blocked.push_back({row, second == 1 ? first - row : row - first + last});
  if (board.blocked.size() > max_huge_n)
    throw_parse_error(line, "past the limit of {} blocks", max_huge_n);
}

}  // namespace

void read_param(TextSource& text, const ReadRequest& request) {
  std::map<std::string, int> settings;  // Each one's number, or that of its pairs.
  std::vector<Pair> pairs;
  accept_token(text, pattern::param_language);
  while (!accept_token(text, pattern::end_of_text)) {
    accept_token(text, pattern::param_letting);
    const auto [setting, is_new] = settings.emplace(
        expect_token(text, pattern::param_name, "n, init, blocks, numdiags or diags")[1], 0);
    auto& [name, number] = *setting;
    if (!is_new) throw_parse_error(text.line(), "'{}' is set twice", name);
    if (name[0] == 'n')
      number = parse_saturated(expect_token(text, pattern::leading_digits, "a number")[0]);
    if (name[0] == 'n') continue;
    for (expect_token(text, pattern::list_start, "'['"); !accept_token(text, pattern::list_end);
         accept_token(text, pattern::list_comma), ++number) {
      const Match pair = expect_token(text, pattern::param_pair, "a pair like [1, 2]");
      pairs.push_back({name, parse_saturated(pair[1]), parse_saturated(pair[2]), text.line()});
    }
  }
  if (!settings.contains("n")) throw_parse_error(text.line(), "there is no 'letting n'");
  ParsedBoard board{.n = check_size(settings["n"], request, 1), .line = 1};
  if (settings.emplace("numdiags", settings["diags"]).first->second != settings["diags"])
    throw_parse_error(1, "numdiags is {}, but diags has {}", settings["numdiags"],
                      settings["diags"]);
  for (const Pair& pair : pairs) add_pair(pair, board);
  request.on_board(board);
}

}  // namespace nqueens::io
