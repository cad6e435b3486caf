#pragma once

#include <array>
#include <span>

#include "harness/emulator/machine/operation.hpp"
#include "harness/emulator/machine/program.hpp"
#include "harness/emulator/numeric/rounding.hpp"

namespace kerndiff::emulator {

/// The step that runs an Operation on the active lanes. Where the inputs are affine and the
/// result must be so too, it computes only the first lane or two.
class Computation {
 public:
  Computation(const Program& program, const Operation& operation, Register result,
              std::span<const Register> inputs, Rounding rounding);

  void operator()(Batch& batch) const;

 private:
  void run(RegisterFile& registers, const ActiveLanes& active) const;
  bool try_affine(RegisterFile& registers, const ActiveLanes& active) const;

  const Operation* operation_;
  void (*loop_)(const OperandRows&);
  Register result_;
  /// One for each word of each input.
  std::array<Register, max_input_words> rows_;
  std::size_t row_count_ = 0;
  int host_rounding_;
  /// A thread's index in the grid is affine, though its parts are not.
  bool may_index_threads_ = false;
};

}  // namespace kerndiff::emulator
