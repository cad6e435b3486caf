#pragma once

// The flags of `blame` and `reduce`, and what they name.

#include "harness/cli/run_flags.hpp"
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
};

struct Triage {
  Suspect suspect;
  Alternatives alternatives;
};

/// The emulator, any GPU among the drivers, and these releases.
Alternatives alternatives_among(const DriverSelection& selection, std::vector<Toolkit> releases);

/// Opens the toolkit and the drivers, and tries the case on the bench.
Triage open_triage(Bench& bench, const TriageFlags& flags);

/// These throw Error for bad input, and return the exit status.
int blame_command(const TriageFlags& flags);
int reduce_command(const TriageFlags& flags);

}  // namespace kerndiff
