#include "core/split/plan/bundles.hpp"

namespace nqueens::core {

std::vector<Bundle> make_bundles(const Terms& terms, const JoinPlan& heavy_plan) {
  const Stratum& stratum = *terms.stratum;
  const auto get_filter_rows = [&](const Terms::OddRows& white_rows) {
    std::vector<int> rows = stratum.list_rows(stratum.heavy, odd, white_rows.rows);
    rows.resize(heavy_plan.depth);
    return rows;
  };
  std::vector<Bundle> bundles;
  for (Bundle remaining = terms.odd_rows; !remaining.empty();
       remaining = remaining.subspan(bundles.back().size())) {
    const std::vector<int> shared_filter_rows = get_filter_rows(remaining[0]);
    int size = 1;
    while (size < heavy_plan.bundle_size && size < std::ssize(remaining) &&
           get_filter_rows(remaining[size]) == shared_filter_rows) {
      ++size;
    }
    bundles.push_back(remaining.first(size));
  }
  return bundles;
}

}  // namespace nqueens::core
