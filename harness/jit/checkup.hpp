#pragma once

// Tries each part of a toolkit with a tiny job.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/error.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

enum class Health {
  usable,
  /// Not there, as may well be. What needs it is skipped.
  absent,
  /// A sound library of another release. What needs it is skipped too.
  foreign,
  broken,
};

constexpr auto names_of(Health /*tag*/) {
  return std::to_array<std::string_view>({"usable", "absent", "foreign", "broken"});
}

/// What came of trying one part.
struct Checkup {
  std::string part;
  Health health = Health::usable;
  /// What is wrong; for a usable part, what was used.
  std::string finding;
  std::string remedy;
  /// NVIDIA's files that the job really mapped or read.
  std::vector<std::string> loaded_files;
};

class BrokenToolkit : public Error {
 public:
  BrokenToolkit(const Toolkit& toolkit, Checkup found)
      : Error("toolkit {} at {} is broken: {}; {}", toolkit.version.text(), toolkit.root.string(),
              found.finding, found.remedy),
        checkup(std::move(found)) {}

  Checkup checkup;
};

/// Throws BrokenToolkit if NVRTC or its builtins cannot be loaded.
ForkServer start_compiler(const Toolkit& toolkit);

struct NvrtcFacts {
  std::vector<int> archs;
  std::vector<std::string> loaded_files;
};

/// Throws BrokenToolkit.
NvrtcFacts check_nvrtc(const Toolkit& toolkit, const ForkServer& server);

/// `arch` is one that the toolkit has.
Checkup check_nvvm(const Toolkit& toolkit, const ForkServer& server, int arch);
/// Only for a toolkit whose libNVVM is usable.
Checkup check_libdevice(const Toolkit& toolkit, const ForkServer& server, int arch);
Checkup check_nvjitlink(const Toolkit& toolkit, const ForkServer& server, int arch);

}  // namespace kerndiff
