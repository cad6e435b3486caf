// Runs a grid. It starts on the calling thread, which shows how long a batch takes and which
// buffers it writes. The rest goes to several threads if that pays, and comes back when they
// conflict.

#include "harness/emulator/machine/launch.hpp"

#include <pthread.h>
#include <algorithm>
#include <cfenv>
#include <csignal>
#include <cstring>
#include <exception>
#include <iterator>
#include <new>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/pacing.hpp"
#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

/// Gives the launch IEEE defaults, whatever the caller has set, and restores the caller's after.
/// The threads that the launch starts inherit them.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// Threads that start meanwhile never run the client's handlers, except for their own faults.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE}) {
      sigdelset(&blocked, fault);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &saved_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

 private:
  sigset_t saved_{};
};

/// Adds the outcome of later batches. No turn comes after one with a fault.
void append(Outcome& earlier, Outcome later) {
  if (!earlier.unspecified.empty()) {
    later.unspecified = std::move(earlier.unspecified);
  }
  if (!earlier.hazard.empty()) {
    later.hazard = std::move(earlier.hazard);
  }
  later.approximated |= earlier.approximated;
  later.fusable |= earlier.fusable;
  later.barriers += earlier.barriers;
  later.instructions += earlier.instructions;
  add_marks(later.steps_run, earlier.steps_run);
  earlier = std::move(later);
}

class GridRun {
 public:
  GridRun(Launch& launch, DeviceMemory& memory)
      : launch_(launch), memory_(memory), batching_(launch), batches_(batching_.batches()) {}

  Outcome run(void (*add_observers)(Batch&));

 private:
  void alternate(Batch& batch, Turn& turn, Pacing pacing);
  void run_turn(Batch& batch, Turn& turn, Stretch batches);
  void run_together(const Pacing& pacing, Pacing::Plan plan);
  void take_turns(Relay& relay, ClaimTable& table, const Pacing& pacing,
                  std::uint64_t earlier_steps) noexcept;

  Launch& launch_;
  DeviceMemory& memory_;
  Batching batching_;
  std::uint64_t batches_;
  Progress progress_;
  /// What ended the launch before its last batch.
  std::exception_ptr failure_;
};

Outcome GridRun::run(void (*add_observers)(Batch&)) {
  Outcome& outcome = progress_.outcome;
  try {
    Turn turn(progress_);
    Batch batch(launch_, batching_, memory_, turn);
    add_observers(batch);
    // Observers must see everything in order, and the last two choices of open results count them.
    if (batches_ <= 2 || !batch.observers.empty() || launch_.program.settings.open >= 2 ||
        memory_.has_aliases) {
      run_turn(batch, turn, {0, batches_});
    } else {
      alternate(batch, turn, Pacing(requested_threads()));
    }
    if (failure_) {
      outcome.barriers = 0;
      std::rethrow_exception(failure_);
    }
  } catch (const Error& error) {
    if (outcome.code == CUDA_SUCCESS) {
      outcome.code = error.code();
      outcome.message = error.what();
    }
  }
  return std::move(outcome);
}

/// The stretch on one thread doubles until threads get much further than it did, so threads that
/// keep failing are tried only a few times.
void GridRun::alternate(Batch& batch, Turn& turn, Pacing pacing) {
  constexpr std::uint64_t much_further = 8;
  for (std::uint64_t length = 1; progress_.batches < batches_;) {
    const Stretch alone{progress_.batches, std::min(progress_.batches + length, batches_)};
    const std::uint64_t earlier_steps = progress_.steps;
    pacing.start_alone();
    run_turn(batch, turn, alone);
    if (progress_.batches == batches_) {
      return;
    }
    pacing.end_alone(length, progress_.steps - earlier_steps);
    if (const Pacing::Plan plan = pacing.plan(batches_ - alone.end); plan.threads > 1) {
      run_together(pacing, plan);
    }
    length = progress_.batches - alone.end > length * much_further ? 1 : length * 2;
  }
}

/// Leaves the turn the oldest, or throws Cancelled.
void GridRun::run_turn(Batch& batch, Turn& turn, Stretch batches) {
  std::uint64_t next = batches.first;
  try {
    // A turn with a fault is alone, and runs the rest of the grid to count the threads that fault.
    while (next < (batch.outcome.code == CUDA_SUCCESS ? batches.end : batches_)) {
      batch.run(next++);
    }
    turn.wait_until_oldest();
  } catch (const std::exception&) {
    turn.go_alone();
    failure_ = std::current_exception();
    next = batches_;
  }
  progress_.batches = next;
  progress_.steps += batch.take_steps();
  append(progress_.outcome, std::exchange(batch.outcome, {}));
}

/// The threads end before the launch does, so the client may fork or unload the library.
void GridRun::run_together(const Pacing& pacing, Pacing::Plan plan) {
  Relay relay({progress_.batches, batches_}, plan.batches_per_turn);
  ClaimTable table(progress_.written.bytes());
  const std::uint64_t earlier_steps = progress_.steps;
  const auto work = [&] { take_turns(relay, table, pacing, earlier_steps); };
  std::vector<std::jthread> helpers;
  try {
    const BlockedSignals blocked;
    while (helpers.size() + 1 < plan.threads) {
      helpers.emplace_back(work);
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The process may have no more threads, and those that it has do all the work.
  }
  work();
  helpers.clear();
  pacing.end_together(progress_.steps - earlier_steps);
}

void GridRun::take_turns(Relay& relay, ClaimTable& table, const Pacing& pacing,
                         std::uint64_t earlier_steps) noexcept {
  std::optional<Turn> turn;
  try {
    turn.emplace(progress_, relay, table);
    Batch batch(launch_, batching_, memory_, *turn);
    while (const std::optional<Stretch> batches = relay.start_turn()) {
      turn->start(*batches);
      run_turn(batch, *turn, *batches);
      if (pacing.is_losing(progress_.steps - earlier_steps)) {
        relay.close();
      }
      turn->finish();
    }
  } catch (const Cancelled&) {
    turn->abandon();
  } catch (const std::bad_alloc&) {
    // This thread has no turn, so what it leaves goes back to the caller's.
    relay.close();
  }
}

Outcome copy_bytes(const ChildCopy& copy, DeviceMemory& memory) {
  const auto locate = [&](Address address) {
    const Region* region = memory.global.nearest(address);
    return region != nullptr && region->holds(address, copy.size)
               ? region->data + (address - region->address)
               : nullptr;
  };
  std::byte* const to = locate(copy.to);
  const std::byte* const from = locate(copy.from);
  if (to == nullptr || from == nullptr) {
    return {CUDA_ERROR_ILLEGAL_ADDRESS, "a copy that a kernel asked for leaves its buffer"};
  }
  std::memmove(to, from, copy.size);
  return {};
}

}  // namespace

void add_marks(StepMarks& all, const StepMarks& more) {
  all.resize(std::max(all.size(), more.size()));
  std::transform(more.begin(), more.end(), all.begin(), all.begin(), std::bit_or{});
}

std::vector<const Function*> functions_reached_from(const Program& program,
                                                    const Function& kernel) {
  std::vector<const Function*> reached{&kernel};
  std::set<const Function*> known{&kernel};
  const auto add = [&](const std::set<std::size_t>& indices) {
    for (const std::size_t index : indices) {
      if (known.insert(&program.functions[index]).second) {
        reached.push_back(&program.functions[index]);
      }
    }
  };
  add(program.escaped_functions);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as calls are found.
  for (std::size_t next = 0; next < reached.size(); ++next) {
    add(reached[next]->functions_used);
  }
  return reached;
}

std::vector<Region> shared_variables_of(const Program& program, const Function& kernel) {
  std::set<std::size_t> variables;
  for (const Function* function : functions_reached_from(program, kernel)) {
    variables.insert(function->shared_variables_used.begin(),
                     function->shared_variables_used.end());
  }
  std::vector<Region> regions;
  regions.reserve(variables.size());
  for (const std::size_t index : variables) {
    regions.push_back(program.shared_variables[index]);
  }
  return regions;
}

Outcome run(Launch launch, DeviceMemory& memory, void (*add_observers)(Batch&)) {
  const DefaultFloatEnvironment environment;
  // The last is the next to run.
  std::vector<ChildWork> pending;
  const auto run_grid = [&](Launch& grid) {
    Outcome outcome = GridRun(grid, memory).run(add_observers);
    for (std::vector<ChildWork>* list : {&grid.queue.tail, &grid.queue.work}) {
      std::move(list->rbegin(), list->rend(), std::back_inserter(pending));
    }
    return outcome;
  };
  Outcome outcome = run_grid(launch);
  while (outcome.code == CUDA_SUCCESS && !pending.empty()) {
    ChildWork next = std::move(pending.back());
    pending.pop_back();
    if (auto* child = std::get_if<ChildLaunch>(&next)) {
      Launch grid{launch.program, *child->kernel, child->shape, std::move(child->parameters)};
      append(outcome, run_grid(grid));
    } else {
      append(outcome, copy_bytes(std::get<ChildCopy>(next), memory));
    }
  }
  return outcome;
}

}  // namespace kerndiff::emulator
