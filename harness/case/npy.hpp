#pragma once

#include <optional>
#include <vector>

#include "harness/model/buffer.hpp"
#include "harness/support/files.hpp"

namespace kerndiff {

/// A NumPy array.
struct NpyArray {
  /// In C's order, however the file has them.
  Buffer values;
  std::vector<std::size_t> shape;
};

/// What there is to know of an array without keeping its elements.
struct NpySummary {
  std::size_t count = 0;
  std::vector<std::size_t> shape;
  /// Of the bytes of its `values`.
  std::string digest;
};

/// The type that a .npy file's dtype stands for. Throws as read_npy does.
ScalarType type_in_npy(const Path& file);

/// Throws "FILE: CAUSE" if the dtype does not stand for `type`, or if the elements are past
/// `size_limit`, in which case they are not read.
NpyArray read_npy(const Path& file, ScalarType type, std::size_t size_limit);

/// Throws as read_npy does. It takes little memory, unless the elements must be reordered.
NpySummary summarise_npy(const Path& file, ScalarType type, std::size_t size_limit);

/// The contents of a .npy file. It is flat unless `shape` has as many elements as `values`.
std::string to_npy(const Buffer& values, const std::vector<std::size_t>& shape = {});

}  // namespace kerndiff
