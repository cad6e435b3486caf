#pragma once

#include <array>
#include <span>

#include "harness/emulator/machine/operation.hpp"
#include "harness/emulator/machine/program.hpp"
#include "harness/emulator/numeric/rounding.hpp"

namespace kerndiff::emulator {

/// The step that runs an Operation on the active lanes. Where the inputs are affine and the
/// result must be so too, it runs only on their samples.
class Computation {
 public:
  Computation(const Settings& settings, const Operation& operation, Register result,
              std::span<const Register> inputs, Rounding rounding);

  void operator()(Batch& batch) const;

 private:
  void run(Batch& batch) const;
  bool try_on_samples(RegisterFile& registers, const ActiveLanes& active, unsigned varying) const;
  bool stays_affine(RegisterFile& registers, unsigned varying) const;

  const Operation* operation_;
  void (*loop_)(const OperandRows&);
  Register result_;
  /// One for each word of each input.
  std::array<Register, max_input_words> rows_;
  std::size_t row_count_ = 0;
  int host_rounding_;
  /// For each input, its first row as a bit.
  std::array<unsigned, max_inputs> low_rows_{};
  /// Whether it is linear modulo 2^32, so that its values may wrap around.
  bool is_modular_;
};

}  // namespace kerndiff::emulator
