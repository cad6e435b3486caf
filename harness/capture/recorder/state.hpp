#pragma once

#include <mutex>

namespace kerndiff::capture {

/// One lock guards all that the recorder remembers. It is never held during a call of the driver,
/// which may wait for the program, and a child of `fork` finds it free.
std::mutex& state_mutex();

/// The one object of its type. It is never destroyed, because a program's static destructors call
/// the driver.
template <class State>
State& lasting() {
  static auto* const state = new State();
  return *state;
}

}  // namespace kerndiff::capture
