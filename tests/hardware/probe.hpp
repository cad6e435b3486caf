#pragma once

// A probe is a few PTX statements that each thread runs on operands of its own. The tables that
// hold them are described in tests/hardware/README.md.

#include <string>
#include <vector>

#include "harness/model/buffer.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::hardware {

inline constexpr std::size_t block_size = 256;
inline constexpr std::size_t threads_of_a_probe = 4 * block_size;

/// How far a driver's result may be from the true one: the largest of three measures.
struct Rule {
  double ulps = 0;
  double relative = 0;
  double absolute = 0;
  /// PTX leaves the result open, so it is recorded and not compared.
  bool is_open = false;

  bool is_approximate() const { return ulps + relative + absolute > 0; }
};

/// What one register holds in each thread.
struct Operand {
  std::string name;
  Buffer values;
};

/// What a probe needs in place of the frame's `.target` and `.version`.
struct ProbeTarget {
  /// "sm_120a". Empty where the frame's own will do.
  std::string arch;
  /// 87 for PTX 8.7.
  int ptx_version = 0;

  bool operator==(const ProbeTarget&) const = default;
};

struct Probe {
  std::string name;
  std::string statements;
  Rule rule;
  /// Needs a kernel to itself, because it ends threads or changes how the kernel is compiled.
  bool runs_alone = false;
  /// A multiple of the block size.
  std::size_t threads = threads_of_a_probe;
  std::vector<Operand> inputs;
  ProbeTarget target;
};

/// Every probe that a table stands for, with its inputs. Throws if the table is malformed.
std::vector<Probe> expand_table(std::string_view table);

/// The probes of all the tables in this installation.
std::vector<Probe> built_in_probes();

/// The PTX module that they are pasted into.
std::string built_in_frame();

}  // namespace kerndiff::hardware
