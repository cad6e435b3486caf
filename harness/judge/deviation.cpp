#include "harness/judge/deviation.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "harness/judge/arrangement.hpp"
#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// For each text that lines have around their numbers, the values at each place, in rising order.
using PrintedNumbers = std::map<std::pair<std::string, std::size_t>, std::vector<double>>;

PrintedNumbers numbers_printed(const Printout& printout) {
  static const RE2 number(R"((-?(?:0[xX][\da-fA-F.]+[pP][-+]?\d+|\d+\.?\d*(?:[eE][-+]?\d+)?)))");
  // More repeats of a line than this say nothing new about its numbers.
  constexpr std::uint64_t most_repeats = 1024;
  PrintedNumbers numbers;
  for (const PrintedLine& line : printout.lines) {
    std::string text = line.text;
    RE2::GlobalReplace(&text, number, "#");
    std::erase(text, ' ');
    re2::StringPiece rest(line.text);
    // A zero in front gives a line without numbers its count.
    std::string numeral = "0";
    for (std::size_t place = 0; place == 0 || RE2::FindAndConsume(&rest, number, &numeral);) {
      std::vector<double>& values = numbers[{text, place++}];
      values.insert(values.end(), std::min(line.count, most_repeats),
                    std::strtod(numeral.c_str(), nullptr));
    }
  }
  for (auto& [place, values] : numbers) {
    std::ranges::sort(values);
  }
  return numbers;
}

/// The numbers of `printout`, or nothing if they do not pair with those of `base`.
std::optional<Buffer> paired_numbers(const Printout& printout, const Printout& base) {
  const PrintedNumbers numbers = numbers_printed(printout);
  const auto shape = [](const auto& place) { return std::pair(place.first, place.second.size()); };
  if (printout.line_count != base.line_count ||
      !std::ranges::equal(numbers, numbers_printed(base), {}, shape, shape)) {
    return std::nullopt;
  }
  Buffer all{ScalarType::f64};
  for (const auto& [place, values] : numbers) {
    all.bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  }
  return all;
}

/// Infinite if a NaN or an infinity stands against anything else.
double distance_between(ScalarType type, Bits one, Bits other) {
  const double distance = same_value(type, one, other) ? 0 : absolute_error(type, one, other);
  return std::isnan(distance) ? INFINITY : distance;
}

}  // namespace

bool is_kept_whole(const Printout& printout) {
  return !printout.has_other_lines &&
         std::ranges::none_of(printout.lines, [](const PrintedLine& line) {
           return line.text.size() > printed_line_limit;
         });
}

Deviations::Deviations(const Trial& trial, const Execution& base, const Execution& result,
                       double margin)
    : trial_(trial),
      base_(base),
      margin_(margin),
      base_elements_(elements_of(base)),
      printed_digest_(result.printout.byte_digest) {
  const std::vector<Buffer> elements = elements_of(result);
  const std::vector<BufferSpec>& arguments = trial.test_case.buffers;
  prints_other_text_ = elements.size() != base_elements_.size();
  for (std::size_t position = 0; position < elements.size(); ++position) {
    const Buffer& values = elements[position];
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Bits own = base_elements_[position][index];
      if (same_value(values.type, values[index], own)) {
        continue;
      }
      double allowed = 0;
      if (position < arguments.size()) {
        const Rule& rule = arguments[position].rule;
        const ExpectedBuffer& expected = trial.expectation.buffers[position];
        if (accepts(rule, expected, index, own) && accepts(rule, expected, index, values[index])) {
          continue;
        }
        allowed = allowed_error(rule, expected, index);
      }
      const double excess = distance_between(values.type, values[index], own) - allowed;
      if (allowed == 0 || excess > 0) {
        unexplained_.push_back({position, index, values[index], excess});
      }
    }
  }
}

/// Each stands beside the expected one that it is closest to. Unordered records are taken apart,
/// since a last bit can change their order.
std::vector<Buffer> Deviations::elements_of(const Execution& execution) const {
  std::vector<Buffer> elements;
  for (BufferSpec argument : trial_.test_case.buffers) {
    const std::size_t position = elements.size();
    argument.rule.unordered_record = std::min<std::size_t>(argument.rule.unordered_record, 1);
    elements.push_back(
        arrange(argument, trial_.expectation.buffers[position], execution.buffers[position])
            .values);
  }
  const std::optional<ExpectedPrintout>& printed = trial_.expectation.printed;
  if (printed && !printed->varies) {
    if (std::optional<Buffer> numbers = paired_numbers(execution.printout, base_.printout)) {
      elements.push_back(std::move(*numbers));
    }
  }
  return elements;
}

void Deviations::observe(const Execution& other) {
  const std::vector<Buffer> elements = elements_of(other);
  prints_other_text_ = prints_other_text_ && other.printout.byte_digest != printed_digest_;
  std::erase_if(unexplained_, [&](const Deviation& deviation) {
    if (deviation.position == elements.size()) {
      return false;
    }
    const ScalarType type = elements[deviation.position].type;
    const Bits moved = elements[deviation.position][deviation.index];
    const double reach =
        margin_ *
        distance_between(type, moved, base_elements_[deviation.position][deviation.index]);
    return same_value(type, moved, deviation.value) || (reach > 0 && deviation.excess <= reach);
  });
}

}  // namespace kerndiff
