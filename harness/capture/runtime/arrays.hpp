#pragma once

#include "harness/capture/runtime/call.hpp"

namespace kerndiff::runtime {

CUDA_ARRAY3D_DESCRIPTOR description_of(cudaArray_const_t array);

/// One for no array, since a copy without any counts bytes.
size_t texel_bytes_of(cudaArray_const_t array);

}  // namespace kerndiff::runtime
