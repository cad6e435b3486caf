#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

const std::string recent = "12.8.93,12.9.41,12.9.86,13.0.48,13.0.88,13.1.80,13.2.78,13.3.33";

class BisectCommand : public Program {
 protected:
  static Run bisect(Words arguments, const std::vector<std::string>& environment = {}) {
    if (std::ranges::count(arguments, "--driver") == 0) {
      arguments.insert(arguments.end(), {"--driver", "emulator"});
    }
    arguments.insert(arguments.begin(), "bisect");
    const Outcome outcome = run_program({command(arguments).arguments, environment});
    const bool is_json = std::ranges::count(arguments, "--json") > 0;
    return {outcome.ending.code, outcome.out, outcome.err,
            is_json ? Json::parse(outcome.out) : Json()};
  }

  static Words changes_of(const Run& run) {
    Words changes;
    for (const Json& one : run.file.at("changes")) {
      changes.push_back(one.at("change").get<std::string>() + ' ' +
                        one.at("from").get<std::string>() + ' ' + one.at("to").get<std::string>());
    }
    return changes;
  }
};

TEST_F(BisectCommand, FindsAFixAndShowsTheValueAndTheCode) {
  const Run run = bisect({"faults/memcpy_tail_lost", "--toolkit", recent});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out,
              AllOf(StartsWith("faults/memcpy_tail_lost was fixed between 13.0.88 and 13.1.80\n"),
                    HasSubstr("Tried 5 of 8 releases"), HasSubstr("in = 1 2 3 4 5 6 7 8"),
                    HasSubstr("out[2] = 3 (0x03)"), HasSubstr("\n+ld.global.")));
}

TEST_F(BisectCommand, ScansBetweenEqualEndsAndExitsOneForARegression) {
  const Run run = bisect({"faults/mul24_widen", "--toolkit", "12.6.85," + recent, "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(changes_of(run), ElementsAre("regressed 13.0.88 13.1.80", "fixed 13.2.78 13.3.33"));
  EXPECT_EQ(run.file.at("tried").at(0).at("status"), "skip");
}

TEST_F(BisectCommand, ListsEveryChangeOfEachCase) {
  const Run run =
      bisect({"faults/atomic_order_reworded", "faults/self_pointer_exit", "--toolkit",
              "12.2.140,12.4.127,12.8.61,12.9.41", "--all", "--json", "--retries", "0"});
  EXPECT_THAT(changes_of(run),
              ElementsAre("error-changed 12.4.127 12.8.61", "error-changed 12.8.61 12.9.41",
                          "error-changed 12.2.140 12.4.127"));
}

TEST_F(BisectCommand, GivesTheFirstInputThatDrifts) {
  EXPECT_THAT(bisect({"faults/erff_drift", "--toolkit", "13.1.80,13.2.78"}).out,
              AllOf(StartsWith("faults/erff_drift drifted between 13.1.80 and 13.2.78\n"),
                    HasSubstr("in = 0.046875 0.09375"), HasSubstr("(0x3d587d7f)"),
                    HasSubstr("(0x3d587d80)")));
  const Run sweep = bisect(
      {"math/f32/erff", "--toolkit", "13.1.80,13.2.78", "--input", "0", "--input", "0.046875"});
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("input    x = 0x1.8p-5"), HasSubstr("(0x3d587d80)"),
                               HasSubstr("for 1 of 2 inputs")));
}

TEST_F(BisectCommand, StepsOverAnotherErrorAndSaysSo) {
  const std::string manifest = write_case(R"(
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ == 9
#error unrelated
#elif __CUDACC_VER_MAJOR__ == 13
#error wanted
#endif
__global__ void k() {})",
                                          R"("kernel": "k")");
  EXPECT_THAT(bisect({manifest, "--toolkit", "12.6.85,12.8.93,12.9.86,13.0.48,13.0.88"}).out,
              AllOf(StartsWith("k regressed between 12.8.93 and 13.0.48 (with 1 release stepped"),
                    HasSubstr("12.9.86, which fails in another way"),
                    HasSubstr("the change came with one of 12.9.86, 13.0.48")));
}

TEST_F(BisectCommand, InstallsOnlyWhatItTriesAndStepsOverWhatCannotBeHad) {
  const Path cache = cache_folder() / "toolkits";
  const std::string set = (cache / "12.9.86").string() + ",13.0.48," +
                          (cache / "13.1.80").string() + ",13.2.78," + (cache / "13.3.33").string();
  // Without a PATH there is no package client.
  const Words bare{"KERNDIFF_CACHE=" + folder().string(), "PATH=" + folder().string()};
  const Run run = bisect({"faults/cluster_pointer_segv", "--toolkit", set}, bare);
  EXPECT_THAT(run.out, AllOf(HasSubstr("regressed between 12.9.86 and 13.1.80 (with 1 release"),
                             HasSubstr("13.0.48, which cannot be tested")));
  EXPECT_EQ(run.err, "13.0.48: downloading\n");
  EXPECT_EQ(bisect({"faults/cluster_pointer_segv", "--toolkit", set, "--no-install"}, bare).err,
            "");
}

TEST_F(BisectCommand, GoesAlongDriversInTheOrderGiven) {
  const std::string gpu = installed_path("tests/libmock_gpu.so");
  const std::string stub = installed_path("tests/libstub_driver.so");
  const Run run = bisect({"faults/erff_drift", "--toolkit", "12.2.140", "--json", "--driver",
                          "emulator:12.4,emulator," + stub + ',' + gpu},
                         {"MOCK_GPU=crash"});
  EXPECT_THAT(changes_of(run), ElementsAre("regressed emulator " + gpu));
}

TEST_F(BisectCommand, SaysWhenNothingChanges) {
  const Run run = bisect({"faults/erff_drift", "--toolkit", "12.9.86,13.0.48,13.0.88"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, StartsWith("faults/erff_drift does not change from 12.9.86 to 13.0.88: it "
                                  "is `pass` on all 3 releases"));
}

TEST_F(BisectCommand, RefusesWhatCannotBeBisected) {
  for (const auto& [flags, message] : std::vector<std::pair<Words, std::string>>{
           {{"--toolkit", "13.1..12.9"}, "runs backwards; write 12.9..13.1"},
           {{"--toolkit", "13.0.88"}, "toolkit 13.0.88 alone leaves nothing to bisect"},
           {{"--toolkit", "13.0.88,9.9"}, "unknown toolkit '9.9'"},
           {{"--toolkit", recent, "--driver", "emulator,emulator:12.4"},
            "8 toolkits and 2 drivers"},
           {{"--toolkit", "13.0.88", "--driver", "emulator,emulatr"}, "unknown driver 'emulatr'"},
           {{"--toolkit", recent, "--arch", "sm_75"}, "the case is for other archs"},
           {{"--toolkit", "12.4.127,12.6.85,12.8.93"}, "only 12.8.93 could be tested"},
       }) {
    Words arguments = flags;
    arguments.emplace_back("faults/mul24_widen");
    const Run run = bisect(arguments);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.out + run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace kerndiff
