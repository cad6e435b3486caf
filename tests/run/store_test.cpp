#include <nlohmann/json.hpp>

#include "harness/run/output_folder.hpp"
#include "harness/run/results_file.hpp"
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
                .drivers = {{"emulator", "", {"emulator", 120, 13000, true, "libemulator.so"}}},
                .changes = {{key, "12.9.86", "13.0.88", ChangeKind::regressed}}};
  for (const Verdict& verdict : {Verdict{Status::fail, "off", Verified::run, true, {}, {output}},
                                 Verdict{Status::pass, "a\nb", Verified::compile, false, failure},
                                 Verdict{Status::skip, "the toolkit lacks sm_80"}}) {
    run.results.push_back({key, Depth::quick, "h1", verdict, {"kerndiff", "run"}, {"a.ptx"}});
  }
  return run;
}

// Fields may be added, but a released one keeps its name, type and meaning.
TEST_F(Store, WritesEveryFieldOfTheFormat1Sample) {
  const auto written = nlohmann::json::parse(to_json(sample_run())).flatten();
  auto sample = nlohmann::json::parse(read_file(SAMPLES "/results-format-1.json")).flatten();
  sample.erase("/kerndiff");
  ASSERT_GT(sample.size(), 100);
  for (const auto& field : sample.items()) {
    EXPECT_EQ(written.value(field.key(), nlohmann::json("(absent)")), field.value()) << field.key();
  }
}

TEST_F(Store, ResultsAreNeverOverwrittenUnasked) {
  const Path old_results = write("results.json", "old");
  const Path old_code = write("kerndiff-artifacts/old.ptx", "");
  const Path notes = write("notes.txt", "");
  EXPECT_THAT(error_of([&] { const OutputFolder again(folder(), false); }),
              HasSubstr("already holds results"));

  const OutputFolder again(folder(), true);
  const std::vector<std::string> kept = again.keep_artifacts({"a/b", "1.2.3"}, {.log = "log"});
  EXPECT_EQ(read_file(old_results), "old");
  EXPECT_TRUE(exists(old_code));
  again.publish("new");
  EXPECT_EQ(read_file(old_results), "new");
  EXPECT_EQ(read_file(folder() / kept.at(0)), "log");
  EXPECT_FALSE(exists(old_code));
  EXPECT_TRUE(exists(notes));
}

TEST_F(Store, TwoRunsCannotShareAFolder) {
  const OutputFolder first(folder(), false);
  EXPECT_THAT(error_of([&] { const OutputFolder second(folder(), true); }),
              StartsWith("another run is writing to"));
}

}  // namespace
}  // namespace kerndiff
