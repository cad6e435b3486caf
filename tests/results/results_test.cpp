#include <nlohmann/json.hpp>
#include <set>

#include "harness/judge/fault.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/results/results_file.hpp"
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

TEST_F(Store, EverySampleOpensWhole) {
  const std::vector<Path> samples = find_paths(SAMPLES, "results-*.json");
  ASSERT_EQ(samples.size(), 6);
  for (const Path& file : samples) {
    const auto written = nlohmann::json::parse(to_json(read_run(file).record)).flatten();
    const auto sample = nlohmann::json::parse(read_file(file)).flatten();
    for (const auto& field : sample.items()) {
      EXPECT_EQ(written.value(field.key(), nlohmann::json("(absent)")), field.value())
          << file << field.key();
    }
  }
}

TEST_F(Store, ARuleIsReadFromItsDataAndOnlyAnOlderFileFromItsWords) {
  const auto read_back = [](const Output& output, const auto& edit) {
    auto record = nlohmann::json::parse(to_json(Result{.verdict = {.outputs = {output}}}));
    edit(record["outputs"][0]);
    return parse_result(record.dump()).verdict.outputs.at(0);
  };
  const auto garble_words = [](nlohmann::json& output) { output["rule"] = "7 ulp, unordered"; };
  const auto drop_data = [](nlohmann::json& output) { output.erase("comparison"); };
  for (const Rule& rule : {Rule{}, Rule{Tolerance::in_ulp(0)}, Rule{Tolerance::within(1e-6, 0.25)},
                           Rule{.terms = Sum{}}, Rule{Tolerance::in_ulp(3), Sum{}},
                           Rule{.unordered_record = 1}, Rule{Tolerance::in_ulp(2), {}, 3}}) {
    EXPECT_EQ(read_back({.rule = rule}, garble_words).rule, rule) << describe(rule);
    EXPECT_EQ(read_back({.rule = rule}, drop_data).rule, rule) << describe(rule);
  }
  EXPECT_EQ(key_of(read_back({.rule = {.terms = MatrixProduct{}}}, garble_words).rule.terms),
            "matmul");
  EXPECT_FALSE(read_back({.is_output = false}, garble_words).is_output);
  EXPECT_FALSE(read_back({.is_output = false}, drop_data).is_output);

  using enum Bound::Kind;
  for (const BoundFigures& bound : {BoundFigures{.rule = "2 ulp", .kind = ulp, .limit = 2},
                                    {.rule = "abs 2.2e-6", .kind = absolute, .limit = 2.2e-6},
                                    {.rule = "abs(x) + 1 ulp", .kind = ulp},
                                    {.rule = "rel 2 * x", .kind = relative},
                                    {.rule = "undefined", .kind = undefined},
                                    {.rule = "none", .kind = none}}) {
    const Output swept{.accuracy = std::make_shared<Accuracy>(Accuracy{.bounds = {bound}})};
    const Output older = read_back(swept, [](nlohmann::json& output) {
      output["accuracy"]["bounds"][0].erase("kind");
      output["accuracy"]["bounds"][0].erase("limit");
    });
    const Output newer = read_back(
        swept, [](nlohmann::json& output) { output["accuracy"]["bounds"][0]["rule"] = "7 ulp"; });
    for (const Output& output : {older, newer}) {
      EXPECT_EQ(output.accuracy->bounds[0].kind, bound.kind) << bound.rule;
      EXPECT_EQ(output.accuracy->bounds[0].limit, bound.limit) << bound.rule;
    }
  }
}

// Files of known failures hold signatures.
TEST_F(Store, SignaturesStayWhatTheyWere) {
  const Path file = Path(SAMPLES) / "results-format-1-nightly.json";
  const RunRecord run = read_run(file).record;
  const auto stored = nlohmann::json::parse(read_file(file)).at("results");
  std::set<std::string> kinds;
  for (std::size_t index = 0; index < stored.size(); ++index) {
    if (stored[index].at("signature").is_string()) {
      EXPECT_EQ(stored[index]["signature"], signature_of(run.results[index].verdict));
      kinds.insert(fault_of(run.results[index].verdict).kind.text());
    }
  }
  EXPECT_THAT(kinds, ElementsAre("crash compile", "fail compile", "fail values"));
}

TEST_F(Store, AResultWithoutIdentitiesIsNotTakenForAnotherError) {
  const Verdict old = read_run(Path(SAMPLES) / "results-format-1.json").record.results[1].verdict;
  Verdict today = fuller_run().results[1].verdict;
  today.status = old.status;
  today.verified = old.verified;
  EXPECT_EQ(classify(old, today), std::nullopt);
  today.error->error_class = ErrorClass::link;
  EXPECT_EQ(classify(old, today), ChangeKind::error_changed);
}

TEST_F(Store, BadResultsAreRefusedWithTheirPlace) {
  const std::string key =
      R"("case": "a", "toolkit": "1", "driver": "d", "device": "d", "arch": "sm_80", "route": "ptx")";
  const auto with_result = [&](const std::string& rest) {
    return R"({"format": 1, "results": [{)" + key + R"(, "status": "pass"}, {)" + key + rest +
           "}]}";
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"results": [{"new": 1}], "kerndiff": "9.0", "format": 2})",
            "it is in format 2, from kerndiff 9.0, and this kerndiff reads up to format 1"},
           {R"({"source": "k.cu"})", "the key 'format' is missing"},
           {"[]", "must be an object"},
           {R"({"format": 1, "results": [3]})", "'results' and 'changes' must be lists of objects"},
           {"{\"format\": 1,\n\"results\": [", "parse error at line 2"},
           {std::string(100'000, '['), "nested more than 32"},
           {with_result(""), "results[1]: the key 'status' is missing"},
           {with_result(R"(, "status": "fine")"), "results[1]: status: \"fine\" is unknown"},
           {with_result(R"(, "status": "fail", "outputs": [{"name": 1}])"),
            "results[1]: outputs: name: type must be string"},
           {with_result(R"(, "status": "fail", "artifacts": ["a/../../b"])"),
            "results[1]: artifacts: \"a/../../b\" is not inside the folder"},
           {with_result(R"(, "status": "fail", "parameters": {"A": "long"})"),
            "results[1]: parameters: they are not those of the case's name"}}) {
    const Path file = write("run/results.json", text);
    EXPECT_THAT(error_of([&] { read_run(folder() / "run"); }),
                StartsWith(file.string() + ": " + cause));
  }
}

TEST_F(Store, AFileThatAnEditorSavedReadsTheSame) {
  const std::string plain = to_json(fuller_run());
  const std::string resaved =
      "\xef\xbb\xbf" + replaced(nlohmann::json::parse(plain).dump(2), "\n", "\r\n");
  EXPECT_EQ(to_json(parse_run(resaved)), to_json(parse_run(plain)));
}

}  // namespace
}  // namespace kerndiff
