#pragma once

// What a reduction starts from, and how far it may go.

#include "harness/triage/blame/blame.hpp"

namespace kerndiff {

struct ReductionStart {
  /// It lies in the output folder, names one arch and route, and still has the failure.
  Suspect suspect;
  std::optional<Setting> control;
  std::string control_name;
  /// False for a control that only turns the optimiser down.
  bool is_control_optimised = true;
  /// False if nothing could tell what an edited kernel should do.
  bool may_edit = true;
  /// Whether a candidate must have a wrong element with the same two values as the original. That
  /// stands in for the sanitizers where only the unoptimised build can be the reference.
  bool keeps_values = false;
  /// Whether brackets that do not pair up rule a candidate out.
  bool needs_balance = false;
  /// For the manifest. The search has limits of its own.
  std::optional<double> stored_timeout_seconds;
  std::vector<std::string> notes;
  /// If set, it is this rise from the control that is kept, and the suspect need not fail.
  std::optional<CostChange> cost;
};

/// Throws if the case is not to be reduced. Otherwise it creates the manifest's folder, and
/// tightens the settings' limits so that a candidate with an endless loop costs little.
ReductionStart prepare_start(Executor& executor, const Suspect& whole,
                             const Alternatives& alternatives, const Path& manifest,
                             std::optional<Measure> measure = {});

}  // namespace kerndiff
