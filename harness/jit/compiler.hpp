#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/case/failure.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/toolkit/toolkit.hpp"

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
  /// Not optimised, so that the code does just what the source says.
  debug,
  /// With source lines.
  with_lines,
};

/// Code, or why there is none.
struct Compilation {
  std::optional<Failure> failure;
  /// On every route, since it is what tells the kernel's signature.
  std::string ptx;
  std::string cubin;
  /// The compiler's log, and then what it printed.
  std::string log;

  /// What a device loads.
  const std::string& image() const { return cubin.empty() ? ptx : cubin; }
};

/// One toolkit's compilers. Each compile runs in a fresh process.
class Compiler {
 public:
  /// Loads the toolkit and tries a tiny kernel. Throws, naming the toolkit, if it is broken. The
  /// calling thread must outlive this object.
  explicit Compiler(Toolkit toolkit);

  /// Several threads may call this at once.
  Compilation compile(const Case& test_case, const Target& target, const Limits& limits,
                      Build build = Build::own) const;

  const Toolkit& toolkit() const { return toolkit_; }
  /// The NVIDIA libraries that a compile really had mapped.
  const std::vector<std::string>& loaded_files() const { return loaded_files_; }

 private:
  void probe();
  std::vector<std::string> common_options() const;
  Compilation compile_cuda(const Case& test_case, const Target& target, const Limits& limits,
                           Build build) const;
  /// A toolkit that failed for want of the arch or of its headers has done nothing wrong.
  void mark_if_lacking(Failure& failure, const Target& target) const;

  Toolkit toolkit_;
  ForkServer server_;
  std::vector<int> archs_;
  std::vector<std::string> loaded_files_;
};

}  // namespace kerndiff
