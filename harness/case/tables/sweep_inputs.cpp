#include "harness/case/tables/sweep_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/case/tables/sweep_values.hpp"

namespace kerndiff {
namespace {

/// How many combinations of special values are taken. Each constant costs an inlined call.
constexpr double crossed_at_run_time = 4096;
constexpr double crossed_as_constants = 100;
constexpr std::uint64_t drawn_constants = 16;

std::uint64_t capped(WideInteger count) {
  return static_cast<std::uint64_t>(std::min<WideInteger>(count, sweep_size_limit + 1));
}

ValueRange whole_range(const Operand& operand) {
  const ScalarType type = operand.type;
  if (is_float(type)) {
    return {all_bits(type), top_bit(type) - 1};
  }
  return operand.range.value_or(ValueRange{from_integer(type, lowest_integer(type)),
                                           from_integer(type, highest_integer(type))});
}

/// All combinations of each operand's first few special values, and then each of the others once.
std::vector<Tuple> special_tuples(std::span<const Operand> operands, double most_crossed) {
  const auto taken = static_cast<std::size_t>(
      std::pow(most_crossed + 0.5, 1 / static_cast<double>(operands.size())));
  std::vector<std::vector<Bits>> specials;
  std::vector<Tuple> tuples{{}};
  for (const Operand& operand : operands) {
    const std::vector<Bits>& values = specials.emplace_back(special_values(operand));
    std::vector<Tuple> longer;
    for (const Tuple& tuple : tuples) {
      for (std::size_t index = 0; index < std::min(taken, values.size()); ++index) {
        longer.emplace_back(tuple).push_back(values[index]);
      }
    }
    tuples = std::move(longer);
  }
  const std::size_t longest = std::ranges::max(specials, {}, &std::vector<Bits>::size).size();
  for (std::size_t index = taken; index < longest; ++index) {
    Tuple& tuple = tuples.emplace_back();
    for (const std::vector<Bits>& values : specials) {
      const bool has_its_turn = tuple.size() == index % specials.size();
      tuple.push_back(
          values[(has_its_turn ? index : scramble(index + tuple.size())) % values.size()]);
    }
  }
  return tuples;
}

}  // namespace

SweepInputs::SweepInputs(const Sweep& sweep, const InputBudget& budget)
    : operands_(sweep.operands) {
  if (!sweep.replay.empty()) {
    for (const std::vector<ValueRange>& ranges : sweep.replay) {
      add_grids(ranges, {});
    }
    return;
  }
  std::vector<ValueRange> everything;
  std::ranges::transform(operands_, std::back_inserter(everything), whole_range);
  add_grids(everything, {});
  is_complete_ = !sweep.is_constant && count_ <= std::min(budget.complete, sweep_size_limit);
  if (is_complete_) {
    return;
  }
  grids_.clear();
  listed_ =
      special_tuples(operands_, sweep.is_constant ? crossed_as_constants : crossed_at_run_time);
  listed_.insert(listed_.end(), sweep.hard.begin(), sweep.hard.end());
  if (operands_.size() == 1 && !sweep.is_constant) {
    for (const Bits edge : binade_edges(operands_[0])) {
      listed_.push_back({edge});
    }
  }
  count_ = listed_.size() + (sweep.is_constant ? drawn_constants : budget.sample);
}

void SweepInputs::add_grids(std::span<const ValueRange> ranges, Grid grid) {
  if (grid.axes.size() == ranges.size()) {
    count_ = capped(WideInteger{count_} + grid.count);
    grids_.push_back(std::move(grid));
    return;
  }
  const auto add_axis = [&](Bits first, Bits last) {
    const Bits width = (last - first) & all_bits(operands_[grid.axes.size()].type);
    Grid longer = grid;
    longer.axes.push_back({first, capped(WideInteger{width} + 1)});
    longer.count = capped(WideInteger{grid.count} * longer.axes.back().count);
    add_grids(ranges, std::move(longer));
  };
  // Floats go by rising magnitude, the positive ones first.
  const ScalarType type = operands_[grid.axes.size()].type;
  const auto [first, last] = ranges[grid.axes.size()];
  const Bits sign = is_float(type) ? top_bit(type) : 0;
  if ((last & sign) == 0) {
    add_axis((first & sign) == 0 ? first : 0, last);
  }
  if ((first & sign) != 0) {
    add_axis((last & sign) != 0 ? last : sign, first);
  }
}

std::size_t SweepInputs::fill_row(const Grid& grid, std::uint64_t first, std::size_t count,
                                  std::span<const Column> columns, std::size_t offset) {
  const std::uint64_t row_length = grid.axes.back().count;
  count = std::min<std::uint64_t>(count, row_length - first % row_length);
  for (std::size_t position = columns.size(); position-- > 0;) {
    const Axis& axis = grid.axes[position];
    with_word_of(columns[position].type, [&]<class Word>(Word) {
      Word* const start = columns[position].template as<Word>() + offset;
      const auto value = static_cast<Word>(axis.first + first % axis.count);
      if (position + 1 == columns.size()) {
        std::iota(start, start + count, value);
      } else {
        std::fill_n(start, count, value);
      }
    });
    first /= axis.count;
  }
  return count;
}

void SweepInputs::fill(std::uint64_t first, std::size_t count,
                       std::span<const Column> columns) const {
  std::size_t done = 0;
  for (const Grid& grid : grids_) {
    while (done < count && first < grid.count) {
      const std::size_t written = fill_row(grid, first, count - done, columns, done);
      done += written;
      first += written;
    }
    first -= std::min(first, grid.count);
  }
  for (Tuple tuple(columns.size()); done < count; ++done, ++first) {
    if (first < listed_.size()) {
      tuple = listed_[first];
    } else {
      draw_sample(operands_, first - listed_.size(), tuple);
    }
    for (std::size_t position = 0; position < columns.size(); ++position) {
      columns[position].set(done, tuple[position]);
    }
  }
}

Tuple SweepInputs::at(std::uint64_t index) const {
  Tuple tuple(operands_.size());
  std::vector<Column> columns;
  for (std::size_t position = 0; position < tuple.size(); ++position) {
    columns.push_back({operands_[position].type, reinterpret_cast<std::byte*>(&tuple[position])});
  }
  fill(index, 1, columns);
  return tuple;
}

}  // namespace kerndiff
