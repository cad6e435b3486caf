#include "harness/execute/rounding_excuse.hpp"

#include <fmt/format.h>
#include <bit>

#include "harness/jit/perturbation.hpp"
#include "harness/judge/deviation.hpp"
#include "harness/judge/second_opinion.hpp"

namespace kerndiff {
namespace {

/// Several products' errors add up otherwise in each sample than they do when fused.
constexpr double contraction_margin = 2;

enum class Explanation { whole, lacking, unmeasured };

using Perturb = std::function<std::string(const std::string&, unsigned)>;

/// Most elements are explained by the first few copies. One whose errors mostly cancel needs many,
/// and the more elements there are, the rarer such a one can be. A bug that spoils most is plain
/// soon.
bool is_worth_another(unsigned samples, std::size_t at_first, std::size_t left) {
  const bool is_systematic = samples >= 32 && left >= 16 && left > at_first / 4;
  return !is_systematic && samples < 48 + 16 * static_cast<unsigned>(std::bit_width(at_first));
}

Explanation explain(Deviations deviations, const Execute& execute, Build build,
                    const Perturb& perturb) {
  const std::size_t at_first = deviations.unexplained();
  for (unsigned sample = 0;
       deviations.unexplained() > 0 && is_worth_another(sample, at_first, deviations.unexplained());
       ++sample) {
    const Execution moved =
        execute({build, [&](const std::string& ptx) { return perturb(ptx, sample); }}, {}).value();
    if (!moved.failure) {
      deviations.observe(moved);
    } else if (moved.failure->kind != Failure::Kind::reported ||
               moved.failure->stage != Stage::execute) {
      return Explanation::unmeasured;
    }
  }
  return deviations.unexplained() == 0 ? Explanation::whole : Explanation::lacking;
}

bool is_right(const Trial& trial, const std::optional<Execution>& execution) {
  return execution && judge_execution(trial, *execution).status == Status::pass;
}

Execution as_execution(const Expectation& expectation) {
  Execution execution{.printout = expectation.printed.value_or(ExpectedPrintout{}).printout};
  for (const ExpectedBuffer& buffer : expectation.buffers) {
    execution.buffers.push_back(buffer.values);
  }
  return execution;
}

Verdict with_explanation(Verdict verdict, Explanation explanation, Excuse excuse) {
  const bool is_contraction = excuse == Excuse::contraction;
  const char* strict_build = is_contraction ? "with --fmad=false" : "without fast math";
  if (explanation == Explanation::whole) {
    return excused(std::move(verdict), excuse);
  }
  if (explanation == Explanation::unmeasured) {
    verdict.status = Status::inconclusive;
    verdict.reason = fmt::format("it is right {}, but what that may change cannot be measured: {}",
                                 strict_build, verdict.reason);
  } else {
    verdict.reason +=
        fmt::format("; it is right {}, but {} cannot explain the difference", strict_build,
                    is_contraction ? "contraction" : "the documented error");
  }
  return verdict;
}

}  // namespace

FastMath fast_math_of(const Case& test_case) {
  std::vector<std::string> options = test_case.program.options;
  options.insert(options.end(), test_case.program.link_options.begin(),
                 test_case.program.link_options.end());
  return fast_math_in(options);
}

Verdict RoundingInquiry::reconsider(Verdict failure) {
  const Case& test_case = trial.test_case;
  const FastMath fast = fast_math_of(test_case);
  // A tolerance beside the manifest's own fast-math options was chosen with those in mind.
  if (!may_be_rounding(trial, failure, context.adds_fast_math)) {
    return failure;
  }
  uncontracted = execute({Build::uncontracted}, {});
  const Expectation* unfused =
      uncontracted || fast.any() ? context.uncontracted_reference() : nullptr;
  if (unfused == nullptr || (uncontracted && uncontracted->failure)) {
    return failure;
  }
  const Trial strict{test_case, trial.inputs, *unfused};
  const Excuse excuse = is_right(strict, uncontracted) ? Excuse::contraction : Excuse::fast_math;
  if (excuse == Excuse::fast_math && !is_right(strict, execute({Build::precise}, {}))) {
    return failure;
  }
  if (failure.printed && failure.printed->is_wrong && !is_kept_whole(execution.printout)) {
    return with_explanation(std::move(failure), Explanation::unmeasured, excuse);
  }
  Explanation explanation = Explanation::whole;
  if (excuse == Excuse::fast_math) {
    explanation =
        explain({strict, uncontracted ? *uncontracted : execution, as_execution(*unfused), 1},
                execute, uncontracted ? Build::uncontracted : Build::own,
                [&](const std::string& ptx, unsigned sample) {
                  return with_approximations_perturbed(ptx, fast, sample);
                });
  }
  if (uncontracted && explanation == Explanation::whole) {
    std::optional<ProductPerturber> perturber;
    explanation = explain({trial, *uncontracted, execution, contraction_margin}, execute,
                          Build::uncontracted, [&](const std::string& ptx, unsigned sample) {
                            return (perturber ? *perturber : perturber.emplace(ptx)).sample(sample);
                          });
  }
  return with_explanation(std::move(failure), explanation, excuse);
}

}  // namespace kerndiff
