#pragma once

#include "harness/support/process.hpp"

namespace kerndiff {

/// Runs a program on this process's own terminal and streams, as `env` would, and waits for it.
/// The command's own PATH finds it. Meanwhile SIGINT, SIGTERM and SIGHUP go to it alone, and it
/// dies if this thread does. Throws if it cannot be started.
Ending run_in_foreground(const Command& command);

}  // namespace kerndiff
