#include "harness/emulator/checks/hazards.hpp"

#include "harness/emulator/checks/copy_check.hpp"
#include "harness/emulator/checks/race_check.hpp"
#include "harness/emulator/checks/small_copy_check.hpp"

namespace kerndiff::emulator {
namespace {

class DivergentBarrierCheck : public Observer {
 public:
  explicit DivergentBarrierCheck(Batch& batch) : batch_(batch) {}

  void reached_aligned_barrier(Lane leader, std::size_t barrier) override {
    if (batch_.barriers.is_awaited_elsewhere(leader / warp_size, barrier)) {
      batch_.note_hazard(leader, "threads of one block wait at different barrier instructions");
    }
  }

  bool is_done() const override { return !batch_.outcome.hazard.empty(); }

 private:
  Batch& batch_;
};

}  // namespace

void add_hazard_checks(Batch& batch) {
  if (batch.program().settings.finds_hazards) {
    // These two come first, since they have more to say of an access that is also a race.
    batch.observers.add(std::make_unique<SmallCopyCheck>(batch));
    batch.observers.add(std::make_unique<CopyCheck>(batch));
    batch.observers.add(std::make_unique<RaceCheck>(batch));
    batch.observers.add(std::make_unique<DivergentBarrierCheck>(batch));
  }
}

}  // namespace kerndiff::emulator
