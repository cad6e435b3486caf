#include "reports/tools/bug_report.hpp"

#include <random>

#include "harness/case/suite.hpp"
#include "harness/judge/distance.hpp"
#include "harness/run/plan.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/standalone_values.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::vector<Toolkit> toolkits(const std::string& set) {
  return select_toolkits(set, built_in_catalogue(), ToolkitCache());
}

BugReport write_report(const BugReportRequest& request) {
  Executor executor;
  return write_bug_report(gather_bug_facts(executor, request),
                          {Culprit::emulator, "it alone differs"});
}

class BugReportFolder : public InFolder {
 protected:
  /// Copies a fault of the suite into the folder.
  Path copy_fault(const std::string& name) const {
    write(name + ".cu", read_file(built_in_suite() / "faults" / (name + ".cu")));
    return write(name + ".json", read_file(built_in_suite() / "faults" / (name + ".json")));
  }

  BugReportRequest request_for(const std::string& selector, const std::string& failing,
                               const std::string& releases) const {
    Executor executor;
    const Matrix matrix{.cases = select_cases(std::array{selector}, built_in_suite()),
                        .toolkits = toolkits(failing),
                        .drivers = {open_driver("emulator")}};
    return {folder(), find_suspect(executor, matrix), toolkits(releases)};
  }

  std::string text_of(const std::string& name) const { return read_file(folder() / name); }

  /// Builds it as its comment says, and far from the case's files.
  void build() const {
    const Outcome outcome = run_program(
        {{"g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", folder() / "standalone.cpp", "-o",
          elsewhere_.path() / "standalone", "-ldl"}});
    ASSERT_TRUE(outcome.ending.succeeded()) << outcome.err;
  }

  /// Its exit status, a space, and what it prints.
  std::string run_on(const std::string& release) const {
    const Outcome outcome =
        run_program({{elsewhere_.path() / "standalone", toolkits(release).at(0).nvrtc,
                      open_driver("emulator").library}});
    return std::to_string(outcome.ending.code) + ' ' + outcome.out + outcome.err;
  }

  void expect_shown(const std::string& failing, const std::string& passing,
                    const std::string& words) const {
    build();
    EXPECT_THAT(run_on(failing), AllOf(StartsWith("1 "), HasSubstr(words)));
    EXPECT_THAT(run_on(passing), AllOf(StartsWith("0 "), HasSubstr("OK: ")));
  }

 private:
  ScratchFolder elsewhere_;
};

TEST_F(BugReportFolder, HoldsAllThatShowsWrongValues) {
  const BugReportRequest request =
      request_for(copy_fault("memcpy_tail_lost"), "12.9.86", "12.2.140,13.0.88,13.1.80,13.3.33");
  const BugReport report = write_report(request);
  EXPECT_EQ(report.affected, "12.2.140 to 13.0.88");
  EXPECT_THAT(report.files, ElementsAre(folder() / "report.md", folder() / "failing.ptx",
                                        folder() / "passing.ptx", folder() / "ptx.diff",
                                        folder() / "standalone.cpp"));
  EXPECT_THAT(text_of("report.md"),
              AllOf(HasSubstr("has not run on a GPU"), HasSubstr("| 13.1.80 to 13.3.33 | pass |"),
                    HasSubstr("| out\\[7\\] | 222 (0xde), never written | 8 (0x08) |"),
                    HasSubstr("memcpy(buf, zeros, 2);"),
                    HasSubstr("- The emulator is at fault: it alone differs\n"),
                    HasSubstr("kerndiff run ./memcpy_tail_lost.json --toolkit 12.9.86")));
  EXPECT_THAT(text_of("passing.ptx"), HasSubstr("V13.1.80"));
  EXPECT_THAT(text_of("ptx.diff"), HasSubstr("\n-st.global.u8 [%rd"));
  EXPECT_THAT(text_of("standalone.cpp"), Not(HasSubstr(cache_folder().string())));
  expect_shown("12.9.86", "13.1.80", "out[2] is 0xde, not 0x3");
}

TEST_F(BugReportFolder, ItsProgramTakesEitherSignForTheOnlyNanOfE4m3) {
  write("k.cu", R"(__global__ void k(unsigned char* out) {
                     *out = __CUDACC_VER_MAJOR__ > 12 ? 0x7e : 0xff; })");
  const Path manifest = write("k.json", R"({"source": "k.cu", "launch": {"grid": 1, "block": 1},
      "args": [{"name": "out", "type": "e4m3", "expected": ["nan"]}]})");
  write_report(request_for(manifest, "13.0.88", "12.9.86,13.0.88"));
  expect_shown("13.0.88", "12.9.86", "out[0] is 0x7e, not 0x7f");
}

TEST_F(BugReportFolder, ItsProgramRunsEveryStepWithItsVariablesAndPointers) {
  write("k.cu", R"(
    __constant__ int base;
    __device__ int bias = 1;
    struct Rows { char unused; int** rows; };
    template <int Row> __global__ void fill(Rows all) { *all.rows[Row] = base + bias; }
    __global__ void widen(long long* out, const int* x) { *out = __mul24(x[-1], x[0]); })");
  const Path manifest = write("k.json", R"({"source": "k.cu", "archs": ["sm_100"], "buffers": [
    {"name": "base", "type": "i32", "value": 1048576, "variable": "base"},
    {"name": "bias", "type": "i32", "count": 1, "variable": "bias"},
    {"name": "x", "type": "i32", "input": [0, 0]}, {"name": "out", "type": "i64", "count": 1},
    {"name": "rows", "type": "u64", "count": 2,
     "pointers": [{"buffer": "x"}, {"buffer": "x", "offset": 1}]}], "steps": [
    {"kernel": "fill<0>", "launch": {"grid": 1, "block": 1},
     "args": [{"struct": [{"type": "i8", "value": 0}, "rows"]}]},
    {"kernel": "fill<1>", "launch": {"grid": 1, "block": 1},
     "args": [{"struct": [{"type": "i8", "value": 0}, "rows"]}]},
    {"kernel": "widen", "launch": {"grid": 1, "block": 1},
     "args": ["out", {"buffer": "x", "offset": 1}]}]})");
  write_report(request_for(manifest, "13.1.80", "13.0.88,13.1.80"));
  EXPECT_THAT(text_of("report.md"), HasSubstr("Launch, step 3 of 3"));
  expect_shown("13.1.80", "13.0.88", "out[0] is 0x10000200001, not 0x200001");
}

TEST_F(BugReportFolder, ItsProgramKeepsToASumsBoundAndClaimsNothingOfAnOrder) {
  // Each release adds in another order, and the newer one loses a term.
  write("k.cu", R"(__global__ void k(float* out, float* x) {
                     const bool is_new = __CUDACC_VER_MAJOR__ > 12;
                     for (int i = is_new; i < 64; ++i) *out += x[is_new ? i : 63 - i]; })");
  const auto report_for = [&](const std::string& keys, const std::string& rule) {
    const Path manifest = write(
        "k.json", R"({"source": "k.cu", "launch": {"grid": 1, "block": 1},)" + keys +
                      R"("args": [{"name": "out", "type": "f32", "input": [0], )" + rule + R"(},
        {"name": "x", "type": "f32", "count": 64, "input": {"uniform": [1, 2]}}]})");
    return write_report(request_for(manifest, "13.0.88", "12.9.86"));
  };
  EXPECT_THAT(report_for(R"("reference_toolkit": "12.9.86",)", R"("unordered": true)").files,
              Not(::testing::Contains(folder() / "standalone.cpp")));
  EXPECT_THAT(text_of("report.md"), HasSubstr("unordered, partly ignored or pointers"));
  report_for("", R"("sum": {"of": "x"})");
  expect_shown("13.0.88", "12.9.86", "out[0] is ");
}

TEST_F(BugReportFolder, ItsProgramPacksTheMembersOfAStruct) {
  write("k.cu", R"(struct View { char add; int* out; short times; };
                   __global__ void k(View view, int base) {
                     *view.out = base * view.times + (__CUDACC_VER_MAJOR__ > 12 ? 0 : view.add); })");
  const Path manifest = write("k.json", R"({"source": "k.cu", "launch": {"grid": 1, "block": 1},
      "args": [{"name": "view.add", "type": "i8", "value": 1},
               {"name": "view.out", "type": "i32", "expected": [7]},
               {"name": "view.times", "type": "i16", "value": 2},
               {"name": "base", "type": "i32", "value": 3}]})");
  write_report(request_for(manifest, "13.0.88", "12.9.86"));
  expect_shown("13.0.88", "12.9.86", "view.out[0] is 0x6");
}

TEST_F(BugReportFolder, ShowsACrash) {
  write_report(request_for(copy_fault("cluster_pointer_segv"), "13.1.80", "13.0.88"));
  EXPECT_THAT(text_of("report.md"), HasSubstr("needs no GPU"));
  expect_shown("13.1.80", "13.0.88", "FAULT: the compile crashed: Segmentation fault");
}

TEST_F(BugReportFolder, TellsAnExitFromAnotherError) {
  write_report(request_for(copy_fault("self_pointer_exit"), "12.2.140", "12.4.127"));
  EXPECT_THAT(text_of("report.md"), HasSubstr("| 12.4.127 | fail | another failure: "));
  build();
  EXPECT_THAT(run_on("12.2.140"), AllOf(StartsWith("1 "), HasSubstr("called exit(1)")));
  EXPECT_THAT(run_on("12.4.127"), AllOf(StartsWith("2 "), HasSubstr("not the fault in question")));
}

TEST_F(BugReportFolder, ShowsADeviceFaultAfterAnEarlierCompile) {
  write_report(request_for(copy_fault("debug_compile_leaks_state"), "13.1.80", "13.1.80"));
  EXPECT_THAT(text_of("report.md"), HasSubstr("passes on 13.1.80 without the earlier compile"));
  expect_shown("13.1.80", "13.0.88", "FAULT: the kernel failed with CUDA_ERROR_");
}

TEST_F(BugReportFolder, ItsProgramSetsTheCasesStack) {
  write("k.cu",
        "__device__ __noinline__ int down(int n) { return n ? down(n - 1) ^ down(0) ^ n : 0; }\n"
        "__global__ void k(int* out) { *out = down(*out) + (__CUDACC_VER_MAJOR__ == 13); }\n");
  const Path manifest =
      write("k.json", R"({"source": "k.cu", "stack_bytes": 65536, "launch": {"grid": 1, "block": 1},
    "args": [{"name": "out", "type": "i32", "input": [400], "expected": [400]}]})");
  write_report(request_for(manifest, "13.0.88", "12.9.86"));
  expect_shown("13.0.88", "12.9.86", "1 of the 1 values checked are wrong");
}

TEST_F(BugReportFolder, ShowsAHang) {
  write("k.cu",
        "__global__ void k(volatile int* out) {\n"
        "  while (__CUDACC_VER_MAJOR__ == 13) { *out = 0; }\n  *out = 1;\n}\n");
  const Path manifest =
      write("k.json", R"({"source": "k.cu", "timeout_s": 2, "launch": {"grid": [1], "block": [1]},
    "args": [{"name": "out", "type": "i32", "expected": [1]}]})");
  write_report(request_for(manifest, "13.0.88", "12.9.86"));
  expect_shown("13.0.88", "12.9.86", "ran past its time limit");
}

TEST_F(BugReportFolder, ItsOwnCommandsRunACaseThatNeedsTheToolkitsHeaders) {
  write_report(request_for(copy_fault("memcpy_async_odd_tail"), "13.0.88", "13.0.88"));
  const std::string report = text_of("report.md");
  const auto line_at = [&](std::size_t start) {
    return report.substr(start, report.find('\n', start) - start) + '\n';
  };
  const Path script = write_script("repeat", "cd " + shell_word(folder().string()) + '\n' +
                                                 line_at(report.find("g++ ")) +
                                                 line_at(report.rfind("./standalone ")));
  const Outcome outcome = run_program({{script}});
  EXPECT_EQ(outcome.ending.code, 1) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("out[2] is 0x0, not 0x5"));
}

TEST_F(BugReportFolder, ShowsASweepsWorstInput) {
  write_report(request_for("math/f32/add+ftz+const", "12.9.41", "12.8.93"));
  expect_shown("12.9.41", "12.8.93", "is 0x40090fdb, not 0x40090fda");
}

TEST_F(BugReportFolder, KeepsHostileTextAsTextAndTheCasesFilesAsTheyAre) {
  const std::string header =
      "// ``` \x1b[31m \xfe )\" \\ ?\?/ @CASE@ */\n"
      "static_assert(__CUDACC_VER_MAJOR__ < 13, \"<b>|*\");\n";
  write("standalone.cpp", header);
  write("k.cu",
        "/*\n```\n# \x1b*/\n#include \"standalone.cpp\"\n"
        "template <int N> __global__ void k() {}");
  const Path manifest =
      write("k.json", R"({"source": "k.cu", "kernel": "k<1>", "options": ["-DA=\"\\\\\""]})");
  write_report(request_for(manifest, "13.0.88", "12.9.86"));
  EXPECT_EQ(text_of("standalone.cpp"), header);
  EXPECT_THAT(text_of("report.md"),
              AllOf(HasSubstr("````cuda\n/*\n```\n# \\x1b*/"), HasSubstr("\\<b\\>\\|\\*"),
                    HasSubstr("g++ -std=c++17 report-standalone.cpp")));
  std::filesystem::rename(folder() / "report-standalone.cpp", folder() / "standalone.cpp");
  expect_shown("13.0.88", "12.9.86", "FAULT: the compile failed with NVRTC_ERROR_COMPILATION");
}

TEST_F(BugReportFolder, SaysWhatItCannotMake) {
  BugReportRequest request =
      request_for(copy_fault("removed_clockrate_field"), "13.0.88", "13.0.88");
  request.suspect.setting.target.route = Route::lto;
  write_report(request);
  EXPECT_THAT(text_of("report.md"),
              AllOf(HasSubstr("no standalone program, since the case needs nvJitLink too"),
                    HasSubstr("passes on no release")));
  request.suspect.verdict.status = Status::pass;
  EXPECT_THAT(error_of([&] { write_report(request); }), HasSubstr("no bug to report"));
}

TEST(AcceptedRange, HoldsJustWhatTheJudgeAccepts) {
  std::mt19937 random(5);
  for (const ScalarType type : {ScalarType::u8, ScalarType::i8, ScalarType::f16}) {
    const auto order = [&](Bits bits) {
      return std::pair(to_double(type, bits), !is_float(type) || bits < top_bit(type));
    };
    for (const Tolerance& rule : {Tolerance{}, Tolerance{Tolerance::Kind::ulp, 3},
                                  Tolerance{Tolerance::Kind::absolute_relative, 0, 2, 0.1}}) {
      for (const Bits want : {Bits{0}, top_bit(type), Bits{random() % 128}, all_bits(type) / 3}) {
        const auto [low, high] = accepted_range(rule, type, want);
        for (Bits got = 0; got <= all_bits(type); ++got) {
          ASSERT_EQ(order(low) <= order(got) && order(got) <= order(high),
                    accepts(rule, type, got, want, nullptr))
              << want << ' ' << got;
        }
      }
    }
  }
}

}  // namespace
}  // namespace kerndiff
