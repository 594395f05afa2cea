// The published values are used only to check computed counts, and are private to this file.

#include "core/board/published.hpp"

#include <string_view>

#include "core/format_text.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {
namespace {

// Total counts, starting at n = 1: OEIS A000170 up to n = 27, then Q(28) as reported by both
// ColorSplit and pnqueens, and Q(29) as reported by pnqueens only.
constexpr std::string_view published_totals =
    "1 0 0 2 10 4 40 92 352 724 2680 14200 73712 365596 2279184 14772512 95815104 666090624 "
    "4968057848 39029188884 314666222712 2691008701644 24233937684440 227514171973736 "
    "2207893435808352 22317699616364044 234907967154122528 2564269152506723832 "
    "28898919943828158328 ";

// Counts of fundamental solutions, starting at n = 1: OEIS A002562.
constexpr std::string_view published_fundamentals =
    "1 0 0 1 2 1 6 12 46 92 341 1787 9233 45752 285053 1846955 11977939 83263591 621012754 "
    "4878666808 39333324973 336376244042 3029242658210 28439272956934 275986683743434 "
    "2789712466510289 29363495934315694 ";

// Counts of the solutions that are invariant under a half turn, starting at n = 1: OEIS A032522.
constexpr std::string_view published_half_turns =
    "1 0 0 2 2 4 8 4 16 12 48 80 136 420 1240 3000 8152 18104 44184 144620 375664 1250692 3581240 "
    "11675080 34132592 115718268 320403024 1250901440 3600075088 14589438024 43266334696 "
    "181254386312 ";

// Returns the space-terminated word at `index`, or an empty view if `index` is out of range.
std::string_view get_word_at_index(std::string_view words, int index) {
  for (; index > 0 && !words.empty(); --index) words.remove_prefix(words.find(' ') + 1);
  return words.substr(0, words.find(' '));
}

// `adjective` describes the solutions in the error message.
bool check_against_sequence(std::string_view sequence, std::string_view adjective, int n,
                            Count computed) {
  const std::string_view published = get_word_at_index(sequence, n - 1);
  if (published.empty()) return false;
  if (published == to_string(computed)) return true;
  throw Mismatch(
      format_text("MISMATCH: the count for n = {} is {} {}solutions, but {} are published", n,
                  to_string(computed), adjective, published));
}

}  // namespace

bool matches_published_count(int n, bool unique, Count computed) {
  return get_word_at_index(unique ? published_fundamentals : published_totals, n - 1) ==
         to_string(computed);
}

bool check_against_published_count(int n, bool unique, Count computed) {
  return unique ? check_against_sequence(published_fundamentals, "fundamental ", n, computed)
                : check_against_sequence(published_totals, "", n, computed);
}

bool check_against_published_half_turn_count(int n, Count computed) {
  return check_against_sequence(published_half_turns, "symmetric ", n, computed);
}

}  // namespace nqueens::core
