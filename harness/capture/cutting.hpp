#pragma once

// Cuts a large launch to one that checks quickly.
//
// The reference is worked out anew for whatever a case launches, so a smaller launch need not give
// the program's values. It is sound if it is a defined execution that still does something. Each
// candidate is therefore run, unoptimised, on the emulator, which checks every access and looks for
// races.

#include "harness/capture/layout.hpp"

namespace kerndiff::capture {

/// A snapshot, and what came of running it.
struct Replay {
  Snapshot snapshot;
  CaseLayout layout;
  Execution execution;
  /// Whether the grid or a count is smaller than the program's. Shorter buffers change nothing.
  bool is_cut = false;
  /// Whether it is defined, and writes, prints or stops, so that there is something to check.
  bool has_effect = false;

  /// An assert or a trap is an ending that a reference can have too.
  bool is_defined() const;
};

/// The smallest replay that is defined and has an effect, or else the one that says most about why
/// there is none. With `keeps_size`, only memory that the launch never touches is dropped.
Replay replay_small(Prober& prober, const Signature& signature, const Snapshot& recorded,
                    bool keeps_size);

/// One with fewer blocks that is defined and has an effect.
std::optional<Replay> replay_smaller(Prober& prober, const Signature& signature,
                                     const Replay& replay);

}  // namespace kerndiff::capture
