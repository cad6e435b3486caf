#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace kerndiff::bench {

using Words = std::vector<std::uint32_t>;

/// A launch of a kernel that takes `(out, in)`.
struct Workload {
  std::string kernel;
  std::array<unsigned, 2> grid;
  std::array<unsigned, 2> block;
  Words input;
  /// Whether the outputs are floats, which another compiler may round differently.
  bool gives_floats = false;
  std::size_t outputs_of_thread = 1;

  std::size_t threads() const { return std::size_t{grid[0]} * grid[1] * block[0] * block[1]; }
  std::size_t outputs() const { return threads() * outputs_of_thread; }
};

/// A workload with its code loaded and its buffers in place. Any failure throws.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Returns when the kernel has ended.
  virtual void launch() = 0;
  virtual Words output() = 0;
};

/// With the newest installed NVRTC, in this process.
std::string compile_to_ptx(const std::string& source);

/// The checks are the hazard search and coverage. With no number of threads, the emulator chooses.
std::unique_ptr<Runner> on_emulator(const std::string& ptx, const Workload& workload,
                                    bool checks_all = false, const char* threads = "1");

std::unique_ptr<Runner> on_pocl(const std::string& source, const Workload& workload);

}  // namespace kerndiff::bench
