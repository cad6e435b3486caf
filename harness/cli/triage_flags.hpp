#pragma once

// The flags of `blame` and `reduce`, and what they name.

#include "harness/cli/options.hpp"
#include "harness/triage/blame/blame.hpp"

namespace kerndiff {

struct TriageFlags {
  /// One case, one toolkit, and what narrows or changes its setting.
  RunFlags run;
  /// The releases to compare with, or "none". If empty, those that are installed.
  std::vector<std::string> controls;
  bool json = false;
  std::string out;
  unsigned jobs = 0;
  double budget_seconds = 0;
  std::string measure;
};

struct Triage {
  Suspect suspect;
  Alternatives alternatives;
};

/// The flags that name one case in one setting.
void add_suspect_flags(CLI::App& command, TriageFlags& flags);

/// The emulator, any GPU among the drivers, and these releases.
Alternatives alternatives_among(const DriverSelection& selection, std::vector<Toolkit> releases);

/// Opens the toolkit and the drivers, and tries the case.
Triage open_triage(Executor& executor, const TriageFlags& flags);

/// What `reduce` does, and `fuzz --reduce` for each finding. Returns the exit status.
int reduce_command(const TriageFlags& flags);

}  // namespace kerndiff
