#include "harness/triage/reduce/reduction.hpp"

#include <chrono>
#include <mutex>

#include "harness/case/manifest.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/fault.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/reduce/cvise.hpp"
#include "harness/triage/reduce/essence.hpp"
#include "harness/triage/reduce/headers.hpp"
#include "harness/triage/reduce/manifest_steps.hpp"
#include "harness/triage/reduce/start.hpp"
#include "harness/triage/reduce/step_removal.hpp"

namespace kerndiff {
namespace {

using Clock = std::chrono::steady_clock;

/// The last pass only lays the text out, so it may run after the budget is spent.
constexpr double seconds_for_layout = 60;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The same for two cases that differ only in their layout.
std::string key_of(const Case& test_case) {
  std::string text = manifest_text(test_case);
  for (const Source& source : test_case.program.sources) {
    text += '\0' + (source.language == Language::cuda ? essence_of(source.text) : source.text);
  }
  return digest(text);
}

class Reducer {
 public:
  Reducer(Executor& executor, ReductionStart start, const Alternatives& alternatives,
          const ReductionOptions& options, Path scratch, Clock::time_point began)
      : executor_(executor),
        start_(std::move(start)),
        options_(options),
        scratch_(std::move(scratch)),
        began_(began),
        test_(executor, start_.suspect, start_.control, alternatives.emulator, start_.keeps_values,
              start_.cost),
        best_(start_.suspect.test_case),
        results_{{key_of(best_), CandidateResult::accepted}},
        reduction_{.control = start_.control_name, .notes = start_.notes} {}

  Reduction run() {
    save();
    if (start_.may_edit && !has_short_form(best_)) {
      step([&](const Case& test_case, const Offer& offer) {
        drop_steps(test_case, offer, [&](const Case& head) {
          return executor_.execute(head, start_.suspect.setting);
        });
      });
    }
    step(shrink_options);
    while (start_.may_edit && !is_out_of_time() && run_round()) {
    }
    reduction_.is_out_of_time = is_out_of_time();
    if (start_.may_edit) {
      edit_sources(Passes::layout);
    }
    return std::move(reduction_);
  }

 private:
  bool is_out_of_time() const { return seconds_since(began_) >= options_.budget_seconds; }

  /// Whether another round may gain more. Small launches and few lines make all later candidates
  /// cheaper, so the finer passes wait for those.
  bool run_round() {
    step(shrink_launch);
    while (step(shrink_ir)) {
    }
    while (edit_sources(Passes::lines)) {
    }
    bool has_gained = step(drop_arguments);
    has_gained |= step(shrink_options);
    has_gained |= step(shrink_launch);
    has_gained |= step(shrink_lengths);
    has_gained |= step(simplify_inputs);
    has_gained |= edit_sources(Passes::syntax);
    edit_sources(Passes::lines);
    has_gained |= edit_sources(Passes::tokens);
    return has_gained;
  }

  bool keeps(const Case& candidate, const std::function<bool()>& is_wanted) {
    const std::string key = key_of(candidate);
    std::unique_lock lock(mutex_);
    if (const auto known = results_.find(key); known != results_.end()) {
      return known->second == CandidateResult::accepted;
    }
    lock.unlock();
    const Clock::time_point start = Clock::now();
    const CandidateResult result = test_.judge(candidate, is_wanted);
    lock.lock();
    ++reduction_.candidates[result].count;
    reduction_.candidates[result].seconds += seconds_since(start);
    if (result != CandidateResult::abandoned) {
      results_[key] = result;
    }
    return result == CandidateResult::accepted;
  }

  void save() {
    Case stored = best_;
    stored.timeout_seconds = start_.stored_timeout_seconds;
    write_case_files(stored);
  }

  void adopt(const Case& candidate) {
    const Case before = std::exchange(best_, candidate);
    save();
    const std::map<Path, Buffer> arrays = array_files(best_);
    for (const auto& [path, contents] : array_files(before)) {
      if (!arrays.contains(path)) {
        std::filesystem::remove(path);
      }
    }
    for (const Source& source : before.program.sources) {
      if (std::ranges::count(best_.program.sources, source.path, &Source::path) == 0) {
        std::filesystem::remove(source.path);
      }
    }
  }

  bool step(const std::function<void(Case, const Offer&)>& shrink) {
    bool has_gained = false;
    shrink(best_, [&](const Case& candidate) {
      if (is_out_of_time() || !keeps(candidate, [] { return true; })) {
        return false;
      }
      adopt(candidate);
      return has_gained = true;
    });
    return has_gained;
  }

  /// Whether any of them got shorter.
  bool edit_sources(Passes passes) {
    bool has_gained = false;
    const std::vector<Source> sources = best_.program.sources;
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const bool is_cuda = sources[source].language == Language::cuda;
      if (is_cuda || passes == Passes::lines) {
        has_gained |= edit_source(source, is_cuda ? passes : Passes::plain_lines);
      }
    }
    return has_gained;
  }

  bool edit_source(std::size_t source, Passes passes) {
    const Case base = best_;
    const std::size_t size_before = essence_of(best_.program.sources[source].text).size();
    const double seconds = passes == Passes::layout
                               ? seconds_for_layout
                               : options_.budget_seconds - seconds_since(began_);
    const std::string task = fmt::format("{} {} {}", name_of(passes), source, key_of(base));
    if (seconds <= 0 || !tasks_done_.insert(task).second) {
      return false;
    }
    std::size_t size = size_before;
    const TextTest test = [&](const std::string& text, const std::function<bool()>& is_wanted) {
      const std::string essence = essence_of(text);
      Case candidate = base;
      candidate.program.sources[source].text = text;
      if ((start_.needs_balance && !is_balanced(essence)) || !keeps(candidate, is_wanted)) {
        return false;
      }
      // C-Vise may go on from a longer text, in the hope of a shorter one.
      const std::lock_guard lock(mutex_);
      if (essence.size() <= size) {
        size = essence.size();
        adopt(candidate);
      }
      return true;
    };
    const std::string failure = run_cvise(
        {best_.program.sources[source].text, passes, options_.threads, seconds, scratch_, test});
    if (!failure.empty() && std::ranges::count(reduction_.notes, failure) == 0) {
      reduction_.notes.push_back(failure);
    }
    if (size < size_before) {
      options_.tell(fmt::format("{:.0f} s: {} after C-Vise's passes on {}", seconds_since(began_),
                                counted(size, "character"),
                                replaced(std::string(name_of(passes)), "_", " ")));
    }
    return size < size_before;
  }

  Executor& executor_;
  ReductionStart start_;
  const ReductionOptions& options_;
  Path scratch_;
  Clock::time_point began_;
  InterestingnessTest test_;
  std::set<std::string> tasks_done_;

  /// Guards the rest while C-Vise runs.
  std::mutex mutex_;
  Case best_;
  std::map<std::string, CandidateResult> results_;
  Reduction reduction_;
};

}  // namespace

std::size_t count_lines(const Case& test_case) {
  std::size_t lines = 0;
  for (const Source& source : test_case.program.sources) {
    lines += std::ranges::count_if(split(source.text, '\n'),
                                   [](std::string_view line) { return !trim(line).empty(); });
  }
  return lines;
}

Reduction reduce_case(const Suspect& suspect, const Alternatives& alternatives,
                      const ReductionOptions& options) {
  const Clock::time_point began = Clock::now();
  // Thousands of host builds would only clutter the user's cache.
  const ScratchFolder scratch(cache_folder() / "host");
  Executor executor({.threads = options.threads, .host_cache = scratch.path()});
  ReductionStart start =
      prepare_start(executor, suspect, alternatives, options.manifest, options.measure);
  options.tell(
      start.cost ? fmt::format("costlier on {}: {}", suspect.setting.label(), describe(*start.cost))
                 : fmt::format("{} on {}: {}", name_of(suspect.verdict.status),
                               suspect.setting.label(), suspect.verdict.reason));
  options.tell(start.control ? "the control is " + start.control_name : "there is no control");
  const Fault fault = fault_of(start.suspect.verdict);
  const std::optional<Setting> control = start.control;
  Reduction reduction =
      Reducer(executor, std::move(start), alternatives, options, scratch.path(), began).run();

  const Case reduced = read_case(options.manifest);
  // The manifest now has the options and the time limit itself.
  Setting plain = suspect.setting;
  plain.option_set = {};
  plain.limits.seconds = default_timeout_seconds;
  executor.reset();
  reduction.reduced = {reduced, plain, executor.judge(reduced, plain)};
  if (options.measure) {
    const std::optional<CostChange> cost =
        compare_cost(executor, reduced, *options.measure, *control, plain);
    if (!cost || cost->from == cost->to || !cost->is_costlier()) {
      throw Error("{} had the rise in {}, but has it no longer", options.manifest.string(),
                  name_of(*options.measure));
    }
    reduction.cheaper = {*control, *cost};
  } else if (const Verdict& verdict = reduction.reduced.verdict;
             !is_kept_after_edit(fault, fault_of(verdict))) {
    throw Error("{} had the failure, but now gives {}{}{}; the failure may come and go",
                options.manifest.string(), name_of(verdict.status),
                verdict.reason.empty() ? "" : ": ", verdict.reason);
  }
  return reduction;
}

}  // namespace kerndiff
