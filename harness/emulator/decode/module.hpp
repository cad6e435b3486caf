#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/emulator/decode/linker.hpp"

namespace kerndiff::emulator {

inline constexpr std::uint64_t default_shared_limit = 48 << 10;

/// A global or constant variable, as the host sees it.
struct Variable {
  /// Generic.
  Address address = 0;
  std::uint64_t size = 0;
};

/// A loaded module: its program, and its variables in `memory`, which must outlive it.
class Module {
 public:
  /// Throws Error. An instruction that the emulator lacks throws only when it is executed.
  Module(std::string_view ptx, DeviceMemory& memory);

  const Program& program() const { return program_; }
  const std::map<std::string, Variable, std::less<>>& variables() const { return variables_; }
  /// The architecture that the PTX is for, as 80 for sm_80.
  int target() const { return target_; }

 private:
  /// A member of its own, so that a load that fails half-way releases them too.
  struct Placements : std::vector<Placement> {
    Placements() = default;
    Placements(const Placements&) = delete;
    Placements& operator=(const Placements&) = delete;
    ~Placements();
  };

  Placements placements_;
  Program program_;
  std::map<std::string, Variable, std::less<>> variables_;
  int target_ = 0;
};

/// The static shared memory that a launch of `kernel` takes.
std::uint64_t static_shared_bytes(const Program& program, const Function& kernel);

}  // namespace kerndiff::emulator
