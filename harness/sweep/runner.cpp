#include "harness/sweep/runner.hpp"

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

namespace kerndiff {
namespace {

/// What all the sweeps of a run share.
class Workshop {
 public:
  Workshop(const Matrix& run_matrix, const Supplier& run_supplier, unsigned threads)
      : matrix(run_matrix), supplier(run_supplier) {
    for (const Driver& driver : matrix.drivers) {
      pools.push_back(&own_pools_.emplace_back(driver, threads));
    }
  }

  /// Each thread keeps its own to the end, since the devices' workers keep it mapped.
  const SharedMemory& memory() {
    const std::lock_guard lock(mutex_);
    return memories_
        .try_emplace(std::this_thread::get_id(), lane_memory_size(matrix.toolkits.size()))
        .first->second;
  }

  const Matrix& matrix;
  const Supplier& supplier;
  std::vector<DevicePool*> pools;

 private:
  std::deque<DevicePool> own_pools_;
  std::mutex mutex_;
  std::map<std::thread::id, SharedMemory> memories_;
};

/// With no GPU among the drivers, only the toolkit's ptxas can refuse the PTX.
Compilation code_for_sweep(const Matrix& matrix, const Supplier& supplier, const Job& job) {
  Compilation code = supplier.compile(job, Build::own).value();
  const auto is_emulator = [&](std::size_t one) { return matrix.drivers[one].device.is_emulator; };
  if (!code.failure && job.target.route == Route::ptx &&
      std::ranges::all_of(job.drivers, is_emulator)) {
    const Compilation assembled = supplier.assemble(job, code.ptx);
    code.failure = assembled.failure;
    code.log += assembled.log;
  }
  return code;
}

/// One function and target on all its toolkits. Any thread may compile for it or work a lane of it.
class SweepRun {
 public:
  SweepRun(Workshop& workshop, std::span<const Job> jobs, unsigned lanes)
      : workshop_(workshop),
        jobs_(jobs),
        compiled_(jobs.size()),
        codes_(jobs.size()),
        lanes_left_(lanes) {}

  std::span<const Job> jobs() const { return jobs_; }

  void compile(std::size_t job) {
    std::call_once(compiled_[job], [&] {
      if (jobs_[job].skip_reason.empty()) {
        codes_[job] = code_for_sweep(workshop_.matrix, workshop_.supplier, jobs_[job]);
      }
    });
  }

  /// Takes chunks until none is left. The last lane to end gets the results of each job.
  std::optional<std::vector<std::vector<Result>>> work(const RunListener& listener) {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      compile(job);
    }
    guarded([&] { take_chunks(listener); });
    if (--lanes_left_ > 0) {
      return std::nullopt;
    }
    std::vector<std::vector<Result>> results;
    guarded([&] { results = sweep_results(workshop_.matrix, jobs_, *plan_, *figures_); });
    for (std::size_t job = results.size(); job < jobs_.size(); ++job) {
      results.emplace_back();
      for (const std::size_t driver : jobs_[job].drivers) {
        results.back().push_back(blank_result(workshop_.matrix, jobs_[job], driver));
        results.back().back().verdict = {Status::error, problem_};
      }
    }
    return results;
  }

  /// Hands the results over, and frees all that the sweep held.
  void finish(std::vector<std::vector<Result>> results, std::size_t first_job,
              const RunListener& listener) {
    for (std::size_t job = 0; job < results.size(); ++job) {
      for (Result& result : results[job]) {
        if (codes_[job]) {
          add_diagnostics(result.verdict, *codes_[job]);
        }
      }
      listener.finished(first_job + job, {std::move(results[job]), std::move(codes_[job])});
    }
    if (checkpoints_) {
      checkpoints_->remove();
    }
    checkpoints_.reset();
    figures_.reset();
    plan_.reset();
    codes_.clear();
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

  void take_chunks(const RunListener& listener) {
    std::unique_lock lock(mutex_);
    if (!checkpoints_) {
      plan_.emplace(workshop_.matrix, jobs_, codes_, workshop_.pools);
      figures_ = SweepFigures::blank(*plan_);
      checkpoints_.emplace(listener.checkpoints, workshop_.matrix, jobs_, *plan_, *figures_);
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
        lane.emplace(*plan_, workshop_.pools, workshop_.memory());
      }
      if (!lane->take(plan_->chunk_at_turn(turn))) {
        next_turn_ = chunks;
      }
      checkpoint.add(turn, lane->figures());
      const std::chrono::duration<double> elapsed = Clock::now() - start_;
      listener.advanced({workshop_.matrix.cases[jobs_[0].test_case].name, share(++chunks_done_),
                         elapsed.count(), share(checkpoints_->turns_done())});
    }
    if (lane) {
      lock.lock();
      figures_->merge(lane->figures());
    }
  }

  Workshop& workshop_;
  std::span<const Job> jobs_;
  std::vector<std::once_flag> compiled_;
  std::vector<std::optional<Compilation>> codes_;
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

void run_sweeps(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
                unsigned threads, const RunListener& listener) {
  Workshop workshop(matrix, supplier, threads);
  const std::size_t toolkits = matrix.toolkits.size();
  std::deque<SweepRun> runs;
  for (std::span rest = jobs; !rest.empty();) {
    const std::span row = first_row(rest);
    if (matrix.cases[row[0].test_case].sweep) {
      runs.emplace_back(workshop, row, threads);
    }
    rest = rest.subspan(row.size());
  }
  // Each round compiles one sweep and works the lanes of an earlier one, whose compiles have ended.
  const std::size_t lead = 1 + std::size_t{2} * threads / toolkits;
  const std::size_t round_size = toolkits + threads;
  const auto do_task = [&](std::size_t task) {
    const std::size_t round = task / round_size;
    const std::size_t step = task % round_size;
    if (step < toolkits && round < runs.size() && step < runs[round].jobs().size()) {
      runs[round].compile(step);
    } else if (step >= toolkits && round >= lead) {
      SweepRun& run = runs[round - lead];
      if (auto results = run.work(listener)) {
        run.finish(std::move(*results), run.jobs().data() - jobs.data(), listener);
      }
    }
  };
  parallel_for(runs.empty() ? 0 : (runs.size() + lead) * round_size, threads, do_task);
}

}  // namespace kerndiff
