#include "harness/run/reference_cache.hpp"

#include "harness/case/inputs.hpp"
#include "harness/judge/poison.hpp"
#include "reference/reference.hpp"

namespace kerndiff {

std::string expectation_key(const Case& test_case, const Job& job, const std::string& entry) {
  return needs_host_build(test_case) ? job.target.arch + " " + entry : "";
}

const Prepared& ReferenceCache::get(const Supplier& supplier, const Case& test_case, const Job& job,
                                    const std::string& entry) {
  std::unique_lock all(mutex_);
  Slot& slot = slots_[expectation_key(test_case, job, entry)];
  all.unlock();
  const std::lock_guard one(slot.mutex);
  if (!slot.prepared) {
    Prepared prepared{make_inputs(test_case)};
    // A case that expects an error has said all there is to say about its result.
    if (!test_case.expect) {
      prepared.expectation = supplier.expect(job, entry, prepared.inputs);
      make_poison_wrong(test_case, prepared.expectation, prepared.inputs);
    }
    slot.prepared = std::move(prepared);
  }
  return *slot.prepared;
}

}  // namespace kerndiff
