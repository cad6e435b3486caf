#include "harness/run/sweep_runner.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "harness/run/pipeline.hpp"
#include "harness/run/sweep_results.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"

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
  const std::optional<Compilation>& code(std::size_t job) const { return codes_[job]; }

  void compile(std::size_t job) {
    std::call_once(compiled_[job], [&] {
      if (jobs_[job].skip_reason.empty()) {
        codes_[job] = workshop_.supplier.compile(jobs_[job], Build::own).value();
      }
    });
  }

  /// Takes chunks until none is left. The last lane to end gets the results of each job.
  std::optional<std::vector<std::vector<Result>>> work(const SweepListener& listener) {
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

  void release() {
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

  void take_chunks(const SweepListener& listener) {
    std::unique_lock lock(mutex_);
    if (!plan_) {
      plan_.emplace(workshop_.matrix, jobs_, codes_, workshop_.pools);
      figures_.emplace(*plan_);
      start_ = Clock::now();
    }
    lock.unlock();
    std::optional<SweepLane> lane;
    const std::uint64_t chunks = plan_->programs.empty() ? 0 : plan_->chunk_count();
    for (std::uint64_t turn = next_turn_++; turn < chunks && !is_broken_; turn = next_turn_++) {
      if (!lane) {
        lane.emplace(*plan_, workshop_.pools, workshop_.memory());
      }
      if (!lane->take(plan_->chunk_at_turn(turn))) {
        next_turn_ = chunks;
      }
      const std::chrono::duration<double> elapsed = Clock::now() - start_;
      listener.advanced({workshop_.matrix.cases[jobs_[0].test_case].name,
                         static_cast<double>(++chunks_done_) / static_cast<double>(chunks),
                         elapsed.count()});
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
  std::string problem_;
  Clock::time_point start_;
};

void attach_code(Result& result, const std::optional<Compilation>& code,
                 const OutputFolder& folder) {
  if (code) {
    add_diagnostics(result.verdict, *code);
    if (needs_a_look(result.verdict.status)) {
      result.artifacts = folder.keep_artifacts(result.key, *code);
    }
  }
}

}  // namespace

void run_sweeps(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
                unsigned threads, const OutputFolder& folder, const SweepListener& listener) {
  Workshop workshop(matrix, supplier, threads);
  const std::size_t toolkits = matrix.toolkits.size();
  std::deque<SweepRun> runs;
  for (std::size_t first = 0; first < jobs.size(); first += toolkits) {
    if (matrix.cases[jobs[first].test_case].sweep) {
      runs.emplace_back(workshop, jobs.subspan(first, toolkits), threads);
    }
  }
  const auto finish = [&](SweepRun& run, std::vector<std::vector<Result>> results) {
    for (std::size_t job = 0; job < results.size(); ++job) {
      for (Result& result : results[job]) {
        attach_code(result, run.code(job), folder);
      }
      listener.finished(&run.jobs()[job] - jobs.data(), std::move(results[job]));
    }
    run.release();
  };
  // Each round compiles one sweep and works the lanes of an earlier one, whose compiles have ended.
  const std::size_t lead = 1 + std::size_t{2} * threads / toolkits;
  const std::size_t round_size = toolkits + threads;
  parallel_for(runs.empty() ? 0 : (runs.size() + lead) * round_size, threads,
               [&](std::size_t task) {
                 const std::size_t round = task / round_size;
                 if (task % round_size < toolkits && round < runs.size()) {
                   runs[round].compile(task % round_size);
                 } else if (task % round_size >= toolkits && round >= lead) {
                   if (auto results = runs[round - lead].work(listener)) {
                     finish(runs[round - lead], std::move(*results));
                   }
                 }
               });
}

}  // namespace kerndiff
