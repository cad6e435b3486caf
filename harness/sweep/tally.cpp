#include "harness/sweep/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/case/tables/sweep_values.hpp"
#include "harness/support/text.hpp"
#include "harness/sweep/block_scan.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t sweep_mismatches_kept = 8;

UlpDistance larger(const UlpDistance& one, const UlpDistance& other) {
  return one && other ? std::max(one, other) : std::nullopt;
}

std::size_t bar_of(std::uint64_t steps) {
  constexpr std::uint64_t single = SweepTally::single_bars;
  return steps <= single ? steps : single + std::bit_width((steps - 1) / single);
}

/// The operand that the binades are of.
std::optional<Column> first_float(std::span<const Column> operands) {
  const auto found = std::ranges::find_if(operands, is_float, &Column::type);
  return found == operands.end() ? std::nullopt : std::optional(*found);
}

std::optional<int> exponent_at(const std::optional<Column>& operand, std::size_t index) {
  if (!operand) {
    return std::nullopt;
  }
  const FloatFormat format = format_of(operand->type);
  const Bits magnitude = (*operand)[index] & ~top_bit(operand->type);
  if (magnitude == 0 || magnitude >= format.infinity()) {
    return std::nullopt;
  }
  const auto field = static_cast<int>(magnitude >> format.fraction_bits);
  const int below_normal = format.fraction_bits - static_cast<int>(std::bit_width(magnitude));
  return field - format.max_exponent - (field == 0 ? below_normal : 0);
}

template <class Less>
void insert_keeping(std::vector<KeptResult>& sorted, const KeptResult& result, std::size_t most,
                    Less less) {
  if (sorted.size() < most || less(result, sorted.back())) {
    sorted.insert(std::ranges::upper_bound(sorted, result, less), result);
    sorted.resize(std::min(sorted.size(), most));
  }
}

void keep_mismatch(Mismatches& mismatches, const KeptResult& mismatch) {
  const auto badness = [](const KeptResult& one) {
    return std::pair(one.finding.ulp.value_or(~Bits{0}), ~one.number);
  };
  if (!mismatches.worst || badness(mismatch) > badness(*mismatches.worst)) {
    mismatches.worst = mismatch;
  }
}

void keep_if_early(Mismatches& mismatches, const KeptResult& mismatch) {
  insert_keeping(
      mismatches.first, mismatch, sweep_mismatches_kept,
      [](const KeptResult& one, const KeptResult& other) { return one.number < other.number; });
}

/// How many steps every result of a block may be off. Negative if they have no one bound.
double steps_allowed(const ChunkJudge& judge, std::size_t first, std::size_t count) {
  const std::vector<std::uint16_t>& holding = judge.truth.holding;
  if (!holding.empty() &&
      !std::equal(&holding[first], &holding[first + count - 1], holding.data() + first + 1)) {
    return -1;
  }
  const std::size_t position = judge.bound_at(first);
  switch (judge.bound(position).kind) {
    case Bound::Kind::ulp: {
      const std::span limits(judge.truth.limits[position]);
      return limits.size() == 1 ? limits[0] : std::ranges::min(limits.subspan(first, count));
    }
    case Bound::Kind::none:
      return INFINITY;
    case Bound::Kind::undefined:
      return -1;
    default:
      return 0;
  }
}

}  // namespace

void Mismatches::add(const KeptResult& mismatch) {
  ++count;
  keep_mismatch(*this, mismatch);
  keep_if_early(*this, mismatch);
}

void Mismatches::merge(const Mismatches& other) {
  count += other.count;
  if (other.worst) {
    keep_mismatch(*this, *other.worst);
  }
  for (const KeptResult& mismatch : other.first) {
    keep_if_early(*this, mismatch);
  }
}

bool SweepTally::could_be_kept(double error) const {
  return error > (candidates.size() < candidates_kept ? 0 : candidates.back().finding.ulp_exact);
}

void SweepTally::consider(const KeptResult& result) {
  insert_keeping(candidates, result, candidates_kept,
                 [](const KeptResult& one, const KeptResult& other) {
                   return std::pair(-one.finding.ulp_exact, one.turn) <
                          std::pair(-other.finding.ulp_exact, other.turn);
                 });
}

void SweepTally::add_one(const KeptResult& result, std::optional<int> exponent) {
  const Finding& finding = result.finding;
  BoundTally& bound = bounds[finding.bound];
  ++bound.inputs;
  bound.max_ulp = larger(bound.max_ulp, finding.ulp);
  bound.max_error = std::max(bound.max_error, finding.error);
  flushed += !finding.is_wrong() && (finding.flushed_operands || finding.flushed_result) ? 1 : 0;
  if (finding.ulp) {
    ++histogram[bar_of(*finding.ulp)];
  }
  if (exponent) {
    float& worst = binades[*exponent - lowest_exponent];
    worst = std::max(worst, static_cast<float>(std::min(finding.ulp_exact, 1e38)));
  }
  if (could_be_kept(finding.ulp_exact) && !finding.flushed_result) {
    consider(result);
  }
}

bool SweepTally::add_in_bulk(const ChunkJudge& judge, const BlockScan& scan, std::size_t first,
                             std::size_t count) {
  const BlockFacts& facts = judge.truth.blocks[first / sweep_block];
  if (!scan.is_plain || scan.max_ulp > steps_allowed(judge, first, count) ||
      (scan.max_ulp > 0 && facts.has_flushed)) {
    return false;
  }
  if (const std::optional<Column> operand = first_float(judge.operands)) {
    // Zeros and subnormals lie in several binades, and special operands have rules of their own.
    const Bits field = (*operand)[first] & format_of(operand->type).infinity();
    const std::optional<int> exponent = exponent_at(operand, first);
    const bool has_one_binade = facts.is_run
                                    ? exponent == exponent_at(operand, first + count - 1)
                                    : field != 0 && share_a_binade(operand->from(first), count);
    if (!has_one_binade || (!exponent && scan.max_ulp > 0)) {
      return false;
    }
    if (exponent) {
      float& worst = binades[*exponent - lowest_exponent];
      worst = std::max(worst, scan.max_ulp_exact);
    }
  }
  BoundTally& bound = bounds[judge.bound_at(first)];
  bound.inputs += count;
  bound.max_ulp = larger(bound.max_ulp, scan.max_ulp);
  std::uint64_t at_least = count;
  for (std::size_t steps = 0; steps < scan.beyond.size(); ++steps) {
    histogram[steps] += at_least - scan.beyond[steps];
    at_least = scan.beyond[steps];
  }
  histogram[scan.beyond.size()] += at_least;
  return true;
}

std::vector<std::uint32_t> SweepTally::add(const ChunkJudge& judge, const ChunkPlace& place,
                                           Column got) {
  bounds.resize(judge.output.bounds.size() + 1);
  const std::optional<Column> operand = first_float(judge.operands);
  std::vector<std::uint32_t> wrong;
  for (std::size_t first = 0; first < place.count; first += sweep_block) {
    const std::size_t count = std::min(sweep_block, place.count - first);
    const BlockScan scan = scan_block(got, judge.truth, first, count);
    const bool is_counted = add_in_bulk(judge, scan, first, count);
    if (is_counted && !could_be_kept(scan.max_ulp_exact)) {
      continue;
    }
    for (std::size_t index = first; index < first + count; ++index) {
      KeptResult result{place.first + index, place.turn + index, got[index],
                        judge.judge(index, got[index])};
      // The scan has a float's precision, and both ways must rank alike.
      if (double& error = result.finding.ulp_exact; error < 1e38) {
        error = static_cast<float>(error);
      }
      if (is_counted) {
        consider(result);
      } else if (result.finding.kind == Finding::Kind::undefined) {
        ++undefined;
        got.set(index, 0);
      } else {
        add_one(result, exponent_at(operand, index));
      }
      if (result.finding.is_wrong()) {
        wrong.push_back(static_cast<std::uint32_t>(index));
      }
    }
  }
  std::erase_if(candidates, [](const KeptResult& one) { return one.finding.ulp_exact == 0; });
  const std::string_view bytes(reinterpret_cast<const char*>(got.data),
                               place.count * size_of(got.type));
  digest += scramble(short_digest(bytes) + place.first);
  return wrong;
}

void SweepTally::add_mismatch(const ChunkJudge& judge, const ChunkPlace& place, std::size_t index,
                              Bits got, bool is_open) {
  const KeptResult mismatch{place.first + index, place.turn + index, got, judge.judge(index, got)};
  ++bounds[mismatch.finding.bound].mismatches;
  (is_open ? open : certain).add(mismatch);
}

void SweepTally::merge(const SweepTally& other) {
  bounds.resize(std::max(bounds.size(), other.bounds.size()));
  for (std::size_t position = 0; position < other.bounds.size(); ++position) {
    BoundTally& bound = bounds[position];
    const BoundTally& more = other.bounds[position];
    bound = {bound.inputs + more.inputs, bound.mismatches + more.mismatches,
             larger(bound.max_ulp, more.max_ulp), std::max(bound.max_error, more.max_error)};
  }
  undefined += other.undefined;
  flushed += other.flushed;
  std::ranges::transform(histogram, other.histogram, histogram.begin(), std::plus{});
  std::ranges::transform(binades, other.binades, binades.begin(), std::ranges::max);
  std::ranges::for_each(other.candidates, [&](const KeptResult& result) { consider(result); });
  certain.merge(other.certain);
  open.merge(other.open);
  digest += other.digest;
}

}  // namespace kerndiff
