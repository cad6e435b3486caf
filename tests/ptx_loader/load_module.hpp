#pragma once

#include <cuda.h>
#include <string>

namespace kerndiff::emulator::test {

struct Load {
  CUresult code = CUDA_SUCCESS;
  std::string message;
};

/// Loads any text, and unloads it again. Throws if the answer is not one that a driver could give:
/// an error that no text causes, or a complaint that does not name one of the text's lines.
Load load_module(const std::string& text);

}  // namespace kerndiff::emulator::test
