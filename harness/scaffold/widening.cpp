#include "harness/scaffold/widening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "harness/scaffold/input_sets.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_widened_sets = 6;
constexpr std::size_t most_coverage_trials = 600;
constexpr std::size_t most_refusals = 8;
/// The instructions that all trials together may execute. Unlike a time, it is the same on every
/// machine, and so is the manifest.
constexpr std::uint64_t trial_instructions = 20'000'000'000;
constexpr double coverage_trial_seconds = 2;

using Instructions = std::vector<std::uint32_t>;

Instructions common_to(const Instructions& first, const Instructions& second) {
  Instructions both;
  std::ranges::set_intersection(first, second, std::back_inserter(both));
  return both;
}

class Widener {
 public:
  Widener(Prober& prober, const Draft& ordinary) : prober_(prober), ordinary_(ordinary) {}

  Widening run(std::span<const Case* const> others) && {
    Execution plain = prober_.cover(ordinary_.test_case);
    if (!plain.coverage) {
      return {};
    }
    missed_ = std::move(plain.missed_instructions);
    for (const Case* other : others) {
      // An option, such as one against contraction, does not change the code that is tried here.
      if (const Execution execution = prober_.cover(*other); execution.coverage) {
        missed_ = common_to(missed_, execution.missed_instructions);
      }
    }
    explore_around({});
    Widening widening;
    for (std::size_t refusals = 0;
         widening.drafts.size() < most_widened_sets && refusals < most_refusals;) {
      const std::optional<Find> best = take_best();
      if (!best) {
        break;
      }
      if (Draft draft = with_changes(best->changes, prober_, ordinary_); draft.problem.empty()) {
        widening.drafts.push_back(std::move(draft));
        missed_ = common_to(missed_, best->missed);
        // What lies behind one condition may have a second.
        explore_around(best->changes);
      } else {
        ++refusals;
      }
    }
    const std::uint64_t all = plain.coverage->instructions;
    widening.coverage = {all, all - missed_.size()};
    return widening;
  }

 private:
  struct Find {
    Changes changes;
    Instructions missed;
  };

  /// Tries each other argument in turn, so that the limit on trials starves none.
  void explore_around(const Changes& base) {
    const Subject& subject = prober_.subject();
    std::multimap<std::size_t, std::pair<std::size_t, Input>> by_rank;
    for (std::size_t position = 0; position < subject.slots.size() && !missed_.empty();
         ++position) {
      if (subject.overrides.arguments[position].has_input() || base.contains(position)) {
        continue;
      }
      std::size_t rank = 0;
      for (Input& input :
           steering_inputs(subject.slots[position], ordinary_.test_case.buffers[position],
                           subject.survey.thresholds)) {
        by_rank.emplace(rank++, std::pair(position, std::move(input)));
      }
    }
    const double usual_seconds = prober_.seconds();
    prober_.set_seconds(std::min(usual_seconds, coverage_trial_seconds));
    for (const auto& [rank, change] : by_rank) {
      Changes changes = base;
      changes.insert(change);
      if (!endless_.contains(change.first) && !try_out(std::move(changes))) {
        endless_.insert(change.first);
      }
    }
    prober_.set_seconds(usual_seconds);
  }

  /// False if the kernel does not end.
  bool try_out(Changes changes) {
    if (++trials_ > most_coverage_trials || instructions_ > trial_instructions) {
      return true;
    }
    Case test_case = ordinary_.test_case;
    for (const auto& [position, input] : changes) {
      test_case.buffers[position].input = input;
    }
    Execution execution = prober_.cover(test_case);
    instructions_ += execution.instructions;
    if (execution.coverage && gain_of(execution.missed_instructions) > 0) {
      finds_.push_back({std::move(changes), std::move(execution.missed_instructions)});
    }
    return !execution.failure || execution.failure->kind != Failure::Kind::timeout;
  }

  std::size_t gain_of(const Instructions& missed) const {
    return missed_.size() - common_to(missed_, missed).size();
  }

  std::optional<Find> take_best() {
    const auto best =
        std::ranges::max_element(finds_, {}, [&](const Find& one) { return gain_of(one.missed); });
    if (best == finds_.end() || gain_of(best->missed) == 0) {
      return std::nullopt;
    }
    Find taken = std::move(*best);
    finds_.erase(best);
    return taken;
  }

  Prober& prober_;
  const Draft& ordinary_;
  /// What no inputs have reached so far.
  Instructions missed_;
  std::vector<Find> finds_;
  /// The arguments that have kept a loop going.
  std::set<std::size_t> endless_;
  std::size_t trials_ = 0;
  std::uint64_t instructions_ = 0;
};

}  // namespace

Widening widen(Prober& prober, const Draft& ordinary, std::span<const Case* const> others) {
  return Widener(prober, ordinary).run(others);
}

std::string note_on(const Coverage& coverage) {
  return fmt::format("All its inputs together run {} of the kernel's {} instructions, or {}%.",
                     coverage.executed, coverage.instructions, coverage.percent());
}

}  // namespace kerndiff
