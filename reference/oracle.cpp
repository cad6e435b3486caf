#include "reference/oracle.hpp"

#include <algorithm>

#include "harness/case/tables/sweep_values.hpp"
#include "harness/support/interrupt.hpp"
#include "reference/sweep/exact_result.hpp"
#include "reference/sweep/formulas.hpp"
#include "reference/sweep/operand_block.hpp"
#include "reference/sweep/round_estimates.hpp"

namespace kerndiff {
namespace {

static_assert(sweep_block <= estimate_block);

constexpr std::size_t probe_size = 256;

struct ParsedBound {
  std::optional<Estimator> where;
  std::optional<Estimator> varying_limit;
  double limit = 0;
};

struct ParsedOutput {
  Expression reference;
  std::optional<Estimator> fast;
  std::vector<ParsedBound> bounds;
};

ParsedBound parse_bound(const Bound& bound, const Sweep& sweep) {
  ParsedBound parsed;
  if (!bound.where.text.empty()) {
    parsed.where = Estimator::of(parse_formula(bound.where, sweep));
  }
  if (!bound.limit.text.empty()) {
    const Expression limit = parse_formula(bound.limit, sweep);
    if (const std::optional<double> constant = constant_value(limit)) {
      parsed.limit = *constant;
    } else {
      parsed.varying_limit = Estimator::of(limit);
    }
  }
  return parsed;
}

ParsedOutput parse_output(const SweepOutput& output, const Sweep& sweep) {
  ParsedOutput parsed{parse_formula(output.reference, sweep)};
  const auto is_narrow = [](const Operand& operand) { return size_of(operand.type) <= 4; };
  // A double can stand for a double result only where nothing is computed. And the fast tier's
  // functions overflow and underflow as rounding to nearest does.
  if (std::ranges::all_of(sweep.operands, is_narrow) &&
      (output.type != ScalarType::f64 || parsed.reference.kind == Expression::Kind::element) &&
      (output.rounding == Direction::nearest || is_arithmetic(parsed.reference))) {
    parsed.fast =
        Estimator::of(parsed.reference, is_float(output.type) ? output.type : ScalarType::f64);
  }
  for (const Bound& bound : output.bounds) {
    parsed.bounds.push_back(parse_bound(bound, sweep));
  }
  return parsed;
}

Rounded with_flushed_result(ScalarType type, Rounded result) {
  const Bits want = flushed(type, result.want);
  return want == result.want ? result : Rounded{want, least_offset};
}

void flush_results(std::uint32_t* want, float* offsets, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    const auto kept = static_cast<std::uint32_t>(flushed(ScalarType::f32, want[index]));
    offsets[index] = kept == want[index] ? offsets[index] : least_offset;
    want[index] = kept;
  }
}

}  // namespace

class Oracle::Tiers {
 public:
  explicit Tiers(const Sweep& sweep) : sweep_(sweep), block_(sweep.operands.size()) {
    for (const SweepOutput& output : sweep.outputs) {
      outputs_.push_back(parse_output(output, sweep));
    }
  }

  /// Tries each reference on a fixed sample.
  bool has_fast_tier() {
    std::vector<RoundedColumn> storage(sweep_.operands.size());
    std::vector<Column> columns;
    for (const Operand& operand : sweep_.operands) {
      storage[columns.size()].resize(operand.type, probe_size);
      columns.push_back(storage[columns.size()].want());
    }
    Tuple input(columns.size());
    for (std::size_t index = 0; index < probe_size; ++index) {
      draw_sample(sweep_.operands, index, input);
      for (std::size_t position = 0; position < input.size(); ++position) {
        columns[position].set(index, input[position]);
      }
    }
    block_.point_at(columns, 0, probe_size);
    return std::ranges::all_of(outputs_, [&](ParsedOutput& output) {
      if (!output.fast) {
        return false;
      }
      block_.estimate(*output.fast, estimates_);
      const auto unknown =
          std::count(&estimates_.radii[0], &estimates_.radii[probe_size], INFINITY);
      return static_cast<std::size_t>(unknown) < probe_size / 4;
    });
  }

  void tell(std::size_t output, std::span<const Column> operands, std::size_t count, Truth& truth) {
    make_room(output, count, truth);
    for (std::size_t first = 0; first < count; first += sweep_block) {
      block_.point_at(operands, first, std::min(sweep_block, count - first));
      tell_bounds(outputs_[output], first, truth);
      const bool has_subnormal = sweep_.subnormals != Subnormals::kept && block_.has_subnormal();
      if (has_subnormal && sweep_.subnormals == Subnormals::flushed) {
        block_.flush();
      }
      const std::size_t distinct = tell_values(output, first, truth.values);
      BlockFacts& facts = truth.blocks[first / sweep_block];
      facts = {
          has_subnormal && sweep_.subnormals == Subnormals::either, block_.is_run(),
          least_error(truth.values.want().from(first), &truth.values.offsets[first], distinct)};
      if (facts.has_flushed) {
        truth.flushed.resize(truth.values.type, count);
        block_.flush();
        tell_values(output, first, truth.flushed);
      }
    }
  }

  Rounded tell_exactly(std::size_t output, Tuple input, bool flushes) const {
    const bool must_flush = sweep_.subnormals == Subnormals::flushed;
    for (std::size_t position = 0; position < input.size() && (flushes || must_flush); ++position) {
      input[position] = flushed(sweep_.operands[position].type, input[position]);
    }
    const SweepOutput& rules = sweep_.outputs[output];
    const Rounded result = exact_result(sweep_, rules, outputs_[output].reference, input);
    return must_flush ? with_flushed_result(rules.type, result) : result;
  }

 private:
  void make_room(std::size_t output, std::size_t count, Truth& truth) const {
    const std::vector<ParsedBound>& bounds = outputs_[output].bounds;
    truth.values.resize(sweep_.outputs[output].type, count);
    truth.blocks.resize(count / sweep_block + 1);
    const auto has_where = [](const ParsedBound& bound) { return bound.where.has_value(); };
    truth.holding.assign(std::ranges::any_of(bounds, has_where) ? count : 0, 0);
    truth.limits.resize(bounds.size());
    for (std::size_t bound = 0; bound < bounds.size(); ++bound) {
      truth.limits[bound].assign(bounds[bound].varying_limit ? count : 1, bounds[bound].limit);
    }
  }

  void tell_bounds(ParsedOutput& output, std::size_t first, Truth& truth) {
    for (std::size_t bound = 0; bound < output.bounds.size(); ++bound) {
      ParsedBound& parsed = output.bounds[bound];
      if (parsed.varying_limit) {
        block_.estimate(*parsed.varying_limit, estimates_);
        estimates_.spread();
        std::copy_n(estimates_.values.begin(), block_.count(), &truth.limits[bound][first]);
      }
      if (parsed.where) {
        block_.estimate(*parsed.where, estimates_);
        estimates_.spread();
      }
      const bool always = !parsed.where;
      const auto bit = static_cast<std::uint16_t>(1U << bound);
      for (std::size_t index = 0, end = truth.holding.empty() ? 0 : block_.count(); index < end;
           ++index) {
        truth.holding[first + index] |=
            always || estimates_.values[index] != 0 ? bit : std::uint16_t{0};
      }
    }
  }

  /// Returns how many results there are before the rest only repeat them.
  std::size_t tell_values(std::size_t output, std::size_t first, RoundedColumn& values) {
    const Column want = values.want().from(first);
    float* const offsets = &values.offsets[first];
    std::optional<Estimator>& fast = outputs_[output].fast;
    bool any_doubt = true;
    if (fast) {
      block_.estimate(*fast, estimates_);
      any_doubt = round_estimates(estimates_, block_.count(), sweep_.outputs[output].rounding, want,
                                  offsets);
    }
    for (std::size_t index = 0; any_doubt && index < block_.count(); ++index) {
      if (!fast || offsets[index] == unsettled) {
        throw_if_interrupted();
        const Rounded result = tell_exactly(output, block_.input(index), false);
        want.set(index, result.want);
        offsets[index] = static_cast<float>(result.offset);
      }
    }
    if (sweep_.subnormals == Subnormals::flushed && want.type == ScalarType::f32) {
      flush_results(want.as<std::uint32_t>(), offsets, block_.count());
    }
    return !any_doubt && estimates_.is_uniform ? 1 : block_.count();
  }

  const Sweep& sweep_;
  std::vector<ParsedOutput> outputs_;
  OperandBlock block_;
  Estimates estimates_;
};

Oracle::Oracle(const Sweep& sweep) : tiers_(std::make_unique<Tiers>(sweep)) {}

Oracle::~Oracle() = default;

bool Oracle::has_fast_tier() {
  return tiers_->has_fast_tier();
}

void Oracle::tell(std::span<const Column> operands, std::size_t count, std::vector<Truth>& truths) {
  for (std::size_t output = 0; output < truths.size(); ++output) {
    tiers_->tell(output, operands, count, truths[output]);
  }
}

Rounded Oracle::tell_exactly(std::size_t output, Tuple input, bool flushes) const {
  return tiers_->tell_exactly(output, std::move(input), flushes);
}

}  // namespace kerndiff
