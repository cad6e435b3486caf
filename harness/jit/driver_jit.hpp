#pragma once

#include <string>

#include "harness/model/compilation.hpp"
#include "harness/support/fork_server.hpp"

namespace kerndiff {

/// One driver's compiler from PTX to machine code, called without the driver and so without a GPU.
/// Each compile runs in a fresh process. Several threads may use it at once.
class DriverJit {
 public:
  /// `library` is a libnvidia-ptxjitcompiler that has the nvPTXCompiler calls. Throws if it does
  /// not load.
  explicit DriverJit(const std::string& library);

  /// Compiles as for a GPU of this arch. A refusal has the stage and the code that the driver's
  /// load would give it.
  Compilation assemble(const std::string& ptx, const std::string& arch, const Limits& limits) const;

 private:
  ForkServer server_;
};

}  // namespace kerndiff
