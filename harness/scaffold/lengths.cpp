#include "harness/scaffold/lengths.hpp"

#include <algorithm>

#include "harness/case/inputs.hpp"

namespace kerndiff {
namespace {

/// A table or a filter of this many items needs no size to explain it.
constexpr std::uint64_t longest_constant = 256;

/// The least number above `failing` that `works`, as `working` does.
std::uint64_t least_working(std::uint64_t failing, std::uint64_t working,
                            const std::function<bool(std::uint64_t)>& works) {
  while (working - failing > 1) {
    const std::uint64_t middle = failing + (working - failing) / 2;
    (works(middle) ? working : failing) = middle;
  }
  return working;
}

std::uint64_t items_needed(std::uint64_t plenty, const std::vector<Quantity>& naturals,
                           bool may_fill_more, const std::function<bool(std::uint64_t)>& works) {
  std::vector<std::uint64_t> steps{0};
  for (const Quantity& natural : naturals) {
    if (natural.value < plenty) {
      steps.push_back(natural.value);
    }
  }
  steps.push_back(plenty);
  const std::size_t step =
      least_working(0, steps.size() - 1, [&](std::uint64_t index) { return works(steps[index]); });
  const std::uint64_t upper = steps[step];
  const std::uint64_t nearly = upper * 4 / 5;
  if (upper != plenty && (nearly <= steps[step - 1] || !works(nearly))) {
    return upper;
  }
  const std::uint64_t exact = least_working(steps[step - 1], upper, works);
  return may_fill_more && upper != plenty && exact * 16 > upper ? upper : exact;
}

}  // namespace

Naturalness naturalness_of(std::uint64_t items, const std::vector<Quantity>& naturals) {
  const auto is_near = [&](std::uint64_t length) {
    return items <= length && items * 5 > length * 4;
  };
  Naturalness best = Naturalness::none;
  for (const Quantity& natural : naturals) {
    const std::uint64_t length = natural.value;
    if (is_near(length) || items == length + 1) {
      return Naturalness::natural;
    }
    for (const std::uint64_t factor : {2, 3, 4}) {
      best = items == length * factor || items * factor == length ? Naturalness::multiple : best;
    }
  }
  return best;
}

std::size_t trim_to_fit(Prober& prober, const Subject& subject,
                        const std::vector<Quantity>& naturals, Case& test_case) {
  std::vector<Buffer> inputs = make_inputs(test_case);
  const Execution whole = prober.run(test_case, inputs);
  if (whole.failure) {
    return 0;
  }
  std::size_t unexplained = 0;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const Slot& slot = subject.slots[position];
    if (!slot.is_buffer || subject.overrides.arguments[position].count != 0) {
      continue;
    }
    const std::string bytes = inputs[position].bytes;
    const auto cut = [&](std::uint64_t items) {
      inputs[position].bytes = bytes.substr(0, items * slot.item_size());
    };
    // How much a compaction writes depends on its data.
    const bool may_fill_more = subject.survey.has_atomics && whole.buffers[position].bytes != bytes;
    const std::uint64_t items =
        items_needed(bytes.size() / slot.item_size(), naturals,
                     may_fill_more && !slot.is_accumulator, [&](std::uint64_t tried) {
                       cut(tried);
                       return !prober.run(test_case, inputs, {}).failure;
                     });
    cut(items);
    BufferSpec& argument = test_case.buffers[position];
    argument.count = items * slot.lanes;
    if (std::holds_alternative<Buffer>(argument.input)) {
      argument.input = inputs[position];
    }
    unexplained +=
        items > longest_constant && naturalness_of(items, naturals) == Naturalness::none ? 1 : 0;
  }
  std::uint32_t& shared_bytes = test_case.steps[0].launch.shared_bytes;
  if (shared_bytes != 0 && !subject.overrides.shared_bytes) {
    constexpr std::uint32_t step = 16;
    const auto fits = [&](std::uint64_t steps) {
      shared_bytes = static_cast<std::uint32_t>(steps * step);
      return !prober.run(test_case, inputs, {}).failure;
    };
    shared_bytes = static_cast<std::uint32_t>(step * least_working(0, shared_bytes / step, fits));
  }
  return unexplained;
}

}  // namespace kerndiff
