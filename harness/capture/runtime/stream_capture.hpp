#pragma once

// Stream capture, in CUDA's sense: the work given to a stream becomes a graph and is not done.
// Streams here are resolved ones.

#include "harness/capture/runtime/operation.hpp"

namespace kerndiff::runtime {

/// Whether work for the stream goes into a graph. Fails for the legacy stream if it would have to
/// wait for a capturing stream.
bool is_capturing(CUstream stream);

/// Adds the operation to the stream's graph if it has one, and otherwise performs it.
void submit(Operation operation, CUstream stream);

/// For calls that no graph can hold. They fail, and invalidate the capture.
void forbid_capture(CUstream stream);
void forbid_captured_event(CUevent event);

/// For calls that may synchronise the device, which a capture's mode can forbid.
void forbid_unsafe_call();

/// In a capture, these two fork and join streams. They say whether that was all there is to do.
bool capture_event_record(CUevent event, CUstream stream);
bool capture_event_wait(CUevent event, CUstream stream);

void forget_stream(CUstream stream);
void forget_event(CUevent event);

}  // namespace kerndiff::runtime
