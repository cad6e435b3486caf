#include "harness/execute/failing_step.hpp"

#include <algorithm>

#include "harness/judge/fault.hpp"
#include "harness/model/steps.hpp"
#include "reference/reference.hpp"

namespace kerndiff {
namespace {

bool shares_wrong_buffer(const Verdict& first, const Verdict& second) {
  return std::ranges::any_of(first.outputs, [&](const Output& one) {
    return one.mismatches > 0 && std::ranges::any_of(second.outputs, [&](const Output& other) {
             return other.mismatches > 0 && other.name == one.name;
           });
  });
}

}  // namespace

Case checked_after(const Case& test_case, std::size_t step) {
  Case head = with_steps_through(with_host_as_reference(test_case), step);
  head.reference_toolkit = test_case.reference_toolkit;
  // The rule of a buffer that only later steps write, such as a sum, cannot hold yet.
  return without_unused_buffers(std::move(head));
}

std::optional<std::size_t> find_failing_step(const Case& test_case, const Verdict& failure,
                                             const std::function<Verdict(const Case&)>& judge) {
  const std::size_t count = test_case.steps.size();
  const bool states = !needs_host_build(test_case) || test_case.prints;
  std::size_t first_unknown = 0;
  std::size_t first_failing = states ? count : count - 1;
  bool passes_before = true;
  while (first_unknown < first_failing) {
    const std::size_t middle = first_unknown + (first_failing - first_unknown) / 2;
    const Verdict verdict = judge(checked_after(test_case, middle));
    // Nobody gave a tolerance to floats that only pass from one step to the next.
    const bool is_rounding =
        fault_of(verdict).is_near_miss() && !shares_wrong_buffer(verdict, failure);
    if (is_failure(verdict.status) && !is_rounding) {
      first_failing = middle;
    } else {
      first_unknown = middle + 1;
      passes_before = is_decided(verdict.status);
    }
  }
  return passes_before && first_failing < count ? std::optional(first_failing) : std::nullopt;
}

}  // namespace kerndiff
