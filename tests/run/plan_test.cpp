#include "harness/run/plan.hpp"

#include <fmt/format.h>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

const Driver emulator{"emulator", "", {.is_emulator = true}};
const Driver gpu{"system", "", {.arch = 90}};

std::vector<std::string> targets(Matrix matrix) {
  matrix.toolkits.resize(1);
  std::vector<std::string> lines;
  for (const Job& job : plan_jobs(matrix)) {
    lines.push_back(fmt::format("{} {} {}{}", job.target.arch, name_of(job.target.route),
                                fmt::join(job.drivers, "+"),
                                job.skip_reason.empty() ? "" : " skip"));
  }
  return lines;
}

TEST(Plan, EachDriverHasItsOwnDefaultArch) {
  EXPECT_THAT(targets({.cases = {{}}, .drivers = {emulator, gpu}}),
              ElementsAre("sm_80 ptx 0", "sm_90 ptx 1"));
}

TEST(Plan, DriversShareACompile) {
  EXPECT_THAT(targets({.cases = {{}}, .drivers = {emulator, gpu}, .archs = {"sm_75"}}),
              ElementsAre("sm_75 ptx 0+1"));
}

TEST(Plan, EveryJobOfARowHasTheSameDrivers) {
  const std::vector<Job> jobs = plan_jobs({.cases = {{}},
                                           .toolkits = {{}, {}},
                                           .drivers = {gpu, {"system", "", {.arch = 120}}},
                                           .toolkit_archs = {{80, 90}, {80, 90, 120}}});
  std::vector<std::string> rows;
  for (std::span rest = jobs; !rest.empty(); rest = rest.subspan(first_row(rest).size())) {
    rows.push_back(fmt::format("{} on {} for {} from {}", rest[0].target.arch,
                               fmt::join(rest[0].drivers, "+"), first_row(rest).size(),
                               rest[0].toolkit));
  }
  EXPECT_THAT(rows, ElementsAre("sm_90 on 0 for 2 from 0", "sm_90 on 1 for 1 from 0",
                                "sm_120 on 1 for 1 from 1"));
}

TEST(Plan, FlagsNarrowACasesOwnLists) {
  Matrix matrix{.cases = {{.archs = {"sm_80", "sm_100"}, .routes = {Route::cubin}}},
                .drivers = {emulator}};
  EXPECT_THAT(targets(matrix), ElementsAre("sm_80 cubin 0", "sm_100 cubin 0"));
  matrix.archs = {"sm_100", "sm_120"};
  EXPECT_THAT(targets(matrix), ElementsAre("sm_100 cubin 0"));
  matrix.routes = {Route::ptx};
  EXPECT_THAT(targets(matrix), ElementsAre("sm_100 ptx 0 skip"));
}

TEST(Plan, ReleasesBeforeACasesOldestAreSkipped) {
  const std::vector<Job> jobs =
      plan_jobs({.cases = {{.since = {{12, 4}}}},
                 .toolkits = {{{{12, 3, 107}}}, {{{12, 4, 99}}}, {{{12, 10, 1}}}},
                 .drivers = {emulator}});
  EXPECT_EQ(jobs.at(0).skip_reason, "the case needs toolkit 12.4 or later");
  EXPECT_EQ(jobs.at(1).skip_reason, "");
  EXPECT_EQ(jobs.at(2).skip_reason, "");
}

TEST(Plan, TheScheduleGoesRoundAFewCasesAtATime) {
  const Matrix matrix{.cases = {{}, {}, {}}, .toolkits = {{}, {}}, .drivers = {emulator}};
  EXPECT_THAT(schedule(plan_jobs(matrix), 2), ElementsAre(0, 2, 1, 3, 4, 5));
}

TEST(Plan, TheRepeatCommandKeepsAToolkitsPathAndTheLimits) {
  const Matrix matrix{.cases = {{.selector = "mine.json"}},
                      .toolkits = {{.version = {{13, 0, 88}}, .root = "/opt/cuda"}},
                      .drivers = {emulator},
                      .timeout_seconds = 2};
  EXPECT_THAT(blank_result(matrix.cases[0], setting_of(matrix, plan_jobs(matrix).at(0), 0)).repeat,
              ElementsAre("kerndiff", "run", "mine.json", "--toolkit", "/opt/cuda", "--driver",
                          "emulator", "--arch", "sm_80", "--route", "ptx", "--timeout", "2"));
}

}  // namespace
}  // namespace kerndiff
