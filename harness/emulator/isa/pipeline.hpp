#pragma once

#include <initializer_list>
#include <vector>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {

/// A value on its way through several operations. Each is emitted only when it is known where its
/// result must go, so the last can write the instruction's own.
class Pipeline {
 public:
  Pipeline(Decoder& decoder, Register value) : decoder_(decoder), inputs_{value} {}

  /// The value is the operation's first input.
  Pipeline& then(const Operation& operation, std::initializer_list<Register> other_inputs = {},
                 Rounding rounding = Rounding::nearest_even);

  /// From element `element` of a register of `format` to an f32. An f64 stays one.
  Pipeline& widen(const FloatFormat& format, unsigned element, bool flushes);
  /// From an f32 to a narrower format, in the low bits.
  Pipeline& narrow(const FloatFormat& format, Rounding rounding, bool stays_finite = false);
  /// Applies the instruction's `.sat` and `.relu` to an f32 or an f64.
  Pipeline& clamp(bool is_double = false);
  /// Moves the value up by `bits`, and puts `low` below it.
  Pipeline& above(Register low, unsigned bits);

  Register value();
  /// A wider register gets the value extended.
  void finish(Register result, bool is_signed = false);

 private:
  Decoder& decoder_;
  /// Null if the first input is the value itself.
  const Operation* pending_ = nullptr;
  std::vector<Register> inputs_;
  Rounding rounding_ = Rounding::nearest_even;
};

/// Sets the first operand, of `type`, from `element(0)`, and for a pair also from `element(1)`.
template <class Element>
void finish_elements(Decoder& decoder, Type type, const Element& element) {
  const Register result = decoder.output(0, type.words());
  if (!type.is_pair()) {
    return element(0).finish(result);
  }
  const Register low = element(0).value();
  element(1).above(low, type.bits / 2).finish(result);
}

}  // namespace kerndiff::emulator
