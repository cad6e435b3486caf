#include "harness/run/reference_cache.hpp"

#include "harness/case/inputs.hpp"
#include "harness/judge/poison.hpp"

namespace kerndiff {
namespace {

Prepared prepare(const Case& test_case, const HostSettings& settings) {
  Prepared prepared{make_inputs(test_case)};
  // A case that expects an error has said all there is to say about its result.
  if (!test_case.expect) {
    prepared.expectation = make_expectation(test_case, prepared.inputs, settings);
    make_poison_wrong(test_case, prepared.expectation, prepared.inputs);
  }
  return prepared;
}

}  // namespace

const Prepared& ReferenceCache::get(const Case& test_case, const HostSettings& settings) {
  using Key = decltype(entries_)::key_type;
  std::unique_lock all(mutex_);
  Entry& entry = entries_[needs_host_build(test_case) ? Key{settings.arch, settings.entry} : Key{}];
  all.unlock();
  const std::lock_guard one(entry.mutex);
  if (!entry.prepared) {
    entry.prepared = prepare(test_case, settings);
  }
  return *entry.prepared;
}

}  // namespace kerndiff
