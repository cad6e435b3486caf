#include "harness/capture/recorder/state.hpp"

#include <pthread.h>

namespace kerndiff::capture {
namespace {

constinit std::mutex the_mutex;

[[gnu::constructor]] void hold_lock_across_fork() {
  const auto unlock = [] { the_mutex.unlock(); };
  pthread_atfork([] { the_mutex.lock(); }, unlock, unlock);
}

}  // namespace

std::mutex& state_mutex() {
  return the_mutex;
}

}  // namespace kerndiff::capture
