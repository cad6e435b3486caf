#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "harness/jit/nvcc.hpp"
#include "harness/model/compilation.hpp"

namespace kerndiff {

/// One toolkit's compilers. Each compile and each link runs in a fresh process. Several threads may
/// use it at once.
class Compiler {
 public:
  /// Loads NVRTC and tries a tiny kernel; the other components are tried when first needed. Throws
  /// BrokenToolkit.
  explicit Compiler(Toolkit toolkit);

  /// Tries what the case needs on this route, and returns why the case is skipped, or "". Throws
  /// BrokenToolkit if a component is there and broken.
  std::string prepare(const Case& test_case, Route route) const;

  /// Throws as `prepare` does.
  Compilation compile(const Case& test_case, const Target& target, const Limits& limits,
                      Build build = Build::own) const;

  /// Gives the code of the ptx route to the toolkit's ptxas, as a driver would to its own. The
  /// result is empty if the toolkit has no ptxas that takes it.
  Compilation assemble(const Case& test_case, const std::string& arch, const Compilation& code,
                       const Limits& limits) const;

  /// Whether `assemble` can use nvJitLink. Without it, it takes only a single CUDA source.
  bool has_linker() const;

  /// Tries every part.
  std::vector<Checkup> check_all() const;

  const Toolkit& toolkit() const { return toolkit_; }
  /// Those that its NVRTC lists, in rising order.
  const std::vector<int>& archs() const { return nvrtc_.archs; }
  /// NVIDIA's files that the parts tried so far really mapped or read.
  std::vector<std::string> loaded_files() const;

 private:
  enum class Part { nvvm, libdevice, nvjitlink };

  const Checkup& check(Part part) const;
  const NvccFacts& nvcc() const;
  int usual_arch() const;
  void require_libdevice(const Case& test_case) const;

  Toolkit toolkit_;
  ForkServer server_;
  NvrtcFacts nvrtc_;
  mutable std::mutex mutex_;
  mutable std::map<Part, Checkup> checkups_;
  mutable std::optional<NvccFacts> nvcc_;
};

}  // namespace kerndiff
