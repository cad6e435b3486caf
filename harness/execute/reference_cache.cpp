#include "harness/execute/reference_cache.hpp"

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/poison.hpp"
#include "harness/judge/printing.hpp"
#include "harness/support/error.hpp"
#include "reference/reference.hpp"

namespace kerndiff {
namespace {

/// The manifest says all that such a case needs, so a host that cannot build it is no obstacle.
Expectation second_opinion(const Supplier& supplier, const Case& test_case, const Job& job,
                           const std::string& entry, std::span<const Buffer> inputs) {
  if (test_case.expect->error_class == ErrorClass::launch) {
    return {"the host build is not asked"};
  }
  try {
    return supplier.expect(job, entry, inputs);
  } catch (const Error& error) {
    return {error.what()};
  }
}

/// Whether the lines that it states are all that the case has to show.
bool only_prints(const Case& test_case) {
  return test_case.prints && needs_host_build(test_case) &&
         (!uses_only(test_case, Language::cuda) ||
          std::ranges::all_of(test_case.buffers, &BufferSpec::by_value));
}

Expectation expect_result(const Supplier& supplier, const Case& test_case, const Job& job,
                          const std::string& entry, std::span<const Buffer> inputs) {
  Expectation expectation;
  if (only_prints(test_case)) {
    for (const Buffer& input : inputs) {
      expectation.buffers.push_back({input});
    }
  } else {
    expectation = supplier.expect(job, entry, inputs);
  }
  apply_stated_prints(test_case, expectation);
  return expectation;
}

}  // namespace

Reference reference_of(const Case& test_case) {
  if (!test_case.reference_toolkit.empty()) {
    return Reference::toolkit;
  }
  if (needs_host_build(test_case)) {
    return only_prints(test_case) ? Reference::listed : Reference::host;
  }
  const bool has_expression = std::ranges::any_of(test_case.buffers, [](const BufferSpec& one) {
    return one.states_result() && !one.expected;
  });
  return has_expression ? Reference::exact : Reference::listed;
}

void apply_stated_prints(const Case& test_case, Expectation& expectation) {
  if (test_case.prints) {
    expectation.printed = stated_printout(*test_case.prints);
  } else if (test_case.may_print_anything) {
    expectation.printed.reset();
  }
}

std::string expectation_key(const Case& test_case, const Job& job, const std::string& entry) {
  return needs_host_build(test_case) || test_case.expect ? job.target.arch + " " + entry : "";
}

const Prepared& ReferenceCache::get(const Supplier& supplier, const Case& test_case, const Job& job,
                                    const std::string& entry) {
  return get(expectation_key(test_case, job, entry), [&] {
    Prepared prepared{make_inputs(test_case)};
    if (test_case.expect) {
      prepared.expectation = second_opinion(supplier, test_case, job, entry, prepared.inputs);
    } else {
      prepared.expectation = expect_result(supplier, test_case, job, entry, prepared.inputs);
      make_poison_wrong(test_case, prepared.expectation, prepared.inputs);
    }
    return prepared;
  });
}

const Prepared& ReferenceCache::get(const std::string& key,
                                    const std::function<Prepared()>& prepare) {
  std::unique_lock all(mutex_);
  Slot& slot = slots_[key];
  all.unlock();
  const std::lock_guard one(slot.mutex);
  if (!slot.prepared) {
    slot.prepared = prepare();
  }
  return *slot.prepared;
}

}  // namespace kerndiff
