#pragma once

#include "harness/capture/recorder/call.hpp"

namespace kerndiff::capture {

/// kerndiff's runtime does stream capture itself, so the driver would do at once the work that a
/// program meant for a graph. This stops the program at a call that gives such work.
void refuse_captured_stream(const Call& call);

}  // namespace kerndiff::capture
