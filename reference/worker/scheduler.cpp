#include "reference/worker/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <csetjmp>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <unordered_set>
#include <vector>

#include "harness/model/volume.hpp"
#include "reference/shim/runtime.hpp"
#include "reference/worker/report.hpp"
#include "reference/worker/residents.hpp"
#include "reference/worker/sanitizers.hpp"
#include "reference/worker/shared_areas.hpp"
#include "reference/worker/turns.hpp"

using Index = std::array<std::uint32_t, 3>;

// The shim declares these as threadIdx, blockIdx, blockDim, gridDim and the cluster's size.
extern "C" {
Index kerndiff_thread_index;
Index kerndiff_block_index;
Index kerndiff_block_size;
Index kerndiff_grid_size;
Index kerndiff_cluster_size;
}

namespace kerndiff {
namespace {

using Fiber = boost::context::fiber;

constexpr unsigned warp_size = 32;
/// A GPU thread has at most half of this. Pages that stay untouched cost nothing.
constexpr std::size_t stack_bytes = mebibyte;
constexpr unsigned pauses_in_a_turn = 256;

enum class Wait { nothing, barrier, meeting, exchange, convergence, turn };

Index index_of(std::uint64_t rank, const Index& size) {
  return {static_cast<std::uint32_t>(rank % size[0]),
          static_cast<std::uint32_t>(rank / size[0] % size[1]),
          static_cast<std::uint32_t>(rank / size[0] / size[1])};
}

std::string describe(const Index& block, const Index& thread) {
  return fmt::format("block: [{},{},{}], thread: [{},{},{}]", block[0], block[1], block[2],
                     thread[0], thread[1], thread[2]);
}

struct Thread {
  Index index{};
  unsigned warp = 0;
  unsigned lane = 0;

  Wait wait = Wait::nothing;
  /// What it waits with: the lanes of an exchange, the warps of a meeting, or the source line of a
  /// convergence.
  unsigned key = 0;
  /// When it last used an atomic or a fence.
  std::uint32_t paused = 0;
  /// What it brings to an exchange, or its vote at a barrier.
  unsigned long long value = 0;
  /// For its latest arrival at the barrier of the resident blocks.
  std::uint64_t token = 0;
  /// Its stack, while it is not running.
  Fiber fiber;
  /// On that stack, below the kernel.
  std::jmp_buf* exit = nullptr;

  runtime::Exchange answer{};
  runtime::Tally tally{};
};

struct Warp {
  std::span<Thread> threads;
  /// The lanes that have not ended, and those of them that wait for an exchange.
  unsigned live = 0;
  unsigned exchanging = 0;
  /// When some of its lanes last met.
  std::uint32_t met = 0;

  unsigned lanes_waiting(Wait wait, unsigned key) const {
    unsigned lanes = 0;
    for (const Thread& thread : threads) {
      lanes |= thread.wait == wait && thread.key == key ? 1U << thread.lane : 0;
    }
    return lanes;
  }
};

/// What the resident blocks share.
struct Common {
  std::uint32_t time = 0;
  /// When the launch before this one ended.
  std::uint32_t launched = 0;
  std::uint64_t barriers_passed = 0;
  /// The threads that have used an atomic or a fence. Only a run that seeks races keeps them.
  std::unordered_set<std::uint32_t> paused;
  bool has_abandoned = false;
  bool is_cooperative = false;
  SplitBarrier barrier;
};

Common common;

/// Runs the threads of a block. A fiber runs one thread after another until one has to wait, so a
/// kernel that never waits needs one fiber, and no switch between its threads.
class Scheduler {
 public:
  /// Its fibers stay, for all the launches of a case.
  void begin_launch(const HostJob& job, const Launch& launch, const std::function<void()>& kernel) {
    kernel_ = kernel;
    seeks_races_ = job.seeks_races;
    threads_ = std::vector<Thread>(volume_of(launch.block));
    turns_ = Turns(job.freedoms, threads_.size());
    warps_.clear();
    for (unsigned rank = 0; rank < threads_.size(); ++rank) {
      threads_[rank].index = index_of(rank, launch.block);
      threads_[rank].warp = rank / warp_size;
      threads_[rank].lane = rank % warp_size;
    }
    for (std::size_t first = 0; first < threads_.size(); first += warp_size) {
      const std::size_t count = std::min<std::size_t>(warp_size, threads_.size() - first);
      warps_.push_back({std::span(threads_).subspan(first, count)});
    }
  }

  void run_block(const Index& index) {
    const auto& [width, height, depth] = kerndiff_grid_size;
    const std::uint64_t rank = (std::uint64_t{index[2]} * height + index[1]) * width + index[0];
    kerndiff_block_index = index;
    first_thread_ = static_cast<std::uint32_t>(rank * threads_.size());
    met_ = ++common.time;
    started_ = 0;
    live_ = threads_.size();
    for (Warp& warp : warps_) {
      warp.live = ~0U >> (warp_size - warp.threads.size());
    }
    while (live_ > 0) {
      if (!ready_.empty()) {
        switch_to(*ready_.front());
        ready_.pop_front();
        resume(std::move(running_->fiber));
      } else if (started_ < threads_.size()) {
        resume(idle_fiber());
      } else if (!wake_converged()) {
        if (!wake_paused()) {
          report_deadlock();
        }
        pass_turn();
        kerndiff_block_index = index;
      }
    }
  }

  Thread& running() const { return *running_; }

  Moment now() const {
    return {first_thread_ + running_->warp * warp_size + running_->lane, common.time};
  }

  bool is_before_now(Moment then) const {
    const std::uint32_t rank = then.thread - first_thread_;
    const std::uint32_t met =
        rank / warp_size == running_->warp ? std::max(met_, warps_[running_->warp].met) : met_;
    return then.time <= common.launched || then.thread == now().thread ||
           (rank < threads_.size() && then.time < met) || common.paused.contains(then.thread) ||
           common.paused.contains(now().thread);
  }

  bool needs_lock_step(Moment then) const {
    const std::uint32_t rank = then.thread - first_thread_;
    const std::uint32_t met = std::max(met_, warps_[running_->warp].met);
    return then.time >= met && then.thread != now().thread && rank / warp_size == running_->warp &&
           running_->paused < met && threads_[rank].paused < met;
  }

  /// Suspends the running thread until what it waits for has happened.
  const Thread& wait(Wait what, unsigned key = 0, unsigned long long value = 0) {
    Thread& thread = *running_;
    thread.wait = what;
    thread.key = key;
    thread.value = value;
    if (what == Wait::barrier) {
      ++at_barrier_;
      try_barrier();
    } else if (what == Wait::meeting) {
      ++at_meeting_[key];
      try_meeting(key);
    } else if (what == Wait::exchange) {
      warps_[thread.warp].exchanging |= 1U << thread.lane;
      try_exchange(warps_[thread.warp], key);
    }
    main_ = std::move(main_).resume();
    return thread;
  }

  void pause() {
    running_->paused = common.time;
    if (seeks_races_) {
      common.paused.insert(now().thread);
    }
    if (++pauses_ == pauses_in_a_turn) {
      wait(Wait::turn);
    }
  }

  [[noreturn]] void abandon() {
    common.has_abandoned = true;
    std::longjmp(*running_->exit, 1);  // NOLINT(cert-err52-cpp): an assert unwinds nothing.
  }

 private:
  void switch_to(Thread& thread) {
    running_ = &thread;
    pauses_ = 0;
    kerndiff_thread_index = thread.index;
  }

  void resume(Fiber fiber) {
    fiber = std::move(fiber).resume();
    if (running_ != nullptr) {
      running_->fiber = std::move(fiber);
    } else {
      idle_.push_back(std::move(fiber));
    }
  }

  Fiber idle_fiber() {
    if (idle_.empty()) {
      return {std::allocator_arg, boost::context::protected_fixedsize_stack(stack_bytes),
              [this](Fiber&& main) -> Fiber { start_threads(std::move(main)); }};
    }
    Fiber fiber = std::move(idle_.back());
    idle_.pop_back();
    return fiber;
  }

  [[noreturn]] void start_threads(Fiber main) {
    main_ = std::move(main);
    std::jmp_buf exit;
    if (setjmp(exit) != 0) {  // NOLINT(cert-err52-cpp)
      end_thread();
    }
    while (true) {
      while (started_ < threads_.size() && ready_.empty()) {
        switch_to(threads_[turns_[started_++]]);
        running_->exit = &exit;
        kernel_();
        end_thread();
      }
      running_ = nullptr;
      main_ = std::move(main_).resume();
    }
  }

  /// Nobody waits for a thread that has ended.
  void end_thread() {
    Warp& warp = warps_[running_->warp];
    warp.live &= ~(1U << running_->lane);
    --live_;
    common.barrier.leave(std::exchange(running_->token, 0));
    try_barrier();
    for (const auto& [warps, arrived] : at_meeting_) {
      try_meeting(warps);
    }
    for (unsigned lanes = warp.exchanging; lanes != 0; lanes &= (lanes - 1) & warp.exchanging) {
      try_exchange(warp, warp.threads[std::countr_zero(lanes)].key);
    }
  }

  void wake(Thread& thread) {
    if (common.has_abandoned) {
      report({.fault = ErrorClass::assertion});
    }
    thread.wait = Wait::nothing;
    ready_.push_back(&thread);
  }

  void wake_lanes(Warp& warp, const runtime::Exchange& answer) {
    if (answer.lanes != 0) {
      warp.met = ++common.time;
    }
    for (Thread& thread : warp.threads) {
      if ((answer.lanes >> thread.lane & 1) != 0) {
        thread.answer = answer;
        wake(thread);
      }
    }
  }

  void try_barrier() {
    if (at_barrier_ == 0 || at_barrier_ < live_) {
      return;
    }
    const auto votes = std::ranges::count_if(threads_, [](const Thread& thread) {
      return thread.wait == Wait::barrier && thread.value != 0;
    });
    const runtime::Tally tally{static_cast<int>(at_barrier_), static_cast<int>(votes)};
    at_barrier_ = 0;
    ++common.barriers_passed;
    met_ = ++common.time;
    for (std::size_t turn = 0; turn < threads_.size(); ++turn) {
      if (Thread& thread = threads_[turns_[turn]]; thread.wait == Wait::barrier) {
        thread.tally = tally;
        wake(thread);
      }
    }
  }

  /// `warps` has a bit for each warp that takes part.
  void try_meeting(unsigned warps) {
    unsigned live = 0;
    for (unsigned warp = 0; warp < warps_.size(); ++warp) {
      live += (warps >> warp & 1) != 0 ? std::popcount(warps_[warp].live) : 0;
    }
    unsigned& arrived = at_meeting_[warps];
    if (arrived == 0 || arrived < live) {
      return;
    }
    arrived = 0;
    met_ = ++common.time;
    for (std::size_t turn = 0; turn < threads_.size(); ++turn) {
      if (Thread& thread = threads_[turns_[turn]];
          thread.wait == Wait::meeting && thread.key == warps) {
        wake(thread);
      }
    }
  }

  void try_exchange(Warp& warp, unsigned mask) {
    const unsigned lanes = mask & warp.live;
    if ((warp.exchanging & lanes) != lanes || warp.lanes_waiting(Wait::exchange, mask) != lanes) {
      return;
    }
    runtime::Exchange answer{.lanes = lanes};
    for (const Thread& thread : warp.threads) {
      answer.values[thread.lane] = thread.value;
    }
    warp.exchanging &= ~lanes;
    wake_lanes(warp, answer);
  }

  /// Wakes the lanes at each warp's earliest line, which may yet catch up with those further on.
  bool wake_converged() {
    for (Warp& warp : warps_) {
      unsigned line = ~0U;
      for (const Thread& thread : warp.threads) {
        line = thread.wait == Wait::convergence ? std::min(line, thread.key) : line;
      }
      wake_lanes(warp, {.lanes = warp.lanes_waiting(Wait::convergence, line)});
    }
    return !ready_.empty();
  }

  bool wake_paused() {
    for (Thread& thread : threads_) {
      if (thread.wait == Wait::turn) {
        wake(thread);
      }
    }
    return !ready_.empty();
  }

  /// Threads at the barrier alone would have passed it, so some thread waits for something else.
  [[noreturn]] void report_deadlock() {
    if (std::ranges::count(threads_, Wait::meeting, &Thread::wait) > 0) {
      switch_to(*std::ranges::find(threads_, Wait::meeting, &Thread::wait));
      report_problem(ReferenceProblem::Kind::erratic,
                     fmt::format("the kernel deadlocks: {} waits in a collective operation of "
                                 "several warps, and another of their threads elsewhere",
                                 running_thread()));
    }
    Thread& stuck = *std::ranges::find(threads_, Wait::exchange, &Thread::wait);
    const Warp& warp = warps_[stuck.warp];
    const unsigned absent = stuck.key & warp.live & ~warp.lanes_waiting(Wait::exchange, stuck.key);
    const Thread& other = warp.threads[std::countr_zero(absent)];
    switch_to(stuck);
    report_problem(
        ReferenceProblem::Kind::erratic,
        fmt::format(
            "the kernel deadlocks: {} waits in a warp operation with mask {:#010x}, and lane {} {}",
            running_thread(), stuck.key, other.lane,
            other.wait == Wait::barrier ? "at __syncthreads"
                                        : fmt::format("in one with mask {:#010x}", other.key)));
  }

  std::function<void()> kernel_;
  bool seeks_races_ = false;
  std::vector<Thread> threads_;
  Turns turns_{{}, 1};
  std::vector<Warp> warps_;
  std::deque<Thread*> ready_;
  /// Fibers that are between threads.
  std::vector<Fiber> idle_;
  /// Where a fiber returns to run_block.
  Fiber main_;
  Thread* running_ = nullptr;
  std::size_t started_ = 0;
  std::size_t live_ = 0;
  std::size_t at_barrier_ = 0;
  std::map<unsigned, unsigned> at_meeting_;
  unsigned pauses_ = 0;

  std::uint32_t first_thread_ = 0;
  /// When the block began, or last passed a barrier.
  std::uint32_t met_ = 0;
};

/// One for each rank. The process ends in `report`, so their fibers are never unwound.
std::vector<std::unique_ptr<Scheduler>>& schedulers = *new std::vector<std::unique_ptr<Scheduler>>;

Scheduler& scheduler() {
  return *schedulers[resident_rank()];
}

/// The block of this rank among the residents of this number.
Index resident_index(const Launch& launch, std::uint64_t number, std::uint64_t rank) {
  const Index& size = launch.residents();
  Index counts{};
  std::ranges::transform(launch.grid, size, counts.begin(), std::divides{});
  const Index outer = index_of(number, counts);
  const Index inner = index_of(rank, size);
  return {outer[0] * size[0] + inner[0], outer[1] * size[1] + inner[1],
          outer[2] * size[2] + inner[2]};
}

}  // namespace

void run_grid(const HostJob& job, const Launch& launch, const std::function<void()>& prepare,
              const std::function<void()>& kernel) {
  if (!std::ranges::equal(launch.grid, launch.cluster, std::not_fn(std::modulus{}))) {
    report_problem(ReferenceProblem::Kind::invalid_case,
                   "no GPU can launch this: the kernel's cluster does not divide the grid");
  }
  kerndiff_grid_size = launch.grid;
  kerndiff_block_size = launch.block;
  kerndiff_cluster_size = launch.cluster;
  common.paused.clear();
  common.launched = common.time;
  common.is_cooperative = launch.is_cooperative;
  const std::uint64_t residents = volume_of(launch.residents());
  while (schedulers.size() < residents) {
    schedulers.push_back(std::make_unique<Scheduler>());
  }
  SplitBarrier all_done(residents);
  const auto meet_residents = [&] {
    const std::uint64_t token = all_done.arrive();
    if (all_done.is_open(token)) {
      common.has_abandoned = false;
      common.barrier = SplitBarrier(residents * volume_of(launch.block));
    }
    while (!all_done.is_open(token)) {
      pass_turn();
    }
  };
  const Turns ranks(job.freedoms, residents);
  run_residents(residents, residents + ranks[1] - ranks[0], [&] {
    prepare();
    scheduler().begin_launch(job, launch, kernel);
    meet_residents();
    const std::uint64_t count = volume_of(launch.grid) / residents;
    const Turns turns(job.freedoms, count);
    for (std::uint64_t turn = 0; turn < count; ++turn) {
      scheduler().run_block(resident_index(launch, turns[turn], resident_rank()));
      meet_residents();
      reset_shared_memory();
      meet_residents();
    }
  });
}

std::uint64_t barriers_passed() {
  return common.barriers_passed;
}

Moment now() {
  return scheduler().now();
}

bool is_before_now(Moment then) {
  return scheduler().is_before_now(then);
}

bool needs_lock_step(Moment then) {
  return scheduler().needs_lock_step(then);
}

bool is_local_variable(const void* address) {
  return std::less_equal<const void*>()(__builtin_frame_address(0), address) &&
         std::less<const void*>()(address, scheduler().running().exit);
}

void abandon_thread() {
  scheduler().abandon();
}

std::string running_thread() {
  return describe(kerndiff_block_index, kerndiff_thread_index);
}

std::string describe_thread(Moment moment) {
  const std::uint64_t threads = volume_of(kerndiff_block_size);
  return describe(index_of(moment.thread / threads, kerndiff_grid_size),
                  index_of(moment.thread % threads, kerndiff_block_size));
}

runtime::Tally runtime::barrier(bool vote) {
  return scheduler().wait(Wait::barrier, 0, vote ? 1 : 0).tally;
}

void runtime::meet(unsigned warps) {
  scheduler().wait(Wait::meeting, warps);
}

const runtime::Exchange& runtime::exchange(unsigned mask, unsigned long long value) {
  if ((mask >> lane() & 1) == 0) {
    report_problem(ReferenceProblem::Kind::invalid_case,
                   fmt::format("{} is not in the mask {:#010x} of its own warp operation, which "
                               "CUDA leaves undefined; correct the mask",
                               running_thread(), mask));
  }
  const Exchange& answer = scheduler().wait(Wait::exchange, mask, value).answer;
  mark_initialised(&answer, sizeof answer);
  return answer;
}

unsigned runtime::converge(int line) {
  return scheduler().wait(Wait::convergence, line).answer.lanes;
}

void runtime::arrive_among(Residents residents) {
  if ((residents == Residents::grid) != common.is_cooperative) {
    give_up("the host has a grid's barrier in a cooperative launch, and a cluster's in any other");
  }
  scheduler().pause();
  scheduler().running().token = common.barrier.arrive();
}

void runtime::wait_for_residents() {
  while (!common.barrier.is_open(scheduler().running().token)) {
    scheduler().wait(Wait::turn);
  }
}

void runtime::pause() {
  scheduler().pause();
}

unsigned runtime::lane() {
  return scheduler().running().lane;
}

}  // namespace kerndiff
