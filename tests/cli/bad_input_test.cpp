#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class BadInput : public Program {
 protected:
  /// The complaint of a run that must stop before anything runs.
  std::string refusal(const Words& arguments) {
    const Run ran = run(arguments);
    EXPECT_EQ(ran.status, 2) << ran.err;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(find_paths(folder(), "out[0-9]*"), IsEmpty());
    return ran.err;
  }
};

TEST_F(BadInput, OneBadManifestStopsTheWholeRun) {
  const std::string manifest = write_case("", R"("kernal": "k")");
  EXPECT_THAT(refusal({"basics/*", manifest}),
              StartsWith("kerndiff: " + manifest + ": kernal: unknown key"));
}

TEST_F(BadInput, ABadExpressionIsFoundBeforeAnythingRuns) {
  const std::string manifest = write_case("", R"json("launch": {"grid": 1, "block": 1},
      "args": [{"name": "x", "type": "f32", "count": 1, "reference": "1 + sine(2)"}])json");
  EXPECT_THAT(refusal({manifest}),
              AllOf(HasSubstr(manifest + ": args[0].reference: column 5"), HasSubstr("sine")));
}

TEST_F(BadInput, FlagsAreChecked) {
  EXPECT_THAT(refusal({"no/such*"}), HasSubstr("'no/such*' matches nothing"));
  EXPECT_THAT(refusal({"--toolkit", "12.7"}), HasSubstr("unknown toolkit '12.7'"));
  EXPECT_THAT(refusal({"--toolkit", ""}), HasSubstr("--toolkit: the value is empty"));
  EXPECT_THAT(refusal({"--driver", "gpu"}), HasSubstr("unknown driver 'gpu'"));
  EXPECT_THAT(refusal({"--arch", "80"}), HasSubstr("'80' is not an arch"));
  EXPECT_THAT(refusal({"--route", "sass"}), HasSubstr("'sass' is not one of"));
  EXPECT_THAT(refusal({"--depth", "deep"}), HasSubstr("--depth"));
  EXPECT_THAT(refusal({"--jobs", "0"}), HasSubstr("--jobs"));
  EXPECT_THAT(refusal({"--frobnicate"}), HasSubstr("--frobnicate"));
  EXPECT_THAT(refusal({"--out", write("file", "")}), HasSubstr("cannot make the output folder"));
}

TEST_F(BadInput, AMissingGpuIsABrokenSetUp) {
  const ScopedVariable hidden("CUDA_VISIBLE_DEVICES", "-1");
  EXPECT_THAT(refusal({"--driver", "system"}), HasSubstr("--driver emulator needs no GPU"));
}

TEST_F(BadInput, ResultsAreKeptUnlessOverwriteIsGiven) {
  const Path results = write("kept/results.json", "precious");
  Words arguments{"basics/listed_values", "--out", results.parent_path()};
  EXPECT_THAT(refusal(arguments), HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(results), "precious");
  arguments.emplace_back("--overwrite");
  EXPECT_EQ(run(arguments).status, 0);
  EXPECT_THAT(read_file(results), HasSubstr("basics/listed_values"));
}

TEST_F(BadInput, APlanThatChecksNothingExits2) {
  const Run ran = run({"faults/mul24_widen", "--toolkit", "12.6.85"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("Skipped 1: the toolkit lacks sm_100"),
                             HasSubstr("nothing was checked")));
}

TEST_F(BadInput, UsageErrorsExit2AndHelpExits0) {
  EXPECT_EQ(run_program(command({})).ending.code, 2);
  EXPECT_EQ(run_program(command({"toolkits", "install", "99"})).ending.code, 2);
  EXPECT_TRUE(run_program(command({"run", "--help"})).ending.succeeded());
}

}  // namespace
}  // namespace kerndiff
