#pragma once

// libcu++'s pipeline: a ring of stages, each with one barrier for its producers and one for its
// consumers.

#include "libcu_barrier.hpp"

namespace kerndiff {
namespace shim {

template <cuda::thread_scope Scope>
struct Stage {
  cuda::barrier<Scope> produced;
  cuda::barrier<Scope> consumed;
};

}  // namespace shim
}  // namespace kerndiff

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope, unsigned char Stages>
struct pipeline_shared_state {
  kerndiff::shim::Stage<Scope> stages[Stages];
  unsigned producers;
};

template <thread_scope Scope>
class pipeline {
 public:
  /// The whole group calls it.
  template <class Group, unsigned char Stages>
  pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, size_t producers,
           size_t consumers)
      : stages_(state->stages), stage_count_(Stages) {
    for (unsigned stage = group.thread_rank(); stage < Stages; stage += group.size()) {
      init(&stages_[stage].produced, producers);
      init(&stages_[stage].consumed, consumers);
    }
    group.sync();
  }

  void producer_acquire() {
    if (committed_ >= stage_count_) {
      stage_of(committed_).consumed.wait(committed_ / stage_count_ - 1);
    }
  }

  void producer_commit() { stage_of(committed_++).produced.arrive(); }
  void consumer_wait() { stage_of(released_).produced.wait(released_ / stage_count_); }
  void consumer_release() { stage_of(released_++).consumed.arrive(); }

 private:
  kerndiff::shim::Stage<Scope>& stage_of(size_t batch) { return stages_[batch % stage_count_]; }

  kerndiff::shim::Stage<Scope>* stages_;
  size_t stage_count_;
  size_t committed_ = 0;
  size_t released_ = 0;
};

/// A thread's own copies have ended, so it never waits.
template <>
class pipeline<thread_scope_thread> {
 public:
  void producer_acquire() {}
  void producer_commit() {}
  void consumer_wait() {}
  void consumer_release() {}
};

template <unsigned char Batches>
void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& /*own*/) {}

inline pipeline<thread_scope_thread> make_pipeline() {
  return {};
}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state) {
  return {group, state, group.size(), group.size()};
}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                              size_t producers) {
  return {group, state, producers, group.size() - producers};
}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                              pipeline_role role) {
  state->producers = 0;
  group.sync();
  state->producers += role == pipeline_role::producer ? 1 : 0;
  group.sync();
  return make_pipeline(group, state, state->producers);
}

}  // namespace cuda
