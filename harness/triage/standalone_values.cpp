#include "harness/triage/standalone_values.hpp"

#include <numeric>

#include "harness/case/inputs.hpp"
#include "harness/judge/distance.hpp"
#include "harness/model/ignored.hpp"

namespace kerndiff {
namespace {

/// The inverse of rank_of.
Bits value_at(ScalarType type, Bits rank) {
  const Bits sign = is_float(type) || is_signed_integer(type) ? top_bit(type) : 0;
  return is_float(type) && (rank & sign) == 0 ? ~rank & all_bits(type) : rank ^ sign;
}

ElementCheck check_of(std::size_t argument, std::size_t index, const Tolerance& rule,
                      ScalarType type, Bits want) {
  const ValueRange range = accepted_range(rule, type, want);
  return {argument, index, want, range.first, range.last, is_nan(type, want)};
}

/// A pass has mismatches where contraction explains them.
bool is_off_in(const Verdict* passing, const Output& output, const Element& element) {
  return passing != nullptr && std::ranges::any_of(passing->outputs, [&](const Output& other) {
           return other.name == output.name &&
                  std::ranges::count(other.first_mismatches, element.index, &Element::index) > 0;
         });
}

/// The program would see the device's own address there.
bool is_in_pointer(const BufferSpec& buffer, std::size_t index) {
  return std::ranges::any_of(buffer.pointers, [&](const StoredPointer& pointer) {
    return index >= pointer.at && (index - pointer.at) * size_of(buffer.type) < sizeof(Bits);
  });
}

}  // namespace

ValueRange accepted_range(const Tolerance& rule, ScalarType type, Bits want) {
  if (is_nan(type, want)) {
    return {format_of(type).first_nan(), top_bit(type) - 1};
  }
  const auto furthest_towards = [&](Bits end) {
    Bits good = rank_of(type, want);
    while (good != end) {
      const Bits middle = std::midpoint(end, good);
      if (accepts(rule, type, value_at(type, middle), want, nullptr)) {
        good = middle;
      } else {
        end = middle > good ? middle - 1 : middle + 1;
      }
    }
    return value_at(type, good);
  };
  return {furthest_towards(0), furthest_towards(all_bits(type))};
}

CheckedLaunch launch_behind(const Case& test_case, const Verdict& failing, const Verdict* passing) {
  CheckedLaunch launch{test_case, make_inputs(test_case)};
  for (const Output& output : failing.outputs) {
    const std::size_t argument =
        std::ranges::find(test_case.buffers, output.name, &BufferSpec::name) -
        test_case.buffers.begin();
    // The program compares whole elements, each in its own place.
    if (output.rule.is_unordered()) {
      continue;
    }
    const IgnoredBits ignored(test_case.buffers[argument]);
    std::vector<Element> wrong = output.first_mismatches;
    std::erase_if(wrong, [&](const Element& one) { return is_off_in(passing, output, one); });
    if (output.mismatches > 0 &&
        std::ranges::count(wrong, output.worst->index, &Element::index) == 0) {
      wrong.push_back(*output.worst);
    }
    std::erase_if(wrong, [&](const Element& one) {
      return ignored.at(one.index) != 0 || is_in_pointer(test_case.buffers[argument], one.index);
    });
    for (const Element& element : wrong) {
      const Tolerance rule = tolerance_of_element(output.rule, element.index, element.allowed);
      // The poison is not the usual one where that would count as right.
      if (element.never_written) {
        launch.inputs[argument].set(element.index, element.got);
      }
      ElementCheck check = check_of(argument, element.index, rule, output.type, element.want);
      // What the kernel should have left alone gets no tolerance.
      if (!output.is_output || accepts(rule, output.type, element.got, element.want, nullptr)) {
        check.low = check.high = element.want;
        check.wants_nan = false;
      }
      launch.checks.push_back(check);
    }
  }
  return launch;
}

}  // namespace kerndiff
