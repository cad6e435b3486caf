#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/failure.hpp"
#include "harness/model/log_file.hpp"

namespace kerndiff {

/// What a case is compiled for.
struct Target {
  std::string arch;
  Route route = Route::ptx;

  bool operator==(const Target&) const = default;
};

/// The case's own options, or a variation of them that helps to explain a result.
enum class Build {
  own,
  /// No multiply and add are fused.
  uncontracted,
  /// Not optimised, and precise, so that the code does just what the source says.
  debug,
  /// With source lines.
  with_lines,
  /// Without contraction, and without the case's fast-math options.
  precise,
};

/// What one kernel's machine code needs, as ptxas and the linker say.
struct KernelResources {
  std::uint64_t registers = 0;
  /// Without those of the functions that a linker joined to it.
  std::uint64_t own_registers = 0;
  std::uint64_t stack_bytes = 0;
  /// What the kernel itself stores.
  std::uint64_t spill_bytes = 0;
  /// The static part.
  std::uint64_t shared_bytes = 0;
};

/// What one toolkit made of a case's program for one target: code, or why there is none.
///
/// A compiler that rejects the source, crashes or hangs gives a `failure`, never an exception,
/// since that is a result to compare between releases. Either way it has the log, and the errors
/// and warnings in it as data. The ptx route gives only `ptx`, which a driver compiles as it loads
/// it; the cubin route gives machine code too.
struct Compilation {
  std::optional<Failure> failure;
  /// On every route, since it is what tells the kernel's signature. Where nvJitLink made a cubin
  /// and no PTX, it is that of the inputs, one after another.
  std::string ptx;
  std::string cubin;
  /// What the compilers printed and logged, or its first mebibyte. These are their own bytes, which
  /// are not safe to show.
  std::string log;
  /// All of it, where `log` is only its start.
  std::shared_ptr<const LogFile> whole_log;
  /// The root cause, the other errors, and then the warnings.
  std::vector<Diagnostic> diagnostics;
  /// The symbol of each kernel that NVRTC instantiated, by its name expression.
  std::map<std::string, std::string> instantiations;
  /// On the lto route: what a GPU loads, while the emulator runs `ptx`.
  std::string gpu_cubin;
  /// The digest of each header that NVRTC read, the toolkit's own aside, by its path from the
  /// case's folder. One that it sought in vain has an empty digest.
  std::map<std::string, std::string> headers;
  /// By each kernel's symbol. Empty if there is no machine code.
  std::map<std::string, KernelResources> resources;
  /// Of all the compilers' processes.
  Usage usage;

  /// What any device loads, if it can.
  const std::string& image() const { return cubin.empty() ? ptx : cubin; }
  const std::string& image_for(bool is_emulator) const {
    return is_emulator || gpu_cubin.empty() ? image() : gpu_cubin;
  }
};

}  // namespace kerndiff
