#pragma once

// What the three families of matrix products have in common.

#include "harness/emulator/isa/matrix_fragment.hpp"

namespace kerndiff::emulator {

/// Only the extents, from a modifier such as m16n8k16.
MatrixForm shape_of(const Decoder& decoder);

/// With the rule of the card, and the instruction's modifiers.
TensorProduct decode_product(Decoder& decoder, MatrixForm::Family family);

/// The register that says where a sparse A's elements stand, and which threads hold it.
class Sparsity {
 public:
  /// From the operand at `index`, and the selector after it.
  Sparsity(Decoder& decoder, std::size_t index, const MatrixForm& form);

  /// Appends the k of each element of a warp's sixteen rows.
  void read(Batch& batch, std::size_t warp, std::vector<unsigned>& places) const;

 private:
  Register metadata_;
  unsigned selector_;
  unsigned bits_;
  unsigned terms_;
  bool is_ordered_;
};

}  // namespace kerndiff::emulator
