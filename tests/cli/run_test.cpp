#include <fmt/core.h>

#include <csignal>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Running = Program;

TEST_F(Running, FindsBothEdgesOfARealMiscompile) {
  const Run ran = run({"faults/mul24_widen", "--toolkit", "13.3.33,12.6.85,13.0.88,13.1.80,13.2.78",
                       "--allow-no-launch"});
  EXPECT_EQ(ran.status, 1);
  Words changes;
  for (const Json& change : ran.file["changes"]) {
    changes.push_back(change["change"].get<std::string>() + " " + change["to"].get<std::string>());
  }
  EXPECT_THAT(changes, ElementsAre("added 13.0.88", "regressed 13.1.80", "fixed 13.3.33"));
  EXPECT_THAT(ran.out, AllOf(HasSubstr("faults/mul24_widen (sm_100)  skip     pass     fail"),
                             HasSubstr("13.1.80, 13.2.78 (sm_100, ptx, emulator)"),
                             HasSubstr("(0x0000010000200001)"), HasSubstr("(0x0000000000200001)")));
}

TEST_F(Running, AFailuresCommandRepeatsItAndItsCodeIsKept) {
  const Run first = run({"faults/select_to_min_zero_sign"});
  const auto repeat = first.result()["repeat"].get<Words>();
  EXPECT_EQ(without_times(run({repeat.begin() + 2, repeat.end()}).result()),
            without_times(first.result()));
  EXPECT_THAT(read_file(folder() / "out1" / first.result()["artifacts"].at(0).get<std::string>()),
              HasSubstr("min.f32"));
}

TEST_F(Running, ResultsDoNotDependOnTheNumberOfThreads) {
  const Run alone = run({"basics/*", "--jobs", "1"});
  EXPECT_EQ(alone.status, 0);
  const Run several = run({"basics/*", "--jobs", "5"});
  EXPECT_EQ(without_times(several.file), without_times(alone.file));
}

TEST_F(Running, SeveralDriversEachGetAResult) {
  const std::string gpu = installed_path("tests/libmock_gpu.so");
  const Json results = run({"basics/listed_values", "--driver", "emulator," + gpu}).file["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[1]["device"], "Mock GPU");
  EXPECT_EQ(results[1]["arch"], "sm_86");
  EXPECT_EQ(results[1]["outputs"], results[0]["outputs"]);
}

TEST_F(Running, ASignalLeavesNoProcessAndNoResultsBehind) {
  const std::string endless = write_case("__global__ void k(volatile int* x) { while (*x) {} }",
                                         R"("timeout_s": 600, "launch": {"grid": [1], "block": [1]},
         "args": [{"name": "x", "type": "i32", "input": [1]}])");
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const std::string mark = fmt::format("KERNDIFF_TEST_MARK={}-{}", getpid(), signal);
    Command busy = command({"run", endless, "faults/concept_chain_hang", "--toolkit", "12.6.85",
                            "--driver", "emulator", "--jobs", "2", "--out", folder() / "out"});
    busy.environment = {mark};
    Child child(busy);
    // The program, the fork server, a supervisor, its compile, and the other job's process.
    ASSERT_TRUE(eventually([&] { return processes_with(mark).size() >= 5; }));
    kill(child.id(), signal);
    const Ending ending = child.finish({60}).ending;
    EXPECT_EQ(ending.kind, Ending::Kind::signalled);
    EXPECT_EQ(ending.code, signal);
    EXPECT_TRUE(eventually([&] { return processes_with(mark).empty(); }));
    EXPECT_FALSE(exists(folder() / "out/results.json"));
  }
}

TEST_F(Running, ListsCasesAndToolkits) {
  EXPECT_THAT(run_program(command({"list", "*mul24_w*"})).out,
              StartsWith("faults/mul24_widen  A widened __mul24"));
  EXPECT_THAT(run_program(command({"toolkits", "list"})).out,
              ::testing::ContainsRegex("\n12.6.85 +installed"));
}

}  // namespace
}  // namespace kerndiff
