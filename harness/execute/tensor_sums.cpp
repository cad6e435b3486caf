#include "harness/execute/tensor_sums.hpp"

#include "harness/ptx/statements.hpp"

namespace kerndiff {

void allow_for_tensor_cores(Case& test_case, std::string_view ptx) {
  for (BufferSpec& buffer : test_case.buffers) {
    auto* const product = std::get_if<MatrixProduct>(&buffer.rule.terms);
    if (product == nullptr) {
      continue;
    }
    // A block of n terms loses at most n + 1 units of the last of 13 or of 23 fraction bits. So
    // this is like rounding each to nearest, to two bits fewer.
    if (ptx::has_instruction(ptx, {"mma|wgmma e4m3|e5m2"})) {
      product->sum_fraction_bits = 11;
    } else if (ptx::has_instruction(ptx, {"mma|wgmma f32", "wmma mma f32"})) {
      product->sum_fraction_bits = 21;
    }
  }
}

}  // namespace kerndiff
