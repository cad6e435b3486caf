#pragma once

// libcu++'s barrier, without a completion function. A copy ends before its thread can arrive.

#include "copies.hpp"
#include "libcu_atomic.hpp"

namespace cuda {

template <thread_scope Scope>
class barrier {
 public:
  /// The number of the phase that the thread arrived in.
  using arrival_token = unsigned long long;

  barrier() = default;
  constexpr explicit barrier(ptrdiff_t expected)
      : expected_(expected), pending_(expected), phase_(0) {}

  friend void init(barrier* place, ptrdiff_t expected) { *place = barrier(expected); }

  arrival_token arrive(ptrdiff_t count = 1) {
    kerndiff::runtime::pause();
    pending_ -= count;
    if (pending_ > 0) {
      return phase_;
    }
    pending_ = expected_;
    return phase_++;
  }

  void wait(arrival_token arrived_in) const {
    while (phase_ <= arrived_in) {
      kerndiff::runtime::pause();
    }
  }

  void wait_parity(bool parity) const {
    while ((phase_ % 2 == 1) == parity) {
      kerndiff::runtime::pause();
    }
  }

  void arrive_and_wait() { wait(arrive()); }

  void arrive_and_drop() {
    --expected_;
    arrive();
  }

 private:
  ptrdiff_t expected_;
  ptrdiff_t pending_;
  arrival_token phase_;
};

/// `Completion` is a barrier or a pipeline.
template <class Completion>
void memcpy_async(void* to, const void* from, size_t bytes, Completion& /*completion*/) {
  memcpy(to, from, bytes);
}

template <class Group, class Completion>
void memcpy_async(const Group& group, void* to, const void* from, size_t bytes,
                  Completion& /*completion*/) {
  kerndiff::shim::copy_share(group, to, from, bytes);
}

}  // namespace cuda
