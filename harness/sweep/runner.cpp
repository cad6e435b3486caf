#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "harness/execute/pipeline.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/sweep/checkpoint.hpp"
#include "harness/sweep/results.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

/// Each thread keeps its own to the end of a batch, since the devices' workers keep it mapped.
class LaneMemories {
 public:
  explicit LaneMemories(std::size_t toolkits) : size_(lane_memory_size(toolkits)) {}

  const SharedMemory& of_this_thread() {
    const std::lock_guard lock(mutex_);
    return memories_.try_emplace(std::this_thread::get_id(), size_).first->second;
  }

 private:
  std::size_t size_;
  std::mutex mutex_;
  std::map<std::thread::id, SharedMemory> memories_;
};

/// One toolkit's, for each driver.
std::vector<CaseBuild> builds_for_sweep(Executor& executor, const Case& test_case,
                                        std::span<const SweepRequest::Cell> cells) {
  std::vector<CaseBuild> builds;
  for (const auto& [setting, skip_reason] : cells) {
    builds.push_back(skip_reason.empty() ? executor.build(test_case, setting)
                                         : CaseBuild{{}, Verdict{Status::skip, skip_reason}});
  }
  executor.forget_code(test_case, cells[0].setting);
  return builds;
}

/// One sweep of a batch. Any thread may compile for it or work a lane of it.
class SweepRun {
 public:
  SweepRun(Executor& executor, const SweepBatch& batch, std::size_t position)
      : executor_(executor),
        batch_(batch),
        position_(position),
        compiled_(batch.most_toolkits),
        lanes_left_(executor.threads()) {}

  void compile(std::size_t toolkit) {
    std::call_once(requested_, [&] {
      request_ = batch_.request(position_);
      builds_.resize(request_.cells.size());
    });
    std::call_once(compiled_[toolkit], [&] {
      if (toolkit < builds_.size()) {
        builds_[toolkit] =
            builds_for_sweep(executor_, *request_.test_case, request_.cells[toolkit]);
      }
    });
  }

  /// Takes chunks until none is left. The last lane to end hands the results over.
  void work(LaneMemories& memories) {
    for (std::size_t toolkit = 0; toolkit < compiled_.size(); ++toolkit) {
      compile(toolkit);
    }
    guarded([&] { take_chunks(memories); });
    if (--lanes_left_ == 0) {
      finish();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// A reference without an answer, or a device without memory, costs this sweep and not the run.
  void guarded(const std::function<void()>& step) {
    try {
      if (!is_broken_) {
        step();
      }
    } catch (const Error& error) {
      const std::lock_guard lock(mutex_);
      problem_ = problem_.empty() ? error.what() : problem_;
      is_broken_ = true;
    }
  }

  void take_chunks(LaneMemories& memories) {
    std::unique_lock lock(mutex_);
    if (!checkpoints_) {
      plan_.emplace(request_, builds_, executor_);
      figures_ = SweepFigures::blank(*plan_);
      checkpoints_.emplace(batch_.checkpoints, *plan_, *figures_);
      chunks_done_ = checkpoints_->turns_done();
      start_ = Clock::now();
    }
    lock.unlock();
    std::optional<SweepLane> lane;
    LaneCheckpoint checkpoint = checkpoints_->for_new_lane();
    const std::uint64_t chunks = plan_->programs.empty() ? 0 : plan_->chunk_count();
    const auto share = [&](std::uint64_t count) {
      return static_cast<double>(count) / static_cast<double>(chunks);
    };
    for (std::uint64_t turn = next_turn_++; turn < chunks && !is_broken_; turn = next_turn_++) {
      if (checkpoints_->is_done(turn)) {
        continue;
      }
      if (!lane) {
        lane.emplace(*plan_, memories.of_this_thread());
      }
      if (!lane->take(plan_->chunk_at_turn(turn))) {
        next_turn_ = chunks;
      }
      checkpoint.add(turn, lane->figures());
      const std::chrono::duration<double> elapsed = Clock::now() - start_;
      batch_.advanced({request_.test_case->name, share(++chunks_done_), elapsed.count(),
                       share(checkpoints_->turns_done())});
    }
    if (lane) {
      lock.lock();
      figures_->merge(lane->figures());
    }
  }

  /// It also frees all that the sweep held.
  void finish() {
    std::vector<std::vector<Result>> results;
    guarded([&] { results = sweep_results(*plan_, *figures_); });
    for (std::size_t toolkit = 0; toolkit < builds_.size(); ++toolkit) {
      std::vector<CaseRun> runs;
      for (const auto& [setting, skip_reason] : request_.cells[toolkit]) {
        CaseRun run = is_broken_ ? not_run(*request_.test_case, setting, {Status::error, problem_})
                                 : CaseRun{setting, std::move(results[toolkit][runs.size()])};
        CaseRun& built = builds_[toolkit].at(runs.size()).run;
        run.code = std::move(built.code);
        run.result.measurements.values.merge(built.result.measurements.values);
        run.result.ptx_digest = built.result.ptx_digest;
        run.result.code_digest = built.result.code_digest;
        add_diagnostics(run.result.verdict, run.code);
        runs.push_back(std::move(run));
      }
      batch_.finished(position_, toolkit, std::move(runs));
    }
    if (checkpoints_) {
      checkpoints_->remove();
    }
    checkpoints_.reset();
    figures_.reset();
    plan_.reset();
    builds_.clear();
    request_ = {};
  }

  Executor& executor_;
  const SweepBatch& batch_;
  std::size_t position_;
  std::once_flag requested_;
  SweepRequest request_;
  std::vector<std::once_flag> compiled_;
  std::vector<std::vector<CaseBuild>> builds_;
  std::atomic<unsigned> lanes_left_;
  std::atomic<std::uint64_t> next_turn_ = 0;
  std::atomic<std::uint64_t> chunks_done_ = 0;
  std::atomic<bool> is_broken_ = false;
  std::mutex mutex_;
  std::optional<SweepPlan> plan_;
  std::optional<SweepFigures> figures_;
  std::optional<SweepCheckpoints> checkpoints_;
  std::string problem_;
  Clock::time_point start_;
};

}  // namespace

void run_sweeps(Executor& executor, const SweepBatch& batch) {
  const std::size_t toolkits = batch.most_toolkits;
  const unsigned threads = executor.threads();
  LaneMemories memories(toolkits);
  std::deque<SweepRun> runs;
  while (runs.size() < batch.count) {
    runs.emplace_back(executor, batch, runs.size());
  }
  // Each round compiles one sweep and works the lanes of an earlier one, whose compiles have ended.
  const std::size_t lead = 1 + std::size_t{2} * threads / toolkits;
  const std::size_t round_size = toolkits + threads;
  const auto do_task = [&](std::size_t task) {
    const std::size_t round = task / round_size;
    const std::size_t step = task % round_size;
    if (step < toolkits && round < runs.size()) {
      runs[round].compile(step);
    } else if (step >= toolkits && round >= lead) {
      runs[round - lead].work(memories);
    }
  };
  parallel_for(runs.empty() ? 0 : (runs.size() + lead) * round_size, threads, do_task);
  // Only the end of the device workers frees the lanes' memory.
  executor.reset();
}

std::vector<CaseRun> run_sweep(Executor& executor, const Case& test_case,
                               std::span<const Setting> settings) {
  SweepRequest request{&test_case};
  for (const Setting& setting : settings) {
    request.cells.emplace_back().push_back({setting});
  }
  std::vector<CaseRun> runs;
  run_sweeps(executor,
             {.count = 1,
              .most_toolkits = settings.size(),
              .request = [&](std::size_t /*sweep*/) { return request; },
              .finished = [&](std::size_t /*sweep*/, std::size_t /*toolkit*/,
                              std::vector<CaseRun> one) { runs.push_back(std::move(one[0])); }});
  return runs;
}

}  // namespace kerndiff
