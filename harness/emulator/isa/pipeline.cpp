#include "harness/emulator/isa/pipeline.hpp"

#include <algorithm>
#include <bit>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/numeric/narrow_float.hpp"

namespace kerndiff::emulator {
namespace {

/// Magnitudes below `lowest_kept` are flushed.
template <const FloatFormat& format>
float widen_element(U32 bits, U32 shift, S32 lowest_kept) {
  constexpr U32 sign = format.sign();
  const U32 element = bits >> (shift % 32);
  return widen<format>(static_cast<S32>(element % sign) < lowest_kept ? element & sign : element);
}

struct Conversion {
  FloatFormat format;
  const Operation* operation;
  Rounding rounding = Rounding::nearest_even;
};

template <const FloatFormat& format>
constexpr Conversion from{format, &operation<widen_element<format>>};

template <const FloatFormat& format, Rounding rounding>
constexpr Conversion to{format, &operation<narrow<format, rounding>>, rounding};

using enum Rounding;

constexpr std::array widenings{from<float16>,     from<brain_float16>, from<float8_e4m3>,
                               from<float8_e5m2>, from<float6_e3m2>,   from<float6_e2m3>,
                               from<float4_e2m1>};

constexpr auto narrowings = std::to_array<Conversion>({
    to<float16, nearest_even>,
    to<float16, toward_zero>,
    to<float16, down>,
    to<float16, up>,
    to<brain_float16, nearest_even>,
    to<brain_float16, toward_zero>,
    to<brain_float16, down>,
    to<brain_float16, up>,
    to<tensor_float32, nearest_even>,
    to<tensor_float32, toward_zero>,
    to<tensor_float32, nearest_away>,
    to<float8_e4m3, nearest_even>,
    to<float8_e5m2, nearest_even>,
    to<float6_e3m2, nearest_even>,
    to<float6_e2m3, nearest_even>,
    to<float4_e2m1, nearest_even>,
});

const Operation& find(const Decoder& decoder, std::span<const Conversion> table,
                      const FloatFormat& format, Rounding rounding = nearest_even) {
  const auto found = std::ranges::find_if(table, [&](const Conversion& row) {
    return row.format == format && row.rounding == rounding;
  });
  if (found == table.end()) {
    decoder.refuse();
  }
  return *found->operation;
}

template <class T>
T rectified(T value) {
  return value <= 0 ? 0 : value;
}

U32 join(U32 high, U32 low, U32 bits) {
  return high << (bits % 32) | low;
}

}  // namespace

Pipeline& Pipeline::then(const Operation& operation, std::initializer_list<Register> other_inputs,
                         Rounding rounding) {
  value();
  inputs_.insert(inputs_.end(), other_inputs);
  pending_ = &operation;
  rounding_ = rounding;
  return *this;
}

Pipeline& Pipeline::widen(const FloatFormat& format, unsigned element, bool flushes) {
  if (format.bits() >= float32.bits()) {
    return flushes && format == float32 ? then(operation<flush_subnormal>) : *this;
  }
  // A six-bit element has a byte to itself.
  return then(find(decoder_, widenings, format),
              {decoder_.constant(U64{element} * std::bit_ceil(format.bits())),
               decoder_.constant(flushes ? format.smallest_normal() : 0)});
}

Pipeline& Pipeline::narrow(const FloatFormat& format, Rounding rounding, bool stays_finite) {
  return then(find(decoder_, narrowings, format, rounding),
              {decoder_.constant(format.largest() + (stays_finite ? 0 : 1))});
}

Pipeline& Pipeline::clamp(bool is_double) {
  if (decoder_.has("sat")) {
    then(is_double ? operation<clamp_to_unit<double>> : operation<clamp_to_unit<float>>);
  }
  if (decoder_.has("relu")) {
    then(is_double ? operation<rectified<double>> : operation<rectified<float>>);
  }
  return *this;
}

Pipeline& Pipeline::above(Register low, unsigned bits) {
  return then(operation<join>, {low, decoder_.constant(bits)});
}

Register Pipeline::value() {
  if (pending_ != nullptr) {
    const Register result = decoder_.temporary(pending_->signature.result_words);
    finish(result);
    inputs_ = {result};
    pending_ = nullptr;
  }
  return inputs_.front();
}

void Pipeline::finish(Register result, bool is_signed) {
  const unsigned words =
      pending_ == nullptr ? inputs_.front().words : pending_->signature.result_words;
  if (pending_ == nullptr) {
    decoder_.copy(result.slice(0, words), inputs_.front());
  } else {
    decoder_.compute(*pending_, result.slice(0, words), inputs_, rounding_);
  }
  decoder_.extend(result, words, is_signed);
}

}  // namespace kerndiff::emulator
