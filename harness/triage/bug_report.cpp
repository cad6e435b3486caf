#include "harness/triage/bug_report.hpp"

#include <map>

#include "harness/judge/fault.hpp"
#include "harness/ptx/diff.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

/// Oldest first, with the suspect's own among them.
std::vector<CaseRun> scan_releases(const BugReportRequest& request) {
  const Suspect& suspect = request.suspect;
  std::map<Version, Toolkit> toolkits{{suspect.setting.toolkit.version, suspect.setting.toolkit}};
  for (const Toolkit& toolkit :
       request.releases.empty() ? ToolkitCache().list() : request.releases) {
    toolkits.emplace(toolkit.version, toolkit);
  }
  std::vector<CaseRun> runs;
  for (const auto& [version, toolkit] : toolkits) {
    runs.push_back({suspect.setting});
    runs.back().setting.toolkit = toolkit;
  }
  parallel_for(runs.size(), request.threads, [&](std::size_t index) {
    Executor executor;
    runs[index] = run_afresh(executor, suspect.test_case, runs[index].setting);
  });
  return runs;
}

/// At an equal distance, the older one.
const CaseRun* nearest_pass(std::span<const CaseRun> runs, std::size_t failing) {
  for (std::size_t distance = 1; distance < runs.size(); ++distance) {
    for (const std::size_t index : {failing - distance, failing + distance}) {
      if (index < runs.size() && runs[index].result.verdict.status == Status::pass) {
        return &runs[index];
      }
    }
  }
  return nullptr;
}

struct Variation {
  std::string how;
  Case test_case;
  Setting setting;
};

/// Those that change the code least come first.
std::vector<Variation> variations_of(const Suspect& suspect) {
  const auto& [test_case, setting, verdict] = suspect;
  std::vector<Variation> variations;
  if (!test_case.program.after.empty()) {
    variations.push_back({"without the earlier compile", test_case, setting});
    variations.back().test_case.program.after.clear();
  }
  for (const std::string arch : {"sm_80", "sm_90", "sm_100", "sm_120"}) {
    if (arch != setting.target.arch) {
      variations.push_back({"for " + arch, test_case, setting});
      variations.back().setting.target.arch = arch;
    }
  }
  if (const Language language = test_case.source().language; language != Language::ptx) {
    const std::string option = language == Language::cuda ? "-G" : "-opt=0";
    variations.push_back({"with " + option, test_case, setting.with_option(option)});
  }
  return variations;
}

void find_passing_variation(Executor& executor, BugFacts& facts) {
  for (const auto& [how, test_case, setting] : variations_of(facts.request.suspect)) {
    CaseRun run = executor.run(test_case, setting);
    if (run.result.verdict.status == Status::pass) {
      facts.passing = std::move(run);
      facts.passing_how = fmt::format("on {} {}", setting.release(), how);
      return;
    }
  }
}

/// Where it is the assembler that fails, the ptx route shows what it was given.
std::string ptx_of_failing_side(Executor& executor, const BugFacts& facts) {
  Setting setting = facts.failing.setting;
  if (!facts.failing.code.ptx.empty() || setting.target.route != Route::cubin) {
    return facts.failing.code.ptx;
  }
  setting.target.route = Route::ptx;
  return executor.compile(facts.request.suspect.test_case, setting).ptx;
}

}  // namespace

BugFacts gather_bug_facts(Executor& executor, const BugReportRequest& request) {
  const Suspect& suspect = request.suspect;
  if (!is_failure(suspect.verdict.status)) {
    throw Error("{} is `{}` on {}, so there is no bug to report", suspect.test_case.name,
                name_of(suspect.verdict.status), suspect.setting.release());
  }
  std::vector<CaseRun> runs = scan_releases(request);
  const auto own = std::ranges::find(runs, suspect.setting.release(),
                                     [](const CaseRun& run) { return run.setting.release(); });
  BugFacts facts{request};
  facts.was_repeated =
      is_same_across_releases(fault_of(suspect.verdict), fault_of(own->result.verdict));
  if (!facts.was_repeated) {
    own->result.verdict = suspect.verdict;
  }
  facts.failing = *own;
  std::ranges::transform(runs, std::back_inserter(facts.releases), &CaseRun::result);
  if (const CaseRun* passing = nearest_pass(runs, own - runs.begin())) {
    facts.passing = *passing;
    facts.passing_how = "on " + passing->setting.release();
  } else {
    find_passing_variation(executor, facts);
  }

  facts.failing_ptx = ptx_of_failing_side(executor, facts);
  facts.passing_ptx = facts.passing ? facts.passing->code.ptx : "";
  if (!facts.failing_ptx.empty() && !facts.passing_ptx.empty()) {
    facts.diff = diff_ptx(facts.passing_ptx, facts.failing_ptx);
  }
  facts.standalone = make_standalone(suspect.test_case, facts.failing,
                                     facts.passing ? &facts.passing->result.verdict : nullptr);
  return facts;
}

}  // namespace kerndiff
