#pragma once

namespace kerndiff {

/// Unwinds the stack after a signal, so that destructors end child processes and remove scratch
/// files. It is no std::exception, so that nothing mistakes it for a result.
struct Interrupted {
  int signal;
};

/// From now on SIGINT, SIGTERM and SIGHUP only raise a flag, which every wait checks.
void catch_interrupts();

void throw_if_interrupted();

/// The longest that any wait sleeps before it checks that flag.
inline constexpr int poll_interval_ms = 50;

}  // namespace kerndiff
