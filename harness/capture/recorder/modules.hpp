#pragma once

// What the driver's handles of modules, libraries, functions and kernels stand for.

#include <cuda.h>

#include <memory>
#include <optional>
#include <string>

#include "harness/capture/format/code.hpp"
#include "harness/capture/recorder/outline.hpp"

namespace kerndiff::capture {

/// A CUmodule or a CUlibrary.
struct Module {
  /// Nothing for machine code of unknown origin.
  std::optional<Code> code;
  /// One of the two.
  CUmodule module = nullptr;
  CUlibrary library = nullptr;
  /// Made under the lock at the first launch, since most modules never have one.
  std::optional<ModuleOutline> outline;
  std::string recorded_name;
};

struct KernelTally;

/// A CUfunction or a CUkernel.
struct Function {
  /// Null if the handle came by a way that the recorder does not see.
  std::shared_ptr<Module> module;
  std::string symbol;
  /// Made under the lock at the first launch.
  KernelTally* tally = nullptr;
  std::optional<KernelOutline> outline;
};

void add_module(const std::shared_ptr<Module>& module);

/// Never null.
std::shared_ptr<Function> function_of(CUfunction handle);

/// Adds the module's variables, where they are in the current context, to the allocations.
void track_variables(const Module& module);

}  // namespace kerndiff::capture
