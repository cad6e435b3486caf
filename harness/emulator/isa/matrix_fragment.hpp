#pragma once

#include <cstdint>
#include <vector>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/numeric/tensor_product.hpp"

namespace kerndiff::emulator {

/// Which matrix, or which part of a warpgroup's, a warp holds.
struct FragmentShape {
  enum class Role { a, b, accumulator };

  Role role;
  /// As in MatrixOperands.
  unsigned lines;
  unsigned line_length;
  unsigned bits;
};

/// A matrix that is spread over the registers of a warp.
///
/// Four neighbouring threads share a line, and each has a register's worth of it, or two elements
/// of an accumulator. So a warp holds eight lines at a time, and its next registers hold the next
/// eight of a group of sixteen, and then more of the same lines. B has no such groups.
class Fragment {
 public:
  /// From the operand at `index`. If that has twice the registers that it needs, as wmma's f16
  /// operands have, it holds the matrix as often as it fits.
  Fragment(Decoder& decoder, std::size_t index, const FragmentShape& shape, bool is_result);

  /// Takes the layout of m8n8k4, whose four products stand one below another.
  void lay_out_in_quads(bool is_along_lines);

  std::size_t size() const { return std::size_t{shape_.lines} * shape_.line_length; }
  void read(RegisterFile& registers, std::size_t warp, std::uint64_t* elements) const;
  void write(RegisterFile& registers, std::size_t warp, const std::uint64_t* elements) const;

 private:
  FragmentShape shape_;
  std::vector<Register> registers_;
  /// For each element of a thread's registers, and within that for each lane, its place.
  std::vector<std::uint16_t> places_;
};

}  // namespace kerndiff::emulator
