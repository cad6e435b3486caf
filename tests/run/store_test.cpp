#include <nlohmann/json.hpp>

#include "harness/judge/accuracy.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/store/results_file.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Store = InFolder;

RunRecord sample_run() {
  const ResultKey key{"sample", "13.0.88", "emulator", "emulator", "sm_80"};
  const Element element{1, 0x3f800001, 0x3f800000, 1};
  const Output output{.name = "out",
                      .type = ScalarType::f32,
                      .checked = 2,
                      .mismatches = 1,
                      .max_ulp = 1,
                      .max_ulp_exact = 0.75,
                      .worst = element,
                      .inputs_of_worst = {{"x[1]", Buffer::filled(ScalarType::i8, 1, 0xff)}},
                      .first_mismatches = {element},
                      .suggestion = R"({"ulp": 1})",
                      .digest = "d1"};
  const Failure failure{.code = 6, .code_name = "NVRTC_ERROR_COMPILATION", .message = "bad \xff"};
  RunRecord run{.toolkits = {{"13.0.88", "cache", {"libnvrtc.so.13"}, {"include"}}},
                .drivers = {{"emulator", "emulator", true, "13.0", "libemulator.so"}},
                .changes = {{key, "12.9.86", "13.0.88", ChangeKind::regressed}}};
  for (const Verdict& verdict : {Verdict{Status::fail, "off", Verified::run, true, {}, {output}},
                                 Verdict{Status::pass, "a\nb", Verified::compile, false, failure},
                                 Verdict{Status::skip, "the toolkit lacks sm_80"}}) {
    run.results.push_back({key, Depth::quick, "h1", verdict, {"kerndiff", "run"}, {"a.ptx"}});
  }
  return run;
}

/// With parameters, diagnostics, printed lines and a sweep's figures.
RunRecord fuller_run() {
  const ResultKey key{"sample+REAL=f32", "13.0.88", "emulator", "emulator", "sm_80"};
  const std::string input = "0x1p+0";
  const Output output{
      .name = "y",
      .type = ScalarType::f32,
      .checked = 8,
      .max_ulp = 1,
      .digest = "d1",
      .accuracy = std::make_shared<Accuracy>(Accuracy{
          .operands = {"x"},
          .inputs = 8,
          .bounds = {{"2 ulp", "x > 0", 8, 0, 1}},
          .histogram = {{0, 0, 7}, {1, 1, 1}},
          .binades = {{0, 0.75}},
          .worst = {{input, 0x40000001, 0x40000000, 1, 0.75}},
          .drift = Drift{"12.9.86", 1, 0, 1, 1, input, 0x40000000, 0x40000001, 0.5, 0.75}})};
  const Diagnostic error{.file = "k.cu", .line = 3, .message = "bad", .count = 2};
  const Diagnostic warning{.severity = Severity::warning, .code = "177-D", .message = "unused"};
  const Failure failure{.code = 6, .message = "k.cu(3): error: bad", .count = 2, .cause = error};
  const Printed printed{3, {{"a", 3}}, true, true, {{"a", 3, 2}}, "d2"};
  RunRecord run{
      .changes = {{key, "12.9.86", "13.0.88", ChangeKind::drifted, {output}},
                  {key,
                   "12.9.86",
                   "13.0.88",
                   ChangeKind::error_changed,
                   {},
                   Status::crash,
                   Status::fail,
                   {"the compiler died of SIGSEGV"},
                   {failure.message}}},
      .deciders = {
          {{"sample", "13.0.88", "emulator", "emulator", "sm_80"}, 1, 1, {{"REAL", {"f32"}}}}}};
  for (const Verdict& verdict :
       {Verdict{.status = Status::pass, .verified = Verified::run, .outputs = {output}},
        Verdict{.status = Status::fail, .error = failure, .diagnostics = {error, warning}},
        Verdict{.status = Status::fail, .printed = printed, .context = 2}}) {
    run.results.push_back({.key = key, .verdict = verdict, .parameters = {{"REAL", "f32"}}});
  }
  return run;
}

// Fields may be added, but a released one keeps its name, type and meaning.
TEST_F(Store, WritesEveryFieldOfTheFormat1Samples) {
  for (const auto& [name, run] : {std::pair{"results-format-1.json", sample_run()},
                                  {"results-format-1-fuller.json", fuller_run()}}) {
    const auto written = nlohmann::json::parse(to_json(run)).flatten();
    auto sample = nlohmann::json::parse(read_file(Path(SAMPLES) / name)).flatten();
    sample.erase("/kerndiff");
    ASSERT_GT(sample.size(), 100);
    for (const auto& field : sample.items()) {
      EXPECT_EQ(written.value(field.key(), nlohmann::json("(absent)")), field.value())
          << name << field.key();
    }
  }
}

TEST_F(Store, ResultsAreNeverOverwrittenUnasked) {
  const Path old_results = write("results.json", "old");
  const Path old_code = write("kerndiff-artifacts/old.ptx", "");
  const Path notes = write("notes.txt", "");
  EXPECT_THAT(error_of([&] { const OutputFolder again(folder(), Start::fresh); }),
              HasSubstr("already holds results"));

  const OutputFolder again(folder(), Start::overwrite);
  const std::vector<std::string> kept = again.keep_artifacts({"a/b", "1.2.3"}, {.log = "log"});
  EXPECT_EQ(read_file(old_results), "old");
  EXPECT_TRUE(exists(old_code));
  RunRecord run = sample_run();
  again.publish(run);
  EXPECT_EQ(read_file(old_results), to_json(run));
  EXPECT_EQ(read_file(folder() / kept.at(0)), "log");
  EXPECT_FALSE(exists(old_code));
  EXPECT_TRUE(exists(notes));
}

TEST_F(Store, TwoRunsCannotShareAFolder) {
  const OutputFolder first(folder(), Start::fresh);
  EXPECT_THAT(error_of([&] { const OutputFolder second(folder(), Start::overwrite); }),
              StartsWith("another run is writing to"));
}

}  // namespace
}  // namespace kerndiff
