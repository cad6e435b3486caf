// What real compilers say, as a user sees it: causes, changes between releases, and parameters.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Messages = Program;

Words changes_in(const Json& file) {
  Words changes;
  for (const Json& change : file["changes"]) {
    changes.push_back(change["change"].get<std::string>() + " " + change["to"].get<std::string>());
  }
  return changes;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replaced(text, part, "").size()) / part.size();
}

TEST_F(Messages, TheCauseIsTheFirstLineOfBothStreams) {
  std::string source;
  for (int index = 0; index < 120; ++index) {
    source += fmt::format("__device__ void f{0}() {{ int unused{0}; }}\n", index);
  }
  source += "__device__ void f7() {}\n__device__ int x() { return y; }\n";
  source += "__device__ int z() { return y; }\n";
  const Run ran = run({write_case(source, R"("options": [])")});
  const std::string cause = R"(k.cu(121): error: function "f7" has already been defined)";
  EXPECT_THAT(ran.out, StartsWith("FAIL k: " + cause));
  EXPECT_THAT(ran.err, StartsWith("[1/1] fail k (13.0.88, sm_80, ptx, emulator): " + cause));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("further [^\n]*\"y\" is undefined \\(2 times\\)\n"
                                                " +warning [^\n]*, and 119 more\n +log "));
  const Json& first = ran.result()["diagnostics"][0];
  EXPECT_EQ(first["file"], "k.cu");
  EXPECT_EQ(first["line"], 121);
  EXPECT_EQ(first["tool"], "front-end");
  EXPECT_EQ(ran.result()["diagnostics"].size(), 2 + 16);
  EXPECT_EQ(ran.result()["different_warnings"], 120);
}

// A signature is made from the identity, so a change here voids users' known failures.
TEST_F(Messages, TheIdentitiesOfLiveErrorsStayWhatTheyWere) {
  const std::map<std::string, std::string> released{
      {"errors/assert", "ef9ef1af32ab"},
      {"errors/function_defined_twice", "1fa7f6e3b178"},
      {"errors/header_included_twice", "42537fe8e9d5"},
      {"errors/host_header", "655ab6f5255d"},
      {"errors/ir_type_mismatch", "fafce1cebc26"},
      {"errors/launch_bounds", "fb3bcaff948f"},
      {"errors/link_variable_undefined", "ccf24ebbb18f"},
      {"errors/load_label_undefined", "9ada7ee69fbc"},
      {"errors/misaligned_load", "fe7913391c80"},
      {"errors/option_dialect", "753d1d8198d9"},
      {"errors/ptxas_syntax", "ced193f9e1f5"},
      {"errors/trap", "60d21a8ea071"},
      {"faults/asm_non_ascii_window", "37b4c13ab0ea"},
      {"faults/self_pointer_exit", "9d4ee663c0f4"}};
  Words arguments{"--retries", "0"};
  for (const auto& [name, identity] : released) {
    arguments.push_back(name);
  }
  const Run ran = run(arguments);
  std::map<std::string, std::string> live;
  for (const Json& result : ran.file["results"]) {
    live[result["case"]] = result["error"]["identity"].get<std::string>().substr(0, 12);
  }
  EXPECT_EQ(live, released);
}

TEST_F(Messages, AnExpectedErrorIsShownAndAddedDetailIsNoChange) {
  const Run ran = run({"faults/duplicate_after_warnings", "--toolkit", "12.4.127,12.6.85"});
  EXPECT_THAT(std::string(split(ran.out, '\n')[0]), HasSubstr("has already been defined"));
  EXPECT_NE(ran.file["results"][0]["reason"], ran.file["results"][1]["reason"]);
  EXPECT_THAT(changes_in(ran.file), IsEmpty());
}

TEST_F(Messages, ARewordedErrorChangesAtItsEdges) {
  const Run ran =
      run({"faults/atomic_order_reworded", "--toolkit", "12.6.85,12.8.61,12.8.93,12.9.41,12.9.86"});
  EXPECT_EQ(ran.status, 0);
  ASSERT_THAT(changes_in(ran.file), ElementsAre("error-changed 12.8.61", "error-changed 12.9.41"));
  const Json& change = ran.file["changes"][1];
  EXPECT_EQ(change["from_messages"][0], ran.file["results"][2]["error"]["message"]);
  EXPECT_THAT(ran.out, HasSubstr(fmt::format("  12.8.93  pass  {}\n  12.9.41  pass  {}\n",
                                             change["from_messages"][0].get<std::string>(),
                                             change["to_messages"][0].get<std::string>())));
}

TEST_F(Messages, ACrashThatBecomesAnErrorIsAChangedError) {
  const Run ran = run({"faults/self_pointer_exit", "--toolkit", "12.2.140,12.4.127"});
  ASSERT_THAT(changes_in(ran.file), ElementsAre("error-changed 12.4.127"));
  EXPECT_EQ(ran.file["changes"][0]["from_status"], "crash");
  EXPECT_THAT(ran.out, HasSubstr("12.2.140  crash  the compiler exited with status 1"));
}

TEST_F(Messages, ANewWarningIsAChangeAtItsEdge) {
  const Run ran =
      run({"faults/double4_deprecated", "--toolkit", "12.9.41,12.9.86,13.0.48,13.0.88"});
  EXPECT_EQ(ran.status, 0);
  ASSERT_THAT(changes_in(ran.file), ElementsAre("warnings-changed 13.0.48"));
  EXPECT_THAT(ran.file["changes"][0]["from_messages"], IsEmpty());
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("13.0.48  pass  [^\n]*double4[^\n]*deprecated"));
}

TEST_F(Messages, ASweepHasItsWarningsToo) {
  const Run ran =
      run({"math/f32/fabsf", "--toolkit", "12.6.85,12.8.61", "--arch", "sm_60", "--input=1"});
  EXPECT_THAT(changes_in(ran.file), ElementsAre("warnings-changed 12.8.61")) << ran.err;
  EXPECT_THAT(ran.file["results"][1]["diagnostics"].dump(), HasSubstr("deprecated"));
}

TEST_F(Messages, TheDecidingParameterIsNamedAndItsCauseToldOnce) {
  const Run ran = run({write_case(
      R"(__global__ void k(REAL* out) { static_assert(SIZE < 9, "too big"); *out = SIZE; })",
      R"("axes": [{"name": "REAL", "types": ["f32", "i64"]}, {"name": "SIZE", "values": [1, 9, 10]}],
         "launch": {"grid": 1, "block": 1}, "args": [{"name": "out", "type": "$REAL", "count": 1}])")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["parameters"], (Json{{"REAL", "f32"}, {"SIZE", "1"}}));
  EXPECT_EQ(ran.result()["status"], "pass");
  EXPECT_EQ(ran.file["deciding_parameters"][0]["fails_when"],
            Json::parse(R"({"SIZE":["10","9"]})"));
  EXPECT_THAT(ran.out, HasSubstr("k: SIZE decides: it fails only when SIZE=10|9 (4 of 6"));
  EXPECT_EQ(occurrences(ran.out, "too big"), 1);
  EXPECT_EQ(occurrences(ran.err, "too big"), 1);
}

TEST_F(Messages, NothingGrowsWithAHundredMegabytesOfHostileLog) {
  std::string source = "#define TEN(x) x x x x x x x x x x\n";
  for (int index = 0; index < 1000; ++index) {
    source += fmt::format(
        "[[deprecated(\"{} \x1b[2J\a\xc2\x9b\" TEN(TEN(TEN(\"{}\"))))]] "
        "__device__ void f{}() {{}}\n__device__ void g{}() {{ f{}(); }}\n",
        index, std::string(101, 'w'), index, index, index);
  }
  source += "#error \x1b]0;title\a\n";
  const Run ran = run({write_case(source, R"("timeout_s": 300)")});
  const Path out = folder() / "out1";
  ASSERT_GT(file_size(out / ran.result()["artifacts"].at(0).get<std::string>()), 100'000'000);
  const std::string results = read_file(out / "results.json");
  EXPECT_LT(results.size(), 30'000);
  EXPECT_LT(ran.out.size() + ran.err.size(), 2000);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("\\x1b"), HasSubstr("and at least 255 more")));
  EXPECT_THAT(results, Not(HasSubstr("\\u00")));
  const std::string shown = replaced(ran.out + ran.err + results, "\n", "");
  EXPECT_EQ(printable(shown), shown);
}

}  // namespace
}  // namespace kerndiff
