#pragma once

// The work that a kernel's threads ask for through the device runtime. No thread can wait for it,
// so it runs after their grid, in the order of the calls, each piece with all that it asks for in
// turn. That is one of the orders that any use of streams and events allows.

#include <map>
#include <variant>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/program.hpp"

namespace kerndiff::emulator {

struct ChildLaunch {
  const Function* kernel = nullptr;
  LaunchShape shape;
  std::vector<std::byte> parameters;
};

struct ChildCopy {
  Address to = 0;
  Address from = 0;
  std::uint64_t size = 0;
};

using ChildWork = std::variant<ChildLaunch, ChildCopy>;

struct DeviceQueue {
  std::vector<ChildWork> work;
  /// What goes to the tail-launch stream, and so comes after all of `work`.
  std::vector<ChildWork> tail;
  /// Launches whose parameters are still being written, by the address of those.
  std::map<Address, ChildLaunch> prepared;
  /// By the first block of a thread's batch, and its lane.
  std::map<std::pair<std::uint64_t, Lane>, std::uint64_t> last_errors;
};

}  // namespace kerndiff::emulator
