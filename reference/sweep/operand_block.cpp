#include "reference/sweep/operand_block.hpp"

#include <algorithm>
#include <bit>

#include "harness/support/vectorised.hpp"

namespace kerndiff {
namespace {

using Single = std::uint32_t;

constexpr auto single_exponent = static_cast<Single>(format_of(ScalarType::f32).infinity());

KERNDIFF_VECTORISED bool counts_up_in_one_binade(const Single* words, std::size_t count) {
  const Single first = words[0];
  Single differences = (first ^ words[count - 1]) >> format_of(ScalarType::f32).fraction_bits;
  for (Single index = 0; index < static_cast<Single>(count); ++index) {
    differences |= words[index] - index - first;
  }
  return differences == 0 && (first & single_exponent) != single_exponent;
}

KERNDIFF_VECTORISED bool any_subnormal(const Single* words, std::size_t count) {
  Single fractions = 0;
  for (std::size_t index = 0; index < count; ++index) {
    fractions |= (words[index] & single_exponent) == 0 ? words[index] << 1 : 0;
  }
  return fractions != 0;
}

template <ScalarType type>
const std::vector<double>& every_value() {
  static const std::vector<double> values = [] {
    std::vector<double> all;
    for (Bits bits = 0; bits <= all_bits(type); ++bits) {
      all.push_back(to_double(type, bits));
    }
    return all;
  }();
  return values;
}

KERNDIFF_VECTORISED void widen_column(Column column, std::size_t count, bool flushes,
                                      double* values) {
  const ScalarType type = column.type;
  if (type == ScalarType::f32) {
    std::transform(column.as<Single>(), column.as<Single>() + count, values, [=](Single word) {
      return std::bit_cast<float>(flushes ? static_cast<Single>(flushed(ScalarType::f32, word))
                                          : word);
    });
  } else if (type == ScalarType::f16 || type == ScalarType::bf16) {
    const double* table =
        (type == ScalarType::f16 ? every_value<ScalarType::f16>() : every_value<ScalarType::bf16>())
            .data();
    std::transform(column.as<std::uint16_t>(), column.as<std::uint16_t>() + count, values,
                   [=](std::uint16_t word) { return table[word]; });
  } else if (type == ScalarType::i32) {
    std::copy_n(column.as<std::int32_t>(), count, values);
  } else if (type == ScalarType::u32) {
    std::copy_n(column.as<Single>(), count, values);
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      values[index] = to_double(type, column[index]);
    }
  }
}

}  // namespace

OperandBlock::OperandBlock(std::size_t operands) : columns_(operands), widened_(operands) {
  for (const auto& values : widened_) {
    starts_.push_back(values.data());
  }
}

void OperandBlock::point_at(std::span<const Column> columns, std::size_t first, std::size_t count) {
  std::ranges::transform(columns, columns_.begin(),
                         [&](Column column) { return column.from(first); });
  count_ = count;
  is_run_ = columns.size() == 1 && columns[0].type == ScalarType::f32 && count > 1 &&
            counts_up_in_one_binade(columns_[0].as<Single>(), count);
  is_flushed_ = false;
  is_widened_ = false;
}

void OperandBlock::flush() {
  is_flushed_ = true;
  is_run_ = false;
  is_widened_ = false;
}

bool OperandBlock::has_subnormal() const {
  return std::ranges::any_of(columns_, [&](Column column) {
    return column.type == ScalarType::f32 && any_subnormal(column.as<Single>(), count_);
  });
}

Tuple OperandBlock::input(std::size_t index) const {
  Tuple tuple;
  for (const Column column : columns_) {
    tuple.push_back(is_flushed_ ? flushed(column.type, column[index]) : column[index]);
  }
  return tuple;
}

void OperandBlock::widen() {
  for (std::size_t position = 0; position < columns_.size(); ++position) {
    widen_column(columns_[position], count_, is_flushed_, widened_[position].data());
  }
  is_widened_ = true;
}

void OperandBlock::estimate(Estimator& estimator, Estimates& result) {
  if (is_run_) {
    const double first = std::bit_cast<float>(columns_[0].as<Single>()[0]);
    const double second = std::bit_cast<float>(columns_[0].as<Single>()[1]);
    estimator.estimate_run(first, second - first, count_, result);
    return;
  }
  if (!is_widened_) {
    widen();
  }
  estimator.estimate(starts_, count_, result);
}

}  // namespace kerndiff
