// Supplies a join with probes from a stored list, a suffix index or a search.
#if defined(NQUEENS_JOIN_PROBE_SOURCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_PROBE_SOURCE_INL
#undef NQUEENS_JOIN_PROBE_SOURCE_INL
#else
#define NQUEENS_JOIN_PROBE_SOURCE_INL
#endif

#include <optional>
#include <utility>

#include "core/split/join/suffix_index-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The suffix numbering and buffers that all row sets of one colour and slice use to list probes.
struct SharedListingState {
  std::optional<SuffixNumbering> numbering;
  SuffixProbes probes;
};

/// Provides the probes of one prefix at a time, from a stored list or by listing them on demand.
/// The probes of one prefix fit the cache even if the complete list would not fit in memory.
class ProbeSource {
 public:
  void set_stored_probes(SharedProbes stored_probes) { stored_probes_ = std::move(stored_probes); }

  /// Makes get_prefix_probes() list the probes of `squares` on demand. A returned list is then
  /// valid only until the next get_prefix_probes() call on any source that uses `shared_state`.
  void configure_on_demand_listing(const SquareClass& squares, const JoinPlan& plan,
                                   SharedListingState& shared_state) {
    stored_probes_.reset();
    on_demand_probes_.emplace(squares, plan, vector_words);
    shared_state_ =
        plan.has_suffix_index(static_cast<int>(squares.rows.size())) ? &shared_state : nullptr;
    if (shared_state_ == nullptr) return lister_.select_class(squares);
    if (!shared_state.numbering) shared_state.numbering.emplace(squares, *on_demand_probes_);
    suffix_index_.build_suffix_index(squares, plan.depth, *shared_state.numbering);
  }

  /// Returns the Probes object that describes the filter rows and the table layout.
  [[nodiscard]] const Probes& get_probes() const {
    return stored_probes_ ? *stored_probes_ : *on_demand_probes_;
  }

  /// Returns the probes that start with `prefix`, valid until the next call. After a request on
  /// `stop`, the list may be incomplete.
  ProbeList get_prefix_probes(Prefix prefix, const std::stop_token& stop) {
    if (stored_probes_) return stored_probes_->get_prefix_probes(prefix);
    if (shared_state_ == nullptr)
      return on_demand_probes_->assign_prefix_placements(lister_.list_placements(prefix, stop));
    return shared_state_->probes.make_probe_list(
        suffix_index_.find_runs(prefix, shared_state_->probes.run_buffer),
        *shared_state_->numbering, *on_demand_probes_);
  }

 private:
  SharedProbes stored_probes_;
  std::optional<Probes> on_demand_probes_;
  /// Null if the probes are listed by `lister_` instead of `suffix_index_`.
  SharedListingState* shared_state_ = nullptr;
  SuffixIndex suffix_index_;
  PlacementLister lister_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
