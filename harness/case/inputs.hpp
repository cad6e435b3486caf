#pragma once

#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

Buffer generate(const Generator& generator, ScalarType type, std::size_t count);

/// The contents at launch. A buffer without an input is poisoned. Throws if they are in a file that
/// has changed.
Buffer input_of(const BufferSpec& argument);

/// The same for the values that it lists as `expected`.
Buffer expected_of(const BufferSpec& argument);

/// The contents of each buffer before the first step, with portable addresses for its pointers.
std::vector<Buffer> make_inputs(const Case& test_case);

}  // namespace kerndiff
