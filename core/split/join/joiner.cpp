#include "core/split/join/joiner.hpp"

#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/join/joiner.cpp"
#include <hwy/foreach_target.h>

#include "core/split/join/row_set_joiner-inl.hpp"
#include "core/split/join/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

class SimdJoiner final : public Joiner {
 public:
  [[nodiscard]] Simd get_simd_target() const override { return convert_to_simd_target(HWY_TARGET); }
  [[nodiscard]] int get_tile_width() const override { return tile_bits; }

  void sum_terms(const Terms& terms, const Plan& plan, const ProbeStore& store,
                 const std::stop_token& stop, const OnStep& on_step) override {
    if (terms.stratum->has_walks) {
      row_set_joiner_.reset();
      return sum_walks(terms, plan, stop, on_step);
    }
    if (!row_set_joiner_) row_set_joiner_ = std::make_unique<RowSetJoiner>();
    row_set_joiner_->sum_terms(terms, plan, store, stop, on_step);
  }

 private:
  /// Retained between units, so that its buffers are reused.
  std::unique_ptr<RowSetJoiner> row_set_joiner_;
};

std::unique_ptr<Joiner> make_joiner_on_target() { return std::make_unique<SimdJoiner>(); }

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<Joiner> make_joiner(Simd simd) {
  return NQUEENS_DISPATCH(make_joiner_on_target, simd)();
}

}  // namespace nqueens::core
#endif
