#include "harness/sweep/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/case/tables/replay.hpp"
#include "harness/judge/distance.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t worst_shown = 8;
/// Beyond f32's exponents, a double's binades are reported in groups.
constexpr int finest_binades = 160;
constexpr int binade_group = 32;

std::string describe(const Bound& bound) {
  if (bound.kind == Bound::Kind::ulp) {
    return bound.limit.text + " ulp";
  }
  return std::string(name_of(bound.kind)) + (bound.limit.text.empty() ? "" : " ") +
         bound.limit.text;
}

const Bound& bound_at(const SweepOutput& output, std::size_t position) {
  return position < output.bounds.size() ? output.bounds[position] : ChunkJudge::no_bound();
}

void add_bounds(const SweptOutput& swept, Output& output, Accuracy& accuracy) {
  for (std::size_t position = 0; position < swept.tally.bounds.size(); ++position) {
    const BoundTally& tally = swept.tally.bounds[position];
    const Bound& bound = bound_at(swept.output, position);
    if (tally.inputs == 0) {
      continue;
    }
    const bool has_own_measure =
        bound.kind == Bound::Kind::absolute || bound.kind == Bound::Kind::relative;
    accuracy.bounds.push_back({describe(bound), bound.where.text, tally.inputs, tally.mismatches,
                               tally.max_ulp,
                               has_own_measure ? std::optional(tally.max_error) : std::nullopt,
                               bound.kind, plain_number(bound.limit.text)});
    output.checked += is_a_check(bound) ? tally.inputs : 0;
    output.max_ulp =
        output.max_ulp && tally.max_ulp ? std::max(output.max_ulp, tally.max_ulp) : std::nullopt;
  }
}

std::vector<HistogramBar> histogram_of(const SweepTally& tally) {
  std::vector<HistogramBar> bars;
  std::uint64_t from = 0;
  for (const std::uint64_t count : tally.histogram) {
    const std::uint64_t doubled = from > ~Bits{0} / 2 ? ~Bits{0} : 2 * (from - 1);
    const std::uint64_t to = from <= SweepTally::single_bars ? from : doubled;
    if (count > 0) {
      bars.push_back({from, to, count});
    }
    from = to + 1;
  }
  return bars;
}

std::vector<BinadeError> binades_of(const SweepTally& tally) {
  std::vector<BinadeError> binades;
  int exponent = SweepTally::lowest_exponent;
  for (const float error : tally.binades) {
    const int start = std::abs(exponent) <= finest_binades ? exponent : exponent & -binade_group;
    ++exponent;
    if (error < 0) {
      continue;
    }
    if (binades.empty() || binades.back().exponent != start) {
      binades.push_back({start});
    }
    binades.back().max_ulp_exact = std::max<double>(binades.back().max_ulp_exact, error);
  }
  return binades;
}

/// The candidates as the exact tier sees them, the largest error first.
std::vector<KeptResult> settle_candidates(const SweptOutput& swept) {
  std::vector<KeptResult> settled = swept.tally.candidates;
  for (KeptResult& result : settled) {
    const Rounded exact =
        swept.exactly(swept.inputs.at(result.number), result.finding.flushed_operands);
    result.finding.ulp_exact = error_from(swept.output.type, result.got, exact);
  }
  std::ranges::sort(settled, {}, [](const KeptResult& result) {
    return std::pair(-result.finding.ulp_exact, result.number);
  });
  settled.resize(std::min(settled.size(), worst_shown));
  return settled;
}

std::string spell(const SweptOutput& swept, const KeptResult& result) {
  return spell_input(swept.sweep.operands, swept.inputs.at(result.number));
}

Element element_of(ScalarType type, const KeptResult& result) {
  const bool is_poison = result.got == Buffer::filled(type, 1, poison_byte)[0];
  return {result.number, result.got, result.finding.truth.want, result.finding.ulp,
          is_poison && size_of(type) > 2 && result.finding.is_wrong()};
}

void set_worst(const SweptOutput& swept, const KeptResult& worst, Output& output,
               Accuracy& accuracy) {
  output.worst = element_of(output.type, worst);
  accuracy.input_of_worst = spell(swept, worst);
  const Tuple input = swept.inputs.at(worst.number);
  for (const Operand& operand : swept.sweep.operands) {
    Buffer value = Buffer::filled(operand.type, 1);
    value.set(0, input[output.inputs_of_worst.size()]);
    output.inputs_of_worst.push_back({operand.name, std::move(value)});
  }
  if (worst.finding.kind == Finding::Kind::wrong_special_value) {
    accuracy.broken_rule = "a special value must be exact";
  } else if (worst.finding.is_wrong()) {
    const Bound& bound = bound_at(swept.output, worst.finding.bound);
    accuracy.broken_rule = "the bound is " + describe(bound);
    accuracy.broken_kind = bound.kind;
    accuracy.broken_limit = worst.finding.limit;
  }
}

std::string describe_failure(const Output& output) {
  const Accuracy& accuracy = *output.accuracy;
  const Element& worst = *output.worst;
  std::string text =
      fmt::format("for {}, {} ", describe_input(accuracy, accuracy.input_of_worst), output.name);
  const std::string want = to_decimal(output.type, worst.want);
  if (worst.never_written) {
    text += "was never written, and should be " + want;
  } else {
    const bool has_distance = is_float(output.type) && worst.ulp.value_or(0) > 0;
    text += fmt::format("is {}, not {} ({}{})", to_decimal(output.type, worst.got), want,
                        has_distance ? fmt::format("{} ulp off; ", *worst.ulp) : "",
                        accuracy.broken_rule);
  }
  return output.mismatches == 1 ? text
                                : fmt::format("{}; {} of {} results are wrong", text,
                                              output.mismatches, output.checked);
}

double worst_error(const Output& output) {
  return output.max_ulp_exact.value_or(static_cast<double>(output.max_ulp.value_or(0)));
}

}  // namespace

Output sum_up(const SweptOutput& swept) {
  const SweepTally& tally = swept.tally;
  Output output{.name = swept.output.name,
                .type = swept.output.type,
                .mismatches = tally.certain.count + tally.open.count,
                .digest = digest(std::to_string(tally.digest))};
  Accuracy accuracy{.inputs = swept.inputs.count(),
                    .is_complete = swept.inputs.is_complete(),
                    .undefined = tally.undefined,
                    .flushed = tally.flushed,
                    .open = tally.open.count,
                    .histogram = histogram_of(tally)};
  std::ranges::transform(swept.sweep.operands, std::back_inserter(accuracy.operands),
                         &Operand::name);
  add_bounds(swept, output, accuracy);
  const std::vector<KeptResult> largest = settle_candidates(swept);
  for (const KeptResult& result : largest) {
    accuracy.worst.push_back({spell(swept, result), result.got, result.finding.truth.want,
                              result.finding.ulp, result.finding.ulp_exact});
  }
  if (is_float(output.type)) {
    output.max_ulp_exact = largest.empty() ? 0 : largest[0].finding.ulp_exact;
    accuracy.binades = binades_of(tally);
  }
  const Mismatches& shown = tally.certain.count > 0 ? tally.certain : tally.open;
  if (shown.worst || !largest.empty()) {
    set_worst(swept, shown.worst ? *shown.worst : largest[0], output, accuracy);
  }
  for (const KeptResult& mismatch : shown.first) {
    output.first_mismatches.push_back(element_of(output.type, mismatch));
    accuracy.inputs_of_mismatches.push_back(spell(swept, mismatch));
  }
  output.accuracy = std::make_shared<const Accuracy>(std::move(accuracy));
  return output;
}

void add_drift(Output& after, const Output& before, const std::string& from,
               const DriftTally& tally, const Sweep& sweep, const SweepInputs& inputs) {
  if (tally.drift.changed == 0) {
    return;
  }
  Accuracy accuracy = *after.accuracy;
  Drift& drift = accuracy.drift.emplace(tally.drift);
  drift.from = from;
  drift.input = spell_input(sweep.operands, inputs.at(tally.example));
  drift.worst_before = worst_error(before);
  drift.worst_after = worst_error(after);
  after.accuracy = std::make_shared<const Accuracy>(std::move(accuracy));
}

Verdict judge_sweep(std::vector<Output> outputs) {
  Verdict verdict{.status = Status::pass, .verified = Verified::run, .outputs = std::move(outputs)};
  const auto find = [&](auto holds) -> const Output* {
    const auto found = std::ranges::find_if(verdict.outputs, holds);
    return found == verdict.outputs.end() ? nullptr : &*found;
  };
  const auto is_unbounded = [](const Output& one) {
    return std::ranges::count(one.accuracy->bounds, Bound::Kind::none, &BoundFigures::kind) > 0;
  };
  if (const Output* wrong =
          find([](const Output& one) { return one.mismatches > one.accuracy->open; })) {
    verdict.status = Status::fail;
    verdict.reason = describe_failure(*wrong);
  } else if (const Output* open = find([](const Output& one) { return one.mismatches > 0; })) {
    verdict.status = Status::inconclusive;
    verdict.reason = describe_failure(*open);
  } else if (find([](const Output& one) { return one.checked > 0; }) == nullptr) {
    verdict.status = Status::inconclusive;
    verdict.reason = "nothing was checked: no rule holds for any of these inputs";
  }
  const Output* measured = find(is_unbounded);
  if (measured != nullptr &&
      find([](const Output& one) { return one.mismatches > 0; }) == nullptr) {
    const auto& bounds = measured->accuracy->bounds;
    const UlpDistance most =
        std::ranges::find(bounds, Bound::Kind::none, &BoundFigures::kind)->max_ulp;
    verdict.reason += fmt::format(
        "{}where no bound holds, {} is {}", verdict.reason.empty() ? "" : "; ", measured->name,
        most ? fmt::format("up to {} ulp off", *most) : "NaN for some inputs");
  }
  return verdict;
}

}  // namespace kerndiff
