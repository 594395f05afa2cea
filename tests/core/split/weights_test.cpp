#include "core/split/units/weights.hpp"

#include <map>
#include <set>

#include "core/split/units/walks.hpp"
#include "tests/core/split/reference.hpp"

namespace nqueens::test {
namespace {

// The white rows and columns of a term, as masks of the board's lines.
using Term = std::pair<core::Mask, core::Mask>;

core::Mask merge_line_sets(LineSet even_lines, LineSet odd_lines) {
  core::Mask lines = 0;
  for (const int line : get_board_lines(even, even_lines)) lines |= core::make_bit(line);
  for (const int line : get_board_lines(odd, odd_lines)) lines |= core::make_bit(line);
  return lines;
}

std::set<Term> get_term_images(int n, Term term) {
  std::set<Term> term_images;
  for (int step = 0; step < 4; ++step) {
    term_images.insert(term);
    std::swap(term.first, term.second);
    term_images.insert(term);
    core::Mask mirrored = 0;
    for (int line = 0; line < n; ++line) mirrored |= (term.second >> line & 1) << (n - 1 - line);
    const core::Mask colour_swap = n % 2 == 0 ? core::make_low_mask(n) : 0;
    term = {term.first ^ colour_swap, mirrored ^ colour_swap};
  }
  return term_images;
}

void add_weights(const Terms& terms, std::map<Term, std::size_t>& class_weights) {
  const auto& [even_axis, odd_axis] = terms.stratum->axes;
  for (const auto [odd_rows, weight, first_cut, last_cut] : terms.odd_rows) {
    for (int cut = first_cut; cut <= last_cut; ++cut) {
      const auto rows =
          core::RowRing{terms.stratum->n, {terms.even_rows, odd_rows}}.get_row_set(cut);
      for (int y1 = 0; y1 < terms.cells[even].end; ++y1) {
        for (int y2 = 0; y2 < terms.cells[odd].end; ++y2) {
          const Term term{merge_line_sets(rows[even], rows[odd]),
                          merge_line_sets(even_axis.sets[y1], odd_axis.sets[y2])};
          class_weights[*get_term_images(terms.stratum->n, term).begin()] +=
              weight * std::min(terms.factors[even][y1], terms.factors[odd][y2]);
        }
      }
    }
  }
}

void check_weights(int n, bool has_walks) {
  std::map<Term, std::size_t> class_weights;
  std::size_t term_count = 0;
  for (int k = 0; k <= n / 2; ++k) {
    const auto axes = Stratum(n, k, Stratum::Symmetry::ignored).axes;
    const std::size_t row_set_count = axes[even].sets.size() * axes[odd].sets.size();
    term_count += row_set_count * row_set_count;
    if (!core::is_canonical_stratum(n, k)) continue;
    const Stratum stratum(
        n, k,
        has_walks && k < n / 2 ? Stratum::Symmetry::used_with_shifts : Stratum::Symmetry::used);
    for (const Terms& terms : make_canonical_terms(stratum)) add_weights(terms, class_weights);
  }
  std::size_t total = 0;
  for (const auto& [term, weight] : class_weights) {
    REQUIRE(weight == get_term_images(n, term).size());
    total += weight;
  }
  CHECK(total == term_count);
}

}  // namespace

TEST_CASE("the weights of each class of terms add up to its size, and no class is missed") {
  for (int n = 1; n <= 10; ++n) check_weights(n, false);
  for (int n = 2; n <= (is_sanitized ? 10 : 12); n += 2) check_weights(n, true);
}

}  // namespace nqueens::test
