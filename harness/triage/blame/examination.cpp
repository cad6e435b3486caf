#include "harness/triage/blame/examination.hpp"

#include <fmt/core.h>

#include "harness/case/inputs.hpp"
#include "harness/case/source.hpp"
#include "harness/judge/printing.hpp"
#include "harness/judge/second_opinion.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/ptx/statements.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "reference/host/compilers.hpp"
#include "reference/host/host.hpp"
#include "reference/host/instrumented.hpp"

namespace kerndiff {
namespace {

using enum Check::Finding;

/// An unoptimised, instrumented build gets this many times the plain one's limit.
constexpr double instrumented_slowdown = 5;

bool has_one_thread(const Launch& launch) {
  return launch.grid == Launch{}.grid && launch.block == Launch{}.block;
}

bool is_bad_access(const std::optional<ErrorClass>& fault) {
  return fault == ErrorClass::illegal_address || fault == ErrorClass::misaligned_address;
}

HostResult result_of(const Expectation& expectation) {
  HostResult result{.fault = expectation.fault,
                    .printed = expectation.printed.value_or(ExpectedPrintout{})};
  for (const ExpectedBuffer& buffer : expectation.buffers) {
    result.buffers.push_back(buffer.values);
  }
  return result;
}

class Examination {
 public:
  Examination(Executor& executor, const Case& test_case, const Setting& setting,
              const Driver& emulator, Thoroughness thoroughness)
      : executor_(executor),
        case_(with_options(test_case, setting.option_set)),
        setting_(setting),
        emulated_(setting.emulated(emulator)),
        is_full_(thoroughness == Thoroughness::full),
        settings_(executor.host_settings(test_case, setting).value()),
        inputs_(make_inputs(test_case)) {}

  Check run_on_the_host() {
    host_ = executor_.on_host(case_, setting_);
    bound_stated_sums();
    const std::string name = "host build";
    if (is_bad_access(host_.fault)) {
      return {name, objects, host_.fault_message};
    }
    if (!host_.problem) {
      return {name, clear,
              host_.fault ? fmt::format("ends with {}", name_of(*host_.fault)) : "runs to its end"};
    }
    return {.name = name,
            .finding = host_.has_problem(ReferenceProblem::Kind::invalid_case) ? objects : not_done,
            .detail = host_.problem->detail,
            .has_timed_out = host_.has_problem(ReferenceProblem::Kind::timeout)};
  }

  Check watch_for_hazards() {
    const std::string name = "emulator's hazards";
    if (host_.has_problem(ReferenceProblem::Kind::timeout)) {
      return {name, not_done, "the kernel may never end"};
    }
    // Without shared memory or a barrier only buffers can race, which the host build checks too.
    const std::string ptx = executor_.compile(case_, emulated_).ptx;
    if (!is_full_ && !ptx::has_instruction(ptx, {"bar|barrier|mbarrier|membar"}) &&
        std::ranges::none_of(case_.program.sources, [](const Source& source) {
          return source.text.find("shared") != std::string::npos;
        })) {
      return {name, clear, "no shared memory and no barrier"};
    }
    const std::optional<Execution> debug = executor_.execute(case_, emulated_, Build::debug);
    if (!debug) {
      return {name, not_done, "there is no unoptimised build"};
    }
    if (!debug->hazard.empty() && lacks_barriers(*debug, host_)) {
      return {name, not_done, "the unoptimised build lacks barriers that the host build has"};
    }
    if (!debug->hazard.empty() && lacks_writes_of_host()) {
      return {name, not_done, "the unoptimised build may lack writes that the host build has"};
    }
    if (const std::string& seen = debug->hazard.empty() ? debug->unspecified : debug->hazard;
        !seen.empty()) {
      return {name, objects, replaced(seen, (case_.source().path.parent_path() / "").string(), "")};
    }
    if (debug->failure && debug->failure->error_class != host_.fault) {
      return {name, not_done, "the unoptimised build stops: " + debug->failure->message};
    }
    return {name, clear, "no race, read of unwritten shared memory, or divergent barrier"};
  }

  bool lacks_writes_of_host() {
    const Compilation code = executor_.compile(case_, emulated_, Build::debug);
    return !host_.problem &&
           lacks_writes({case_, inputs_, host_},
                        executor_.execute(case_, emulated_, code, inputs_,
                                          {.finds_hazards = true, .zeroes_shared = true}));
  }

  Check sanitize_addresses() {
    const InstrumentedRun ran = run(Instrument::address, {});
    if (ran.objection.empty() && ran.obstacle.empty()) {
      unoptimised_ = ran.result;
    }
    return finding("ASan and UBSan", ran, "no bad access and no undefined behaviour");
  }

  Check sanitize_memory() {
    const std::string name = "MSan and UBSan";
    const std::optional<Path> clang = newest_clang();
    if (!clang) {
      return {name, not_done, "there is no clang++, so uninitialised values may go unnoticed"};
    }
    const InstrumentedRun ran = run(Instrument::memory, *clang);
    if (ran.objection.empty() && ran.obstacle.empty()) {
      by_clang_ = ran.result;
    }
    return finding(name, ran, "no uninitialised value and no undefined behaviour");
  }

  Check seek_races() {
    const std::string name = "races on buffers";
    if (std::ranges::all_of(case_.steps, has_one_thread, &Step::launch)) {
      return {name, clear, "there is only one thread"};
    }
    InstrumentedRun ran = run(Instrument::accesses, {});
    if (ran.objection.empty() && ran.obstacle.empty() && !host_.problem) {
      const std::string other = difference(host_, ran.result);
      // This build is unoptimised too, so the order may not be what makes the difference.
      if (unoptimised_ && ran.result.buffers == unoptimised_->buffers &&
          other == difference(host_, *unoptimised_)) {
        unoptimised_difference_ = other;
      } else if (!other.empty()) {
        ran.objection = "with the threads in the opposite order, " + other;
      }
    }
    return finding(name, ran, "none, and the order of threads does not matter");
  }

  Check ask_other_compiler() {
    const std::string name = "g++ against clang";
    if (host_.problem) {
      return {name, not_done, "the host build has no result"};
    }
    if (!unoptimised_difference_.empty()) {
      return {name, objects,
              "the host compiler disagrees with itself: unoptimised, " + unoptimised_difference_,
              Culprit::reference};
    }
    const bool uses_clang = is_clang(usual_compiler());
    HostResult second = by_clang_.value_or(HostResult{});
    if (uses_clang || !by_clang_) {
      HostSettings settings = settings_;
      settings.compiler = (uses_clang ? find_program("g++") : newest_clang()).value_or("");
      if (settings.compiler.empty()) {
        return {name, not_done, uses_clang ? "there is no g++" : "there is no clang++"};
      }
      const Expectation expectation = run_on_host(case_, inputs_, settings);
      if (expectation.problem) {
        return {name, not_done, expectation.problem->detail};
      }
      second = result_of(expectation);
    }
    const std::string other = difference(host_, second);
    if (other.empty()) {
      return {name, clear, "they agree"};
    }
    return {name, objects,
            fmt::format("g++ and clang disagree: with {}, {}", uses_clang ? "g++" : "clang", other),
            Culprit::reference};
  }

  Check compare_stated_values() {
    const std::string name = "stated values";
    if (needs_host_build(case_) && !case_.prints) {
      return {name, clear,
              case_.reference_toolkit.empty() ? "there are none: the host build is the reference"
                                              : "there are none"};
    }
    if (host_.problem) {
      return {name, not_done, "the host build has no result"};
    }
    Expectation stated = needs_host_build(case_) ? host_ : make_expectation(case_, inputs_, {});
    for (std::size_t position = 0; position < std::min(stated.buffers.size(), host_.buffers.size());
         ++position) {
      if (!case_.reference_toolkit.empty() && !case_.buffers[position].states_result()) {
        stated.buffers[position] = host_.buffers[position];
      }
    }
    if (case_.prints) {
      stated.printed = stated_printout(*case_.prints);
    }
    const std::string other = stated.problem
                                  ? "there is no result: " + stated.problem->with_advice()
                                  : difference(stated, result_of(host_));
    if (other.empty()) {
      return {name, clear, "the host build gives them too"};
    }
    return {name, objects, "the manifest and the host build disagree: on the host, " + other,
            Culprit::reference};
  }

 private:
  /// Two host runs may each be as far from a stated sum as its terms allow.
  void bound_stated_sums() {
    const auto has_terms = [](const BufferSpec& argument) { return argument.rule.states_terms(); };
    if (host_.buffers.empty() || std::ranges::none_of(case_.buffers, has_terms)) {
      return;
    }
    const Expectation stated = make_expectation(case_, inputs_, {});
    for (std::size_t position = 0; position < stated.buffers.size(); ++position) {
      for (const double allowed : stated.buffers[position].allowed) {
        host_.buffers[position].allowed.push_back(2 * allowed);
      }
    }
  }

  /// A host build that is erratic is just what the sanitizers can explain.
  bool is_runnable() const {
    return !host_.problem || host_.has_problem(ReferenceProblem::Kind::invalid_case) ||
           host_.has_problem(ReferenceProblem::Kind::erratic);
  }

  InstrumentedRun run(Instrument instrument, const Path& compiler) const {
    if (!is_runnable()) {
      return {.obstacle = "the host cannot run the kernel"};
    }
    HostSettings settings = settings_;
    settings.compiler = compiler;
    settings.limits.seconds *= instrumented_slowdown;
    return run_instrumented(case_, inputs_, settings, instrument, is_full_);
  }

  static Check finding(const std::string& name, const InstrumentedRun& ran, const char* all_well) {
    if (!ran.objection.empty()) {
      return {name, objects, ran.objection};
    }
    return ran.obstacle.empty() ? Check{name, clear, all_well}
                                : Check{name, not_done, ran.obstacle};
  }

  /// How `got` breaks the case's rules, or "".
  std::string difference(Expectation want, const HostResult& got) const {
    if (want.fault != got.fault) {
      return got.fault ? fmt::format("the kernel ends with {}: {}", name_of(*got.fault),
                                     got.fault_message)
                       : "the kernel runs to its end";
    }
    if (case_.may_print_anything) {
      want.printed.reset();
    }
    Case plain = case_;
    plain.expect.reset();
    const Verdict verdict =
        got.fault ? Verdict{}
                  : judge_execution({plain, inputs_, want},
                                    {.buffers = got.buffers, .printout = got.printed.printout});
    return verdict.status == Status::fail ? verdict.reason : "";
  }

  Executor& executor_;
  Case case_;
  const Setting& setting_;
  Setting emulated_;
  bool is_full_;
  HostSettings settings_;
  std::vector<Buffer> inputs_;
  Expectation host_;
  std::optional<HostResult> by_clang_;
  /// By the usual compiler, with the threads in the usual order.
  std::optional<HostResult> unoptimised_;
  std::string unoptimised_difference_;
};

}  // namespace

std::vector<Check> examine(Executor& executor, const Case& test_case, const Setting& setting,
                           const Driver& emulator, Thoroughness thoroughness) {
  Examination examination(executor, test_case, setting, emulator, thoroughness);
  std::vector<Check> checks;
  for (const auto check :
       {&Examination::run_on_the_host, &Examination::watch_for_hazards,
        &Examination::sanitize_memory, &Examination::sanitize_addresses, &Examination::seek_races,
        &Examination::ask_other_compiler, &Examination::compare_stated_values}) {
    checks.push_back((examination.*check)());
    if (checks.back().finding == objects && thoroughness == Thoroughness::quick) {
      break;
    }
  }
  return checks;
}

bool hangs_on_host(const std::vector<Check>& checks) {
  return std::ranges::any_of(checks, &Check::has_timed_out);
}

const Check* first_objection(const std::vector<Check>& checks) {
  const auto found = std::ranges::find(checks, objects, &Check::finding);
  return found == checks.end() ? nullptr : &*found;
}

}  // namespace kerndiff
