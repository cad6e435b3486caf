#include "tests/nightly/nightly.hpp"

namespace kerndiff {
namespace {

class MatrixFile : public Nightly {
 protected:
  std::string write_matrix() const {
    write_small_case("a");
    write_small_case("b", "1 + OFF");
    return write("cases/nightly.json", R"({
      "format": 1,
      "cases": ["."],  // From the file's folder.
      "toolkits": ["12.6.85", "13.0.88"],
      "drivers": ["emulator", "emulator:13.0"],
      "archs": "sm_75",
      "option_sets": {"right": ["-DOFF=0"], "wrong": ["-DOFF=1", "-G"]},
      "exclude": [
        {"cases": "b", "option_sets": "wrong", "toolkits": "..12", "reason": "too slow"},
        {"cases": "a", "drivers": "*:13.0", "reason": "no news"}]
    })");
  }
};

TEST_F(MatrixFile, GivesTheWholeMatrix) {
  const Run ran = run_into_new_folder(command({"run", "--matrix", write_matrix()}));
  std::string statuses;
  for (const Json& result : ran.file["results"]) {
    statuses += result["status"].get<std::string>()[0];
    EXPECT_EQ(result["arch"], "sm_75");
  }
  EXPECT_EQ(statuses, "pspspspsppppssff") << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("13.0.88 (sm_75, ptx, wrong, emulator)"),
                             HasSubstr("Skipped 2: excluded: too slow")));

  const Json& fault = ran.file["results"].back();
  const auto repeat = fault["repeat"].get<Words>();
  std::filesystem::remove(at("cases/nightly.json"));
  EXPECT_EQ(without_times(run({repeat.begin() + 2, repeat.end()}).result()), without_times(fault));
}

TEST_F(MatrixFile, FlagsOverrideItAndADryRunRunsNothing) {
  const Run ran = call({"run", "--matrix", write_matrix(), "--dry-run", "--driver", "emulator",
                        "--option-set", "wrong", "--out", at("out")});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out,
            "a  sm_75, ptx, wrong, emulator  2 toolkits\n"
            "b  sm_75, ptx, wrong, emulator  1 toolkit; not 12.6.85 (excluded: too slow)\n\n"
            "Cases       2\nToolkits    12.6.85, 13.0.88\nDriver      emulator\n"
            "Option set  wrong: -DOFF=1 -G\nDepth       quick\nSkipped     1: excluded: too slow\n"
            "Plan        4 results from 3 compiles; nothing was run\n");
  EXPECT_FALSE(exists(folder() / "out"));
}

TEST_F(MatrixFile, ACompiledRunFinishesToTheSameResults) {
  const std::string matrix = write_matrix();
  call({"run", "--matrix", matrix, "--out", at("whole")});
  create_directory(folder() / "job");  // One that is there and empty will do too.
  call({"run", "--matrix", matrix, "--compile-only", "--out", at("job")});
  call({"finish", at("job"), "--driver", "emulator,emulator:13.0"});
  EXPECT_EQ(stored("job")["results"], stored("whole")["results"]);
}

TEST_F(MatrixFile, ABadOneIsRefusedWithItsPlace) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"format": 2, "new": 1})", "format: it is in format 2"},
           {R"({"toolkit": "13.0"})", "toolkit: unknown key"},
           {R"({"toolkits": [13.0]})", "toolkits[0]: must be a string"},
           {R"({"cases": "basics", "toolkits": "9.9"})", "toolkits: "},
           {R"({"cases": "nothing/such"})", "cases: 'nothing/such' matches nothing"},
           {R"({"archs": ["sm_80", "80"]})", "archs[1]: '80' is not an arch"},
           {R"({"cases": "basics", "drivers": "gpu"})", "drivers: unknown driver 'gpu'"},
           {R"({"routes": []})", "routes: the list is empty"},
           {R"({"devices": [-1]})", "devices[0]: must be a whole number"},
           {R"({"option_sets": {"a/b": ["-G"]}})", "option_sets.a/b: 'a/b' is no name"},
           {R"({"option_sets": {"default": ["-G"]}})", "option_sets.default: the option set"},
           {R"({"option_sets": {"a": ["-arch=sm_90"]}})", "option_sets.a: -arch=sm_90: kerndiff"},
           {R"({"exclude": [{"cases": "a"}]})", "exclude[0]: the key 'reason' is missing"},
           {R"({"fail_on": "fixed"})", "fail_on: must be one of drifted"}}) {
    const Run ran = call({"run", "--matrix", write("matrix.json", text), "--dry-run"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, StartsWith("kerndiff: " + at("matrix.json") + ": " + cause));
  }
}

TEST_F(MatrixFile, TheTemplateIsOne) {
  const Run ran = call({"run", "--matrix", Path(CHECKOUT) / "ci/templates/kerndiff.json",
                        "--toolkit", "13.0.88", "--driver", "emulator", "--dry-run"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("Option set  debug: -G"));
}

TEST_F(MatrixFile, LikeGpusShareTheWorkAndEachModelGetsAResult) {
  const ScopedVariable models("MOCK_GPU_MODELS", "A,B,A");
  const ScopedVariable mood("MOCK_GPU", "slow");
  const Words flags{"math/f32/fabsf+fast", "--input", "1..2", "--driver", mock_gpu(), "-j", "2"};
  const Run ran = run(with(flags, {"--device", "all"}));
  ASSERT_EQ(ran.file["results"].size(), 2) << ran.err;
  EXPECT_EQ(ran.file["results"][1]["device"], "B");
  EXPECT_THAT(ran.file["results"][1]["repeat"].dump(), HasSubstr(R"("--device","1")"));
  EXPECT_EQ(ran.file["drivers"][0]["ordinals"], Json({0, 2}));
  EXPECT_THAT(launches(), AllOf(HasSubstr("0"), HasSubstr("2")));
  EXPECT_EQ(std::ranges::count(launches(), '1') * 2, launches().size());
  EXPECT_THAT(run(with(flags, {"--device", "3"})).err, HasSubstr("there is no device 3"));
}

}  // namespace
}  // namespace kerndiff
