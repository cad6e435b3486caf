// The hooks of a build that tells of its volatile accesses. Threads run one at a time here, which
// is no model of code that relies on a warp's lock step, or that waits without ever yielding.

#include <unordered_map>

#include "reference/worker/report.hpp"
#include "reference/worker/scheduler.hpp"

namespace kerndiff {
namespace {

/// So many loads by one thread, with no store between, are taken for a wait.
constexpr unsigned longest_poll = 1U << 22;

struct VolatileHistory {
  Moment store;
  Moment load;
};

void note_poll(bool is_store) {
  static std::uint32_t poller = 0;
  static unsigned loads = 0;
  loads = is_store || poller != now().thread ? 0 : loads + 1;
  poller = now().thread;
  if (loads == longest_poll) {
    report_problem(ReferenceProblem::Kind::no_host_build,
                   "the host runs one thread at a time, and one waits on volatile memory");
  }
}

void note_volatile(const void* address, bool is_store) {
  static std::unordered_map<const void*, VolatileHistory> histories;
  if (is_local_variable(address)) {
    return;
  }
  note_poll(is_store);
  VolatileHistory& history = histories[address];
  if (needs_lock_step(is_store ? history.load : history.store)) {
    report_problem(ReferenceProblem::Kind::no_host_build,
                   "the host has no lock step, and the lanes of a warp share volatile memory "
                   "without __syncwarp");
  }
  if (is_store) {
    history.store = now();
  } else if (!needs_lock_step(history.load)) {
    history.load = now();
  }
}

}  // namespace
}  // namespace kerndiff

// NOLINTBEGIN(readability-identifier-naming): the compilers choose these names.
extern "C" {

#define KERNDIFF_VOLATILE_HOOKS(prefix, size)              \
  void prefix##volatile_read##size(const void* address) {  \
    kerndiff::note_volatile(address, false);               \
  }                                                        \
  void prefix##volatile_write##size(const void* address) { \
    kerndiff::note_volatile(address, true);                \
  }

KERNDIFF_VOLATILE_HOOKS(__tsan_, 1)
KERNDIFF_VOLATILE_HOOKS(__tsan_, 2)
KERNDIFF_VOLATILE_HOOKS(__tsan_, 4)
KERNDIFF_VOLATILE_HOOKS(__tsan_, 8)
KERNDIFF_VOLATILE_HOOKS(__tsan_, 16)
KERNDIFF_VOLATILE_HOOKS(__tsan_unaligned_, 2)
KERNDIFF_VOLATILE_HOOKS(__tsan_unaligned_, 4)
KERNDIFF_VOLATILE_HOOKS(__tsan_unaligned_, 8)
KERNDIFF_VOLATILE_HOOKS(__tsan_unaligned_, 16)
}
// NOLINTEND(readability-identifier-naming)
