// Each group of the built-in suite, but for the known faults and the math sweeps.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

Path suite() {
  return canonical(installed_path("share/kerndiff/cases"));
}

Words sound_groups() {
  Words groups;
  for (const Path& group : find_paths(suite(), "*")) {
    if (is_directory(group) && group.filename() != "faults" && group.filename() != "math") {
      groups.push_back(group.filename());
    }
  }
  return groups;
}

/// Whether a sound case may be skipped there. Any other skip could hide a whole release.
bool is_due_skip(const Json& result) {
  const std::string reason = result["reason"];
  if (reason == "the case is for other archs" ||
      (reason == "the emulator cannot run a cubin" && result["route"] != "ptx")) {
    return true;
  }
  return result["toolkit"] == "11.8.89" &&
         (result["arch"] == "sm_100" || reason.starts_with("the case needs toolkit 12.") ||
          reason == "the toolkit takes another version of NVVM IR" ||
          (reason == "the toolkit lacks nvJitLink" && result["route"] != "ptx"));
}

void expect_passes(const Json& results) {
  EXPECT_THAT(results, Not(IsEmpty()));
  for (const Json& result : results) {
    EXPECT_TRUE(result["status"] == "pass" || (result["status"] == "skip" && is_due_skip(result)))
        << result;
  }
}

class SoundCases : public Program, public ::testing::WithParamInterface<std::string> {};

TEST_P(SoundCases, PassOnBothGenerationsOfNvvm) {
  const Run ran =
      run({GetParam() + "/*", "--toolkit", "11.8.89,13.3.33", "--arch", "sm_80,sm_100"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  expect_passes(ran.file["results"]);
}

TEST_P(SoundCases, PassUnoptimised) {
  const Path copy = folder() / "suite";
  std::filesystem::copy(suite(), copy, std::filesystem::copy_options::recursive);
  for (const Path& path : find_paths(copy / GetParam(), "{,*/}*.json")) {
    Json manifest = Json::parse(read_file(path), nullptr, true, /*ignore_comments=*/true);
    const bool has_ir = manifest.value("source", Json()).dump().find(".ll\"") != std::string::npos;
    if (!has_ir && std::ranges::count(manifest.value("options", Words{}), "-G") == 0) {
      manifest["options"].push_back("-G");
    }
    write_file(path, manifest.dump());
  }
  const Run ran = run({copy / GetParam(), "--arch", "sm_80", "--max-inconclusive", "0"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  expect_passes(ran.file["results"]);
}

INSTANTIATE_TEST_SUITE_P(Suite, SoundCases, ::testing::ValuesIn(sound_groups()),
                         [](const auto& group) { return group.param; });

}  // namespace
}  // namespace kerndiff
