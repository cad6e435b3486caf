#include "harness/triage/bisect/bisect.hpp"

#include <cmath>
#include <set>

#include "harness/judge/fault.hpp"
#include "harness/model/identity.hpp"

namespace kerndiff {
namespace {

bool changes_status(ChangeKind kind) {
  return kind == ChangeKind::regressed || kind == ChangeKind::fixed;
}

/// Between a pass and a failure: any pass is like the one, and only the same failure like the
/// other.
Likeness likeness_by_failure(const Verdict& before, const Verdict& after, const Verdict& middle) {
  const auto is_like = [&](const Verdict& end) {
    return is_failure(end.status) ? is_same_across_releases(fault_of(end), fault_of(middle))
                                  : middle.status == Status::pass;
  };
  return is_like(before) ? Likeness::before : is_like(after) ? Likeness::after : Likeness::neither;
}

/// Bits and messages may change many times, so the search is for where the newer end's began.
Likeness likeness_by_detail(ChangeKind kind, const BisectStep& after, const BisectStep& middle) {
  const Verdict& end = after.result.verdict;
  const Verdict& verdict = middle.result.verdict;
  if (is_failure(verdict.status) && !is_failure(end.status)) {
    return Likeness::neither;
  }
  const std::optional<ChangeKind> change = change_between(middle, after);
  // Each kind hides those that come later in the list.
  const bool differs = kind == ChangeKind::warnings_changed ? !has_same_warnings(verdict, end)
                                                            : change && *change <= kind;
  return differs ? Likeness::before : Likeness::after;
}

/// A cost may creep, so the search is for the step that takes it past halfway.
Likeness likeness_by_cost(const CostChange& ends, const BisectStep& middle) {
  const std::optional<double> value = middle.result.measurements.find(ends.measure);
  if (!value) {
    return Likeness::neither;
  }
  return std::abs(*value - ends.from) < std::abs(*value - ends.to) ? Likeness::before
                                                                   : Likeness::after;
}

/// The one that the kind of change is named for.
CostChange leading_cost(const BisectStep& before, const BisectStep& after, ChangeKind kind) {
  const std::vector<CostChange> costs = costs_between(before, after);
  return *std::ranges::find(costs, kind == ChangeKind::costlier, &CostChange::is_costlier);
}

class Bisector {
 public:
  Bisector(std::size_t count, const std::function<Result(std::size_t)>& attempt,
           const BisectSettings& settings)
      : count_(count), attempt_(attempt), settings_(settings) {}

  Bisection run() {
    Bisection found{.turns = search()};
    if (has_flaked_) {
      // The passes from before the flake were tried too seldom to be believed.
      found.turns = search();
    }
    for (const auto& [index, tries] : tries_) {
      found.steps[index] = step_at(index);
    }
    found.has_other_changes = std::ranges::any_of(turns_so_far(), [&](const Turn& seen) {
      return (settings_.measure || !is_about_cost(seen.kind)) &&
             std::ranges::none_of(found.turns, [&](const Turn& turn) {
               return turn.edge.before <= seen.edge.before && seen.edge.after <= turn.edge.after;
             });
    });
    return found;
  }

 private:
  bool needs_another_try(std::span<const Result> tries) {
    if (const std::optional<Measure> measure = settings_.measure) {
      // A count needs no second try, and a time always does.
      return !traits_of(*measure).is_exact && tries[0].measurements.find(*measure) &&
             tries.size() <= std::max(settings_.retries, 1U);
    }
    if (!is_decided(tries[0].verdict.status)) {
      return false;
    }
    const BisectStep step = settle_step(tries);
    has_flaked_ = has_flaked_ || step.is_intermittent();
    return step.tries <= settings_.retries ||
           (has_flaked_ && step.failures < 2 && step.tries < tries_after_a_flake);
  }

  void visit(std::size_t index) {
    std::vector<Result>& tries = tries_[index];
    while (tries.empty() || needs_another_try(tries)) {
      tries.push_back(attempt_(index));
    }
    steps_[index] = settle_step(tries, settings_.measure);
    visited_.insert(index);
  }

  BisectStep step_at(std::size_t index) const {
    BisectStep step = steps_.at(index);
    if (Verdict& verdict = step.result.verdict;
        judges_compiles_ && !step.is_decided() && verdict.verified == Verified::compile) {
      verdict = {.status = Status::pass,
                 .reason = "it compiles, but does not run: " + verdict.reason,
                 .verified = Verified::compile,
                 .diagnostics = verdict.diagnostics};
    }
    return step;
  }

  /// Where the device runs nothing, a compile that succeeds still tells against one that does not.
  bool is_only_about_compiles() const {
    const auto any = [&](const auto& holds) {
      return std::ranges::any_of(
          visited_, [&](std::size_t index) { return holds(steps_.at(index).result.verdict); });
    };
    return !settings_.measure && any(fails_to_compile) &&
           !any([](const Verdict& verdict) { return verdict.verified == Verified::run; });
  }

  /// Whether it is the case or the device that keeps both ends from being tested.
  bool is_hopeless() const {
    const Verdict& first = steps_.at(0).result.verdict;
    const Verdict& last = steps_.at(count_ - 1).result.verdict;
    return !steps_.at(0).is_decided() && first.verified && first.reason == last.reason;
  }

  std::vector<std::size_t> testable() const {
    std::vector<std::size_t> indices;
    std::ranges::copy_if(visited_, std::back_inserter(indices),
                         [&](std::size_t index) { return step_at(index).is_decided(); });
    return indices;
  }

  void add_turn(std::vector<Turn>& turns, Edge edge) const {
    const BisectStep before = step_at(edge.before);
    const BisectStep after = step_at(edge.after);
    if (const std::optional<ChangeKind> kind = change_between(before, after)) {
      turns.push_back({edge, *kind});
      if (is_about_cost(*kind)) {
        turns.back().measure = leading_cost(before, after, *kind).measure;
      }
    }
  }

  /// Between neighbours among the candidates that have been tested.
  std::vector<Turn> turns_so_far() const {
    const std::vector<std::size_t> indices = testable();
    std::vector<Turn> turns;
    for (std::size_t position = 1; position < indices.size(); ++position) {
      add_turn(turns, {indices[position - 1], indices[position]});
    }
    return turns;
  }

  /// The changes that end a scan. Drift or a new warning between like ends does not, since a
  /// failure may yet hide there.
  std::vector<Turn> leads() const {
    std::vector<Turn> turns = turns_so_far();
    std::erase_if(turns, [](const Turn& turn) { return !changes_status(turn.kind); });
    if (const std::vector<std::size_t> indices = testable(); turns.empty() && indices.size() > 1) {
      add_turn(turns, {indices.front(), indices.back()});
    }
    // Unless it was asked about, a cost is the answer only when nothing else changes.
    if (!settings_.measure) {
      std::erase_if(turns, [](const Turn& turn) { return is_about_cost(turn.kind); });
    }
    return turns;
  }

  Edge narrow(const Turn& lead) {
    const BisectStep before = step_at(lead.edge.before);
    const BisectStep after = step_at(lead.edge.after);
    return narrow_edge(lead.edge, [&](std::size_t index) {
      visit(index);
      const BisectStep middle = step_at(index);
      if (!middle.is_decided()) {
        return Likeness::neither;
      }
      if (lead.measure) {
        return likeness_by_cost(leading_cost(before, after, lead.kind), middle);
      }
      return changes_status(lead.kind)
                 ? likeness_by_failure(before.result.verdict, after.result.verdict,
                                       middle.result.verdict)
                 : likeness_by_detail(lead.kind, after, middle);
    });
  }

  std::vector<Turn> search() {
    visited_.clear();
    visit(0);
    std::vector<std::size_t> order = scan_order({0, count_ - 1});
    order.insert(order.begin(), count_ - 1);
    for (const std::size_t index : order) {
      visit(index);
      judges_compiles_ = is_only_about_compiles();
      if (settings_.all) {
        continue;
      }
      if (const std::vector<Turn> found = leads(); !found.empty() || is_hopeless()) {
        std::vector<Turn> turns;
        for (const Turn& lead : found) {
          const Edge edge = narrow(lead);
          if (lead.measure) {
            turns.push_back({edge, lead.kind, lead.measure});  // One step of it may be small.
          } else {
            add_turn(turns, edge);
          }
        }
        return turns;
      }
    }
    return turns_so_far();
  }

  std::size_t count_;
  const std::function<Result(std::size_t)>& attempt_;
  BisectSettings settings_;
  std::map<std::size_t, std::vector<Result>> tries_;
  std::map<std::size_t, BisectStep> steps_;
  /// In the current search.
  std::set<std::size_t> visited_;
  bool has_flaked_ = false;
  bool judges_compiles_ = false;
};

}  // namespace

bool Bisection::is_decided() const {
  return std::ranges::count_if(steps, [](const auto& one) { return one.second.is_decided(); }) >
             1 &&
         !undecided_edge();
}

std::optional<Edge> Bisection::undecided_edge() const {
  std::optional<std::size_t> previous;
  for (const auto& [index, step] : steps) {
    const Verdict& verdict = step.result.verdict;
    if (!turns.empty() || verdict.status == Status::skip ||
        (!step.is_decided() && !verdict.verified)) {
      continue;
    }
    if (previous && steps.at(*previous).is_decided() != step.is_decided()) {
      return Edge{*previous, index};
    }
    previous = index;
  }
  return std::nullopt;
}

Bisection bisect(std::size_t count, const std::function<Result(std::size_t)>& attempt,
                 const BisectSettings& settings) {
  return Bisector(count, attempt, settings).run();
}

}  // namespace kerndiff
