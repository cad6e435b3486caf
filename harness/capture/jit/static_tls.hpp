#pragma once

namespace kerndiff::capture {

/// With an auditor, the loader sizes static thread-local storage before it has seen a program's
/// libraries, and so fails on those that need much of it, as ThreadSanitizer and jemalloc do.
///
/// Call this for each library that is loaded before the program's own code runs. Once they need
/// more than is set aside, it starts the program again with a tunable that sets aside enough. Doing
/// so for all programs would take that much from the stack of every thread.
void make_room_for_tls(const char* library);

}  // namespace kerndiff::capture
