// `kerndiff fuzz`. Findings in C++ come from a mock GPU with a fault, since real ones are too rare
// to wait for.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class Fuzzing : public Program {
 protected:
  Words words(const std::string& out, Words more) const {
    for (const auto& [flag, value] :
         {std::pair{"--toolkit", "13.0.88"}, {"--driver", "emulator"}, {"--arch", "sm_80"}}) {
      if (std::ranges::count(more, flag) == 0) {
        more.insert(more.end(), {flag, value});
      }
    }
    more.insert(more.begin(), {"fuzz", "--out", folder() / out});
    return more;
  }

  Run fuzz(const std::string& out, const Words& more) const {
    const Outcome outcome = run_program(command(words(out, more)), {.seconds = 900});
    const Path file = folder() / out / "kerndiff-fuzz.json";
    Json record = exists(file) ? Json::parse(read_file(file)) : Json::object();
    record.erase("seconds");
    return {outcome.ending.code, outcome.out, outcome.err, record};
  }
};

TEST_F(Fuzzing, AFaultIsFoundOnceAndAResumedCampaignFindsTheSame) {
  const std::string gpu = installed_path("tests/libskewed_gpu.so");
  const Run whole = fuzz("whole", {"--driver", gpu, "--seed", "5", "--count", "60", "-j", "3"});
  EXPECT_EQ(whole.status, 1) << whole.out << whole.err;
  EXPECT_THAT(whole.out, StartsWith("FOUND "));
  ASSERT_THAT(whole.file["findings"], Not(IsEmpty()));
  for (const Json& finding : whole.file["findings"]) {
    EXPECT_EQ(finding["side"], "back-half") << finding;
  }

  // The folder is a suite.
  const Run again = run({folder() / "whole", "--toolkit", "13.0.88", "--driver", gpu});
  EXPECT_EQ(again.file["results"].size(), whole.file["findings"].size()) << again.err;
  EXPECT_EQ(again.result()["status"], "fail");
  EXPECT_EQ(run({folder() / "whole", "--toolkit", "13.0.88"}).status, 0);

  fuzz("parts", {"--driver", gpu, "--seed", "5", "--count", "13", "-j", "1"});
  const Run resumed = fuzz("parts", {"--driver", gpu, "--seed", "5", "--count", "60", "--resume",
                                     "--reduce", "--budget", "0"});
  // The forms are left out, since where addresses are random NVRTC's own output varies.
  for (const char* key : {"findings", "ruled_out", "undecided", "programs"}) {
    EXPECT_THAT(Json::diff(whole.file[key], resumed.file[key]), IsEmpty()) << key;
  }
  const std::string name = whole.file["findings"][0]["name"];
  EXPECT_TRUE(exists(folder() / "parts" / name / "reduced/reduced.json")) << resumed.out;
}

TEST_F(Fuzzing, ARecordDependsNeitherOnThreadsNorOnResuming) {
  const Run whole = fuzz("whole", {"--family", "ptx", "--count", "80", "-j", "3"});
  EXPECT_THAT(whole.file["forms"], Not(IsEmpty())) << whole.err;
  fuzz("parts", {"--family", "ptx", "--count", "13", "-j", "1"});
  const Run resumed = fuzz("parts", {"--family", "ptx", "--count", "80", "-j", "1", "--resume"});
  EXPECT_THAT(Json::diff(whole.file, resumed.file), IsEmpty());
}

TEST_F(Fuzzing, ARealBugInNvvmIrBecomesACaseUnlessItsConstructIsLeftOut) {
  const Words campaign{"--family", "ir", "--toolkit", "13.3.33", "--seed", "3", "--count", "6"};
  const Run found = fuzz("found", campaign);
  ASSERT_EQ(found.file["findings"].size(), 1) << found.out << found.err;
  const Json& finding = found.file["findings"][0];
  EXPECT_THAT(finding.value("known_bug", ""), HasSubstr("faults/memmove_tail_late"));
  EXPECT_THAT(read_file(folder() / "found" / finding.value("name", "") / "meaning.cu"),
              HasSubstr("move_bytes"));
  EXPECT_EQ(run({folder() / "found", "--toolkit", "13.3.33"}).result()["status"], "fail");

  Words rest = campaign;
  rest.insert(rest.end(), {"--without", "memmove,memcpy"});
  EXPECT_EQ(fuzz("rest", rest).status, 0);
  rest.emplace_back("--resume");
  EXPECT_THAT(fuzz("found", rest).err, HasSubstr("has another --without"));
}

TEST_F(Fuzzing, EachFamilyReachesItsCompilers) {
  for (const char* family : {"libraries", "nvcc", "dormant", "linked", "ptx"}) {
    const Run ran = fuzz(family, {"--family", family, "--count", "3", "--seed", "2"});
    EXPECT_EQ(ran.status, 0) << family << ran.out << ran.err;
    EXPECT_EQ(ran.file["programs"], 3) << family;
  }
}

TEST_F(Fuzzing, ShardsDivideTheBatches) {
  const Run second = fuzz("second", {"--count", "45", "--shard", "2/3"});
  EXPECT_EQ(second.file["programs"], 5) << second.err;
  EXPECT_EQ(second.file["next_program"], 45);
  const Run empty = fuzz("third", {"--count", "45", "--shard", "3/3"});
  EXPECT_EQ(empty.status, 0) << empty.err;
  EXPECT_EQ(empty.file["programs"], 0);
}

TEST_F(Fuzzing, ItStopsByTime) {
  const Run ran = fuzz("out", {"--time", "0.2", "-j", "1"});
  EXPECT_LT(ran.status, 2) << ran.err;
  EXPECT_EQ(ran.file["programs"].get<int>() % 40, 0);
  EXPECT_GT(ran.file["programs"], 0);
}

TEST_F(Fuzzing, SettingsThatCannotRunAreSkippedOrRefused) {
  const Run some =
      fuzz("some", {"--toolkit", "12.2.140", "--arch", "sm_75,sm_100", "--count", "3"});
  EXPECT_EQ(some.status, 0) << some.out << some.err;
  EXPECT_THAT(some.out, HasSubstr("Skipped\n  12.2.140 (sm_100, ptx, emulator): "));
  const Run none = fuzz("none", {"--route", "cubin"});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.err, AllOf(HasSubstr("nothing would be checked"), HasSubstr("cubin")));
  const Run bad = fuzz("bad", {"--option-set", "odd=--no-such-option"});
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, HasSubstr("--no-such-option"));
  const Run inexact = fuzz("fast", {"--option-set", "fast=--use_fast_math"});
  EXPECT_EQ(inexact.status, 2);
  EXPECT_THAT(inexact.err, HasSubstr("does not keep float arithmetic exact"));
}

TEST_F(Fuzzing, NothingInTheFolderIsLost) {
  write("mine/notes.txt", "mine");
  EXPECT_THAT(fuzz("mine", {"--resume"}).err, HasSubstr("is not an empty folder"));
  const Run first = fuzz("out", {"--count", "2"});
  EXPECT_THAT(fuzz("out", {"--count", "2"}).err, HasSubstr("add --resume"));
  EXPECT_THAT(fuzz("out", {"--resume", "--seed", "2"}).err, HasSubstr("has the seed 1"));
  const Run other = fuzz("out", {"--resume", "--arch", "sm_90"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("has other settings: 13.0.88 (sm_80, ptx, emulator)"));
  EXPECT_EQ(other.file, first.file);
}

TEST_F(Fuzzing, BadNumbersAreRefused) {
  for (const Words& bad :
       {Words{"--count", "0"}, Words{"--seed", "-1"}, Words{"--time", "soon"},
        Words{"--shard", "4/3"}, Words{"--family", "rust"}, Words{"--without", "goto-fail"}}) {
    const Run ran = fuzz("out", bad);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(bad[0]));
  }
}

TEST_F(Fuzzing, AProgramCanBePrinted) {
  EXPECT_THAT(run_program(command({"fuzz", "--print", "17"})).out, HasSubstr("__global__ void k("));
}

}  // namespace
}  // namespace kerndiff
