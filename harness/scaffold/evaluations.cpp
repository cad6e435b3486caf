#include "harness/scaffold/evaluations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/jit/fast_math.hpp"
#include "harness/scaffold/math_bounds.hpp"
#include "harness/support/text.hpp"
#include "reference/host/build.hpp"
#include "reference/host/instrumented.hpp"
#include "reference/host/observe.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t seeds = 3;

class HostEvaluator {
 public:
  HostEvaluator(const Case& test_case, const HostSettings& settings, const Path& library,
                Evaluations& found)
      : case_(test_case),
        settings_(settings),
        found_(found),
        job_(job_of(test_case, make_inputs(test_case), settings.symbols, library)),
        plain_(run(job_, {.lists_math = true})) {}

  void vary_contraction() {
    const HostBuild fused = build_for_host(case_, settings_, FloatFolding::fused);
    if (!fused.failure.empty()) {
      found_.gaps.push_back("The host could not try contraction: " + fused.failure + '.');
      found_.needs_emulator = true;
      return;
    }
    HostJob job = job_;
    job.library = fused.library;
    add(Freedom::contraction, "With contraction", run(job, {}));
  }

  void vary_math() {
    const auto [bounds, unbounded] =
        documented_bounds(plain_.math, fast_math_in(case_.program.options).uses_intrinsics);
    if (!unbounded.empty()) {
      found_.gaps.push_back(
          fmt::format("CUDA documents no bound for {} at these operands.", join(unbounded, ", ")));
      found_.needs_emulator = true;
      found_.is_open = true;
    }
    found_.has_fast_intrinsics = std::ranges::any_of(
        bounds, [](const MathBound& bound) { return bound.function.starts_with("__"); });
    std::vector<std::string> descriptions;
    for (const MathBound& bound : bounds) {
      descriptions.push_back(describe(bound));
    }
    found_.math = join(descriptions, ", ");
    for (std::uint64_t turn = 0; !bounds.empty() && turn < 2 + seeds; ++turn) {
      const MathBias bias = turn == 0 ? MathBias::up : turn == 1 ? MathBias::down : MathBias::mixed;
      if (!add(Freedom::math, "With math functions at their bounds",
               run(job_, {.bias = bias, .seed = turn, .bounds = bounds}))) {
        return;
      }
    }
  }

  void vary_order() {
    for (std::uint64_t turn = 0; turn < 1 + seeds; ++turn) {
      const ThreadOrder order = turn == 0 ? ThreadOrder::backward : ThreadOrder::scattered;
      if (!add(Freedom::order, "With its threads in another order",
               run(job_, {.order = order, .seed = turn}))) {
        return;
      }
    }
  }

  void follow_sums() {
    const auto with_terms_off_by = [&](std::uint64_t ulp) {
      HostJob job = job_;
      for (std::size_t position = 0; position < job.treatments.size(); ++position) {
        if (const ScriptBuffer& buffer = job.script.buffers[position];
            !buffer.by_value && is_float(buffer.contents.type)) {
          job.treatments[position].ulp_of_terms = ulp;
        }
      }
      return run(job, {}).sums;
    };
    const std::vector<SumBounds> exact = with_terms_off_by(0);
    const std::vector<SumBounds> inexact = with_terms_off_by(1);
    for (std::size_t position = 0; position < std::min(exact.size(), inexact.size()); ++position) {
      // A bound that could hide a whole term is worse than a measured one.
      found_.sums.push_back(inexact[position].coarse_sums > 0
                                ? SumAllowance{}
                                : SumAllowance{exact[position].allowed, inexact[position].allowed});
    }
  }

 private:
  HostResult run(HostJob job, Freedoms freedoms) const {
    job.freedoms = std::move(freedoms);
    return run_once(job, settings_.limits);
  }

  bool add(Freedom freedom, std::string_view circumstance, HostResult result) {
    if (!result.completed() || !plain_.completed()) {
      found_.gaps.push_back(
          fmt::format("{} it does not run to its end, so it may not on a GPU: {}.", circumstance,
                      result.problem ? result.problem->detail : result.fault_message));
      found_.is_open = true;
      return false;
    }
    found_.all.push_back({freedom, plain_.buffers, std::move(result.buffers)});
    return true;
  }

  const Case& case_;
  const HostSettings& settings_;
  Evaluations& found_;
  HostJob job_;
  HostResult plain_;
};

}  // namespace

bool forbids_contraction(const Case& test_case) {
  return !switch_in(test_case.program.options, "fmad|fma").value_or(true);
}

bool loosens_floats(const Case& test_case) {
  return fast_math_in(test_case.program.options).any();
}

void evaluate_on_host(const Case& test_case, const HostSettings& settings, const Path& library,
                      Evaluations& found) {
  HostEvaluator evaluator(test_case, settings, library, found);
  if (!forbids_contraction(test_case)) {
    evaluator.vary_contraction();
  }
  evaluator.vary_math();
  evaluator.vary_order();
  evaluator.follow_sums();
  const FastMath fast = fast_math_in(test_case.program.options);
  found.needs_emulator |=
      fast.uses_intrinsics || fast.approximates_division || fast.approximates_square_root;
}

void evaluate_on_emulator(const std::function<Execution(const Emulation&)>& run,
                          Reordering reordering, Evaluations& found) {
  const Execution plain = run({});
  const auto add = [&](Freedom freedom, Execution varied) {
    if (const auto& failure = plain.failure ? plain.failure : varied.failure) {
      found.gaps.push_back(
          fmt::format("One legal evaluation does not run to its end: {}.", failure->message));
      found.is_open = true;
    } else {
      found.all.push_back({freedom, plain.buffers, std::move(varied.buffers)});
    }
  };
  if (plain.fusable) {
    add(Freedom::contraction, run({.fused = true}));
  }
  if (plain.approximated) {
    add(Freedom::approximation, run({Emulation::Bias::low}));
    add(Freedom::approximation, run({Emulation::Bias::high}));
  }
  if (reordering != Reordering::none) {
    add(Freedom::order, run({.reverses_blocks = true}));
  }
  if (reordering == Reordering::threads) {
    add(Freedom::order, run({.order = Emulation::Order::upward}));
    add(Freedom::order, run({.order = Emulation::Order::downward}));
  }
}

}  // namespace kerndiff
