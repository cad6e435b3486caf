#include "harness/support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace kerndiff {
namespace {

std::atomic<int> pending_signal{0};

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { pending_signal = signal; };
  // A second signal ends the process at once.
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous = {};
    sigaction(signal, &action, &previous);
    if (signal == SIGHUP && previous.sa_handler == SIG_IGN) {
      sigaction(signal, &previous, nullptr);  // Started under nohup.
    }
  }
}

void throw_if_interrupted() {
  if (const int signal = pending_signal; signal != 0) {
    throw Interrupted{signal};
  }
}

}  // namespace kerndiff
