// A kernel that the host cannot build, against another release.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

constexpr const char* mark = "the reference is toolkit 12.9.86";

class ReferenceToolkit : public Program {
 protected:
  /// The host cannot build it. `body` has `i` as the thread, and `major` as the release.
  std::string kernel(const std::string& body, const std::string& release = "12.9.86",
                     const std::string& keys = "") {
    return write_case(
        "__global__ void k(float* out, float* x) {\n"
        "  int i = threadIdx.x, major = __CUDACC_VER_MAJOR__;\n  " +
            body + "\n}\n",
        keys + (release.empty() ? "" : R"("reference_toolkit": ")" + release + "\",") +
            R"("launch": {"grid": 1, "block": 64},
               "args": [{"name": "out", "type": "f32", "count": 65},
                        {"name": "x", "type": "f32", "count": 64, "input": {"uniform": [1, 2]}}])");
  }

  static std::string output_of(const Words& arguments) {
    const Outcome outcome = run_program(command(arguments));
    return outcome.out + outcome.err;
  }

  const std::string same = "out[i] = x[i] + (major > 0);";
  const std::string differing = "out[i] = i == 5 ? major : x[i];";
};

TEST_F(ReferenceToolkit, NoneIsTakenUnlessTheManifestNamesIt) {
  const Run ran = run({kernel(same, "")});
  EXPECT_EQ(ran.result()["reference"], "unoptimised");
  EXPECT_FALSE(ran.result().contains("reference_toolkit"));
}

TEST_F(ReferenceToolkit, APassIsMarkedInEveryReport) {
  const Run ran = run({kernel(same)});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.result()["reference_toolkit"], "12.9.86");
  EXPECT_EQ(ran.result()["outputs"][0]["checked"], 64);
  EXPECT_THAT(ran.out, HasSubstr("toolkit 12.9.86 for k"));
  const auto report = [&](const char* flag) {
    return output_of({"report", folder() / "out1", flag, "-"});
  };
  EXPECT_THAT(report("--markdown"), HasSubstr("toolkit 12.9.86 for k"));
  EXPECT_THAT(report("--junit"), HasSubstr(mark));
  EXPECT_THAT(report("--html"), HasSubstr(mark));
}

TEST_F(ReferenceToolkit, ADifferenceFails) {
  EXPECT_EQ(run({kernel(differing)}).reason(), std::string("out[5] is 13, not 12; ") + mark);
  EXPECT_THAT(run({kernel("out[i + (major > 12 && i == 63)] = 1;")}).reason(),
              HasSubstr("2 elements are wrong"));
  EXPECT_THAT(run({kernel(R"(if (i == 0) printf("%d\n", major);)")}).reason(),
              StartsWith(R"(prints "13", and never "12")"));
}

TEST_F(ReferenceToolkit, AReleaseIsNoCheckOfItselfButIsOfItsOtherOptions) {
  const std::string fusing = kernel("out[i] = x[i] * x[i] - (major > 0);");
  const Run alone = run({fusing, "--toolkit", "12.9.86"});
  EXPECT_EQ(alone.result()["status"], "skip");
  EXPECT_EQ(alone.file["conclusion"]["reason"], "nothing was checked");
  const Run unfused = run({fusing, "--toolkit", "12.9.86", "--option-set", "plain=--fmad=false"});
  EXPECT_EQ(unfused.result()["status"], "pass");
  EXPECT_THAT(unfused.reason(), StartsWith("matches with --fmad=false"));
}

TEST_F(ReferenceToolkit, AReferenceThatGivesNoResultFailsNobody) {
  for (const auto& [body, cause] :
       {std::pair{"static_assert(__CUDACC_VER_MAJOR__ > 12, \"too old\"); out[i] = 1;", "too old"},
        {"out[i + 1000000] = 1;", "illegal-address"},
        {"out[i] += x[i];", "'out' differs between two launches"}}) {
    const Run ran = run({kernel(body)});
    EXPECT_EQ(ran.result()["status"], "error");
    EXPECT_THAT(ran.reason(), AllOf(StartsWith("the reference toolkit 12.9.86 gives no result"),
                                    HasSubstr(cause)));
  }
  EXPECT_EQ(run({kernel(same, "12.2.140"), "--arch", "sm_100"}).result()["status"], "skip");
}

TEST_F(ReferenceToolkit, OneThatIsNotInstalledSaysWhatToRun) {
  const Run installed = run({kernel(same)});
  const Path library = installed.file["toolkits"][0]["loaded_files"][0].get<std::string>();
  const ScopedVariable cache("KERNDIFF_CACHE", folder() / "cache");
  const Run ran = run({kernel(same, "12.2.140"), "--toolkit", library.parent_path().parent_path()});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("k.json: reference_toolkit: not installed: toolkit 12.2.140; run "
                                 "`kerndiff toolkits install 12.2.140`"));
}

TEST_F(ReferenceToolkit, ACompiledRunAndAResumedOneGiveTheSame) {
  const Words plan{kernel(differing, "12.9.86", R"("contexts": 2,)"), "--toolkit",
                   "12.8.93,12.9.86,13.0.88"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), plan.begin(), plan.end());
    return more;
  };
  const Json whole = without_times(run(plan).file["results"]);
  EXPECT_EQ(whole[0]["status"], "pass");
  EXPECT_EQ(whole[2]["status"], "fail");
  Words staging = with({"--compile-only", "--out", folder() / "staged"});
  staging.insert(staging.begin(), "run");
  ASSERT_THAT(output_of(staging), StartsWith("Stored"));
  const Run finished =
      run_into_new_folder(command({"finish", folder() / "staged", "--driver", "emulator"}));
  EXPECT_EQ(without_times(finished.file["results"]), whole);
  EXPECT_THAT(run(with({"--resume", "--out", folder() / "out1"})).err, HasSubstr("3 of 3"));
  EXPECT_EQ(without_times(Json::parse(read_file(folder() / "out1/results.json"))["results"]),
            whole);
}

TEST_F(ReferenceToolkit, TriageClaimsNoMoreThanADifference) {
  const std::string manifest = kernel(differing);
  EXPECT_THAT(output_of({"blame", manifest, "--toolkit", "13.0.88", "--driver", "emulator",
                         "--control", "none"}),
              HasSubstr("differs from toolkit 12.9.86, and there is no host build to say which"));
  EXPECT_THAT(
      output_of({"bisect", manifest, "--toolkit", "12.9.86,13.0.88", "--driver", "emulator",
                 "--no-install"}),
      AllOf(HasSubstr("between 12.9.86 and 13.0.88"), HasSubstr("by definition"), HasSubstr(mark)));
  EXPECT_THAT(output_of({"reduce", manifest, "--toolkit", "13.0.88", "--driver", "emulator",
                         "--control", "none", "--out", folder() / "small"}),
              HasSubstr("the source, launch and inputs stay as they are"));
  const Path reduced = find_paths(folder() / "small", "*.json").at(0);
  EXPECT_THAT(run({reduced}).reason(), StartsWith("out[5] is 13, not 12"));
}

TEST_F(ReferenceToolkit, BlameAsksTheHostBuildIfThereIsOne) {
  // 13.2 widens this product wrongly.
  const auto side = [&](const std::string& reference, const std::string& tested) {
    const std::string manifest =
        write_case("__global__ void k(long long* out, int* in) { *out = __mul24(in[0], in[1]); }",
                   R"("reference_toolkit": ")" + reference + R"(", "archs": ["sm_100"],
           "launch": {"grid": 1, "block": 1},
           "args": [{"name": "out", "type": "i64", "count": 1},
                    {"name": "in", "type": "i32", "input": [1048577, 1048577]}])");
    return Json::parse(output_of({"blame", manifest, "--toolkit", tested, "--driver", "emulator",
                                  "--control", "none", "--json"}))["side"];
  };
  EXPECT_EQ(side("13.2.78", "13.0.88"), "reference");
  EXPECT_EQ(side("13.0.88", "13.2.78"), "front-half");
}

}  // namespace
}  // namespace kerndiff
