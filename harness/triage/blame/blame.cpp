#include "harness/triage/blame/blame.hpp"

#include "harness/triage/blame/inline_ptx.hpp"
#include "harness/triage/blame/lint.hpp"
#include "reference/reference.hpp"

namespace kerndiff {

Blame assign_blame(Executor& executor, const Suspect& suspect, const Alternatives& alternatives) {
  const Case& test_case = suspect.test_case;
  const Setting& own = suspect.setting;
  const bool is_emulated = own.driver.device.is_emulator;

  Experiments experiments{.absence_of_gpu = alternatives.absence_of_gpu,
                          .has_driver_jit = own.driver.only_compiles()};
  experiments.examine = [&] {
    return executor.host_settings(test_case, own)
               ? examine(executor, test_case, own, alternatives.emulator, Thoroughness::full)
               : std::vector<Check>{};
  };
  experiments.check_inline_ptx = [&] { return check_inline_ptx(executor, suspect); };
  experiments.check_on_host = [&] { return check_on_host(suspect.whole_case(), own.target.arch); };
  experiments.find_fewest_options = [&] { return find_fewest_options(executor, suspect); };
  experiments.seek_workarounds = [&] {
    std::vector<Attempt> attempts = try_settings(executor, suspect);
    std::ranges::move(try_releases(executor, suspect, alternatives.releases),
                      std::back_inserter(attempts));
    return attempts;
  };
  experiments.compile_to_ptx = [&] {
    Setting to_ptx = own;
    to_ptx.target.route = Route::ptx;
    return executor.compile(test_case, to_ptx).failure;
  };
  experiments.judge_against_host = [&] {
    return executor.judge(with_host_as_reference(test_case), own);
  };
  experiments.judge_on_emulator = [&] {
    return own.driver.is_plain_emulator()
               ? suspect.verdict
               : executor.judge(test_case, own.emulated(alternatives.emulator));
  };
  if (!is_emulated) {
    experiments.judge_on_gpu = [&] { return suspect.verdict; };
  } else if (alternatives.gpu) {
    experiments.judge_on_gpu = [&] {
      Setting on_gpu = own;
      on_gpu.driver = *alternatives.gpu;
      return executor.judge(test_case, on_gpu);
    };
  }
  return decide_blame(test_case, own.target.route, suspect.verdict, experiments);
}

}  // namespace kerndiff
