// The parts of a reduction, without C-Vise.

#include <cereal/types/memory.hpp>
#include "harness/case/inputs.hpp"
#include "harness/case/manifest.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/case/npy.hpp"
#include "harness/case/suite.hpp"
#include "harness/model/sweep.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/reduce/essence.hpp"
#include "harness/triage/reduce/headers.hpp"
#include "harness/triage/reduce/interestingness.hpp"
#include "harness/triage/reduce/manifest_steps.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using ReductionParts = InFolder;

Setting setting_of(const char* release, const Target& target) {
  return {select_toolkits(release, built_in_catalogue(), ToolkitCache()).at(0),
          open_driver("emulator"), target};
}

/// Judges edits of one of the suite's faults.
class Candidates {
 public:
  Candidates(const std::string& name, const Setting& setting, const std::optional<Setting>& control)
      : case_(read_case(built_in_suite() / "faults" / (name + ".json"))),
        test_(executor_, {case_, setting, executor_.judge(case_, setting)}, control,
              setting.driver) {}

  CandidateResult result_with(std::string_view old_part, std::string_view new_part) {
    Case candidate = case_;
    candidate.source().text = replaced(case_.source().text, old_part, new_part);
    EXPECT_NE(candidate.source().text, case_.source().text);
    return test_.judge(candidate, [] { return true; });
  }

 private:
  Executor executor_;
  Case case_;
  InterestingnessTest test_;
};

TEST(InterestingnessTest, WrongValuesMustComeFromASoundKernel) {
  const Target target{"sm_80"};
  Candidates candidates("memcpy_tail_lost", setting_of("13.0.88", target),
                        setting_of("13.1.80", target));
  EXPECT_EQ(candidates.result_with("extern \"C\"", ""), CandidateResult::accepted);
  EXPECT_EQ(candidates.result_with("buf[8],", ""), CandidateResult::malformed);
  EXPECT_EQ(candidates.result_with("memcpy(out, buf, 8);", ""), CandidateResult::failure_gone);
  EXPECT_EQ(candidates.result_with("memset(", "int x = 2147483647; x += in[0]; memset("),
            CandidateResult::unsound);
  EXPECT_NE(candidates.result_with("memset(zeros, 0, 8);", ""), CandidateResult::accepted);
}

TEST(InterestingnessTest, ACrashMustComeFromCodeThatTheControlAndClangTake) {
  const Target target{"sm_90", Route::cubin};
  Candidates candidates("cluster_pointer_segv", setting_of("13.1.80", target),
                        setting_of("13.0.88", target));
  EXPECT_EQ(candidates.result_with("extern \"C\"", ""), CandidateResult::accepted);
  EXPECT_EQ(candidates.result_with("__cluster_map_shared_rank(tile, 1)", "tile"),
            CandidateResult::failure_gone);
  EXPECT_EQ(candidates.result_with("*p = 1;", "int x; int y = x; *p = 1;"),
            CandidateResult::unsound);
}

/// Every field of a case, but for those that say where it came from.
std::string fields_of(Case test_case) {
  test_case.name = test_case.selector = test_case.hash = "";
  test_case.parameters.clear();
  for (BufferSpec& buffer : test_case.buffers) {
    buffer.place.clear();
  }
  return to_wire(test_case);
}

TEST_F(ReductionParts, EveryCaseOfTheSuiteReadsBackFromItsManifest) {
  std::size_t count = 0;
  for (const Case& original : select_cases({}, built_in_suite(), Variants::quick)) {
    if (!original.sweep) {
      const Case moved = moved_to(original, folder() / "reduced.json");
      write_case_files(moved);
      const Case read = read_case(moved.manifest);
      EXPECT_TRUE(fields_of(read) == fields_of(moved)) << original.name;
      ++count;
    }
  }
  EXPECT_GT(count, 50);
}

TEST_F(ReductionParts, RulesAndArraysSurviveWritingAndShrinking) {
  write("k.cu", "");
  write("x.npy", to_npy(generate({Generator::Kind::bits}, ScalarType::f32, 1000)));
  const Case original = read_case(write("k.json", R"({
    "source": "k.cu", "launch": {"grid": 1, "block": 1}, "since": "12.4",
    "reference_toolkit": "12.9.86", "args": [
      {"name": "x", "input": {"file": "x.npy"}},
      {"name": "sums", "type": "f32", "count": 2, "tolerance": {"ulp": 2},
       "sum": {"of": "x[i]", "into": "i % 2", "terms": 9}},
      {"name": "pairs", "type": "u32", "count": 64, "unordered": {"record": 2},
       "ignore": [{"bytes": [1, 3], "every": 8, "bits": "0x0f"}, {"elements": [40, 63]}]}]})"));
  Case moved = moved_to(original, folder() / "out/reduced.json");
  write_case_files(moved);
  const Case read = read_case(moved.manifest);
  EXPECT_EQ(make_inputs(read), make_inputs(original));
  EXPECT_EQ(find_paths(folder(), "out/*.npy").size(), 1);
  EXPECT_THAT(manifest_text(read),
              AllOf(HasSubstr(R"("since": "12.4")"), HasSubstr(R"("reference_toolkit": "12.9.86")"),
                    HasSubstr(R"({"ulp": 2}, "sum": {"of": "x[i]", "into": "i % 2", "terms": 9})"),
                    HasSubstr(R"("unordered": {"record": 2}, "ignore": [{"bytes": [1, 3], )"
                              R"("every": 8, "bits": "0xf"}, {"elements": [40, 63]}])")));
  shrink_lengths(moved, [&](const Case& candidate) {
    write_case_files(moved = candidate);
    return read_case(moved.manifest).buffers.size() == 3;
  });
  EXPECT_EQ(moved.buffers[2].count, 2);
}

TEST_F(ReductionParts, HeadersAreInlinedOnceIfTheyAreGuarded) {
  write("parts/a.h", "#pragma once\n#include \"b.h\"\nint a;");
  write("parts/b.h", "#include \"a.h\"\nROW");
  write("first.h", "int first;");
  write("k.cu", "#include <a.h>\n#include \"parts/b.h\" // again\n#include <cuda_fp16.h>\n");
  const Case original = read_case(write(
      "k.json", R"({"source": "k.cu", "options": ["-Iparts", "--pre-include=first.h", "-G"]})"));
  const Case whole = with_headers_inlined(moved_to(original, folder() / "out/reduced.json"));
  EXPECT_EQ(whole.source().text, "int first;\nROW\nint a;\nROW\n#include <cuda_fp16.h>\n");
  EXPECT_THAT(whole.program.options, ElementsAre("-G"));
  EXPECT_THAT(whole.program.include_folders, IsEmpty());
}

TEST_F(ReductionParts, TheLaunchShrinksToTheLeastThatIsTaken) {
  Case best{.steps = {{Launch{.grid = {1000, 7, 1}, .block = {256, 1, 1}, .shared_bytes = 64}}}};
  shrink_launch(best, [&](const Case& candidate) {
    const bool is_taken =
        candidate.steps[0].launch.block[0] >= 33 && candidate.steps[0].launch.grid[1] >= 7;
    best = is_taken ? candidate : best;
    return is_taken;
  });
  EXPECT_THAT(best.steps[0].launch.grid, ElementsAre(1, 7, 1));
  EXPECT_THAT(best.steps[0].launch.block, ElementsAre(33, 1, 1));
  EXPECT_EQ(best.steps[0].launch.shared_bytes, 0);
}

TEST_F(ReductionParts, AnArgumentGoesWithItsParameter) {
  const Case original{
      .program = {{{.text = "__global__ void __launch_bounds__(1, 2) k(P<1, 2> a, int* b) {}"}}},
      .buffers = {{"a"}, {"b"}},
      .steps = {Step{}}};
  std::vector<std::string> offered;
  drop_arguments(original, [&](const Case& candidate) {
    offered.push_back(candidate.source().text.substr(40) + candidate.buffers.at(0).name);
    return false;
  });
  EXPECT_THAT(offered, ElementsAre("k(P<1, 2> a) {}a", "k( int* b) {}b"));
}

TEST_F(ReductionParts, OnlyWhiteSpaceThatChangesNothingIsLeftOutOfAnEssence) {
  EXPECT_EQ(essence_of("int  x = f( 1 );\n  y;"), essence_of("int\nx=f(1); y;"));
  EXPECT_NE(essence_of("a - -b"), essence_of("a --b"));
  EXPECT_NE(essence_of("f(\"a, b\")"), essence_of("f(\"a,b\")"));
  EXPECT_NE(essence_of("#define A\nb"), essence_of("#define A b"));
}

}  // namespace
}  // namespace kerndiff
