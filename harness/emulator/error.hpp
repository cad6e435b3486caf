#pragma once

#include <cuda.h>
#include <stdexcept>
#include <string>

namespace kerndiff::emulator {

/// A failure that the driver API reports as `code()`.
class Error : public std::runtime_error {
 public:
  Error(CUresult code, const std::string& message) : std::runtime_error(message), code_(code) {}
  CUresult code() const { return code_; }

 private:
  CUresult code_;
};

/// PTX that no driver would take. This blames whoever wrote it, so in doubt throw Unsupported.
class InvalidPtx : public Error {
 public:
  InvalidPtx(unsigned line, const std::string& cause)
      : Error(CUDA_ERROR_INVALID_PTX, "line " + std::to_string(line) + ": " + cause) {}
};

/// Something that may well be valid, and that the emulator does not model.
class Unsupported : public Error {
 public:
  explicit Unsupported(const std::string& feature)
      : Error(CUDA_ERROR_NOT_SUPPORTED, "the emulator lacks " + feature) {}
};

}  // namespace kerndiff::emulator
