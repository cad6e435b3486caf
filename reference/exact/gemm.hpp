#pragma once

// The expected values and bounds of a buffer whose rule is a matrix product.

#include <cstddef>
#include <span>

#include "reference/exact/expression.hpp"

namespace kerndiff {

/// Where the elements of a batch of matrices lie in a buffer.
struct MatrixView {
  std::size_t position = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 0;
  std::size_t stride = 0;

  std::size_t index(std::size_t matrix, std::size_t row, std::size_t column) const {
    return matrix * stride + row * row_step + column * column_step;
  }
};

/// A MatrixProduct, with its names resolved and its defaults filled in.
struct Gemm {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t batch = 1;
  double alpha = 1;
  double beta = 0;
  MatrixView a;
  MatrixView b;
  /// The result has these places too. It is not read if beta is zero.
  MatrixView c;
  ScalarType accumulator = ScalarType::f32;
  /// As in a MatrixProduct.
  int sum_fraction_bits = 0;
};

/// For the buffer at `position`. Throws ExpressionError, whose message starts with the wrong key.
Gemm resolve(const MatrixProduct& product, std::span<const BufferSpec> buffers,
             std::size_t position);

/// What lies outside the result's matrices must stay as it was.
ExpectedBuffer add_up(const Gemm& gemm, const BufferSpec& result, std::span<const Buffer> inputs,
                      std::size_t position);

}  // namespace kerndiff
