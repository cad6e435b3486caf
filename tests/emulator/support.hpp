#pragma once

// The tests use the emulator as any client does: PTX text in, through the driver API.

#include <cuda.h>
#include <gmock/gmock.h>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/emulator/extension.hpp"

namespace kerndiff::emulator::test {

using Words = std::vector<std::uint32_t>;

inline constexpr std::uint32_t unwritten = 0xdeadbeef;

/// Holds the primary context. When the last holder goes, so do its memory and any sticky error.
class ScopedContext {
 public:
  ScopedContext();
  ScopedContext(const ScopedContext&) = delete;
  ScopedContext& operator=(const ScopedContext&) = delete;
  ~ScopedContext();
};

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
};

struct Shape {
  unsigned threads = 1;
  unsigned blocks = 1;
  unsigned shared_bytes = 0;
  /// A block's extents along y and z. Together they divide `threads`.
  unsigned rows = 1;
  unsigned layers = 1;
  /// The grid's extent along y, which divides `blocks`.
  unsigned grid_rows = 1;
};

struct Result {
  CUresult code = CUDA_SUCCESS;  ///< The first failure, from the load to the synchronisation.
  std::string message;
  std::string unspecified;
  std::uint64_t faulting_threads = 0;
  bool approximated = false;
  bool fusable = false;
  std::string hazard;
  std::uint64_t barriers = 0;
  Words data;  ///< Empty after a failure.
};

/// A module whose kernel `k` runs `body`, with `declarations` before it. The body has:
///   %data        the buffer's address, which is the kernel's one parameter
///   %thread      the thread's index in the grid
///   %mine        the address of the word with that index
///   %r0-9, %rs0-9, %rd0-9, %p0-9
std::string kernel(const std::string& body, const std::string& declarations = "");

/// Loads and launches in a context of its own.
Result run(const std::string& ptx, Words data, Shape shape = {});

/// Runs `body`, which must succeed, and returns each thread's %r0.
Words results_of(const std::string& body, Shape shape = {}, const std::string& declarations = "");

Words tabulate(unsigned count, const std::function<std::uint32_t(unsigned)>& element);

using Operands = std::array<std::uint64_t, 4>;

/// Runs `code` on each set of operands. It reads them as a16, a32, a64 or ap, and likewise b, c and
/// e, and writes one of d16, d32, d64 and dp. Fails the test unless every SIMD target gives the
/// same bits, with and without divergence.
std::vector<std::uint64_t> evaluate(const std::string& code, const std::vector<Operands>& operands);

struct Example {
  std::string code;
  Operands operands;
  std::uint64_t expected;
};

void expect_examples(const std::vector<Example>& examples);

}  // namespace kerndiff::emulator::test
