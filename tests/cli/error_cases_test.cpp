#include <map>
#include <set>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using ::testing::Ge;
using ::testing::Pair;

using ErrorCases = Program;

/// The refusal NAME has its twin in NAME_twin.
const std::string twin_ending = "_twin";

std::map<std::string, Json> read_manifests() {
  std::map<std::string, Json> manifests;
  for (const Path& path : find_paths(installed_path("share/kerndiff/cases/errors"), "*.json")) {
    manifests[path.stem()] = Json::parse(read_file(path));
  }
  return manifests;
}

/// The top-level keys in which two manifests differ.
std::set<std::string> differences(const Json& one, const Json& other) {
  std::set<std::string> keys;
  for (const Json& step : Json::diff(one, other)) {
    const auto path = step.at("path").get<std::string>();
    keys.insert(path.substr(1, path.find('/', 1) - 1));
  }
  return keys;
}

TEST_F(ErrorCases, EachRefusalHasAMessageAndATwinThatDiffersInOneKey) {
  const std::map<std::string, Json> manifests = read_manifests();
  ASSERT_THAT(manifests, Not(IsEmpty()));
  for (const auto& [name, manifest] : manifests) {
    SCOPED_TRACE(name);
    if (name.ends_with(twin_ending)) {
      EXPECT_FALSE(manifest.contains("expect"));
      EXPECT_TRUE(manifests.contains(name.substr(0, name.size() - twin_ending.size())));
      continue;
    }
    EXPECT_NE(manifest.at("expect").value("message", ""), "");
    ASSERT_TRUE(manifests.contains(name + twin_ending));
    std::set<std::string> keys = differences(manifest, manifests.at(name + twin_ending));
    keys.erase("description");
    keys.erase("expect");
    EXPECT_EQ(keys.size(), 1);
  }
}

TEST_F(ErrorCases, RefusalsComeFromEveryStageAndTheirTwinsMeetNone) {
  const Run ran = run({"errors", "--toolkit", "13.0.88"});
  EXPECT_EQ(ran.status, 0) << ran.out;
  std::set<std::string> refusals;
  std::map<std::string, int> by_stage;
  std::set<std::string> classes;
  for (const Json& result : ran.file.at("results")) {
    const auto name = result.at("case").get<std::string>();
    const Json error = result.value("error", Json());
    EXPECT_EQ(result["status"], "pass") << result;
    ASSERT_EQ(error.is_null(), name.ends_with(twin_ending)) << result;
    if (!error.is_null() && refusals.insert(name).second) {
      ++by_stage[error.at("stage")];
      classes.insert(error.at("class").get<std::string>());
    }
  }
  EXPECT_EQ(2 * refusals.size(), read_manifests().size());
  EXPECT_THAT(by_stage,
              ElementsAre(Pair("compile", Ge(40)), Pair("execute", Ge(15)), Pair("launch", Ge(8)),
                          Pair("link", Ge(12)), Pair("load", Ge(8))));
  EXPECT_THAT(classes, ElementsAre("assert", "compile", "illegal-address", "launch", "link", "load",
                                   "misaligned-address", "trap"));
}

// A GPU's driver refuses PTX in the words of ptxas, and the emulator in its own.
TEST_F(ErrorCases, ThePatternsForMalformedPtxFitPtxasToo) {
  const Path suite = installed_path("share/kerndiff/cases/errors");
  for (auto& [name, manifest] : read_manifests()) {
    const Json expect = manifest.value("expect", Json::object());
    static const std::set<std::string> statuses{"INVALID_IMAGE", "UNSUPPORTED_PTX_VERSION"};
    if (expect.value("error", "") == "load" && !statuses.contains(expect.at("message"))) {
      manifest["source"] = suite / manifest["source"].get<std::string>();
      manifest["expect"]["error"] = "compile";
      write("assembled/" + name + ".json", manifest.dump());
    }
  }
  const Run ran = run({folder() / "assembled", "--route", "cubin"});
  EXPECT_EQ(ran.status, 0) << ran.out;
  ASSERT_GE(ran.file.at("results").size(), 6);
  for (const Json& result : ran.file["results"]) {
    EXPECT_THAT(result["reason"].get<std::string>(), StartsWith("as expected: ptxas")) << result;
  }
}

}  // namespace
}  // namespace kerndiff
