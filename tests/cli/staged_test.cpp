#include "harness/case/npy.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class Staged : public Program {
 protected:
  Outcome stage(Words arguments) {
    arguments.insert(arguments.begin(), "run");
    arguments.insert(arguments.end(), {"--compile-only", "--out", folder() / "staged/"});
    return run_program(command(arguments));
  }

  /// Finishes a moved copy where there is no toolkit, no compiler and no other program.
  Run finish_elsewhere(const std::string& driver) {
    const Path there = folder() / "another machine";
    if (!exists(there)) {
      rename(folder() / "staged", there);
    }
    return run_into_new_folder({{there / "bin/kerndiff", "finish", there, "--driver", driver},
                                {"PATH=/nowhere", "KERNDIFF_CACHE=/nowhere", "LD_DEBUG=libs"}});
  }
};

TEST_F(Staged, ArraysInFilesGoAlong) {
  const Path array = write("x.npy", to_npy(Buffer::filled(ScalarType::i32, 4, 1)));
  const std::string manifest = write_case("__global__ void k(int* x) { x[threadIdx.x] += 1; }",
                                          R"("launch": {"grid": 1, "block": 4},
                    "args": [{"name": "x", "input": {"file": ")" +
                                              array.string() + "\"}}]");
  ASSERT_TRUE(stage({manifest, "--toolkit", "13.0.88"}).ending.succeeded());
  remove(array);
  EXPECT_EQ(finish_elsewhere("emulator").result().at("status"), "pass");
}

TEST_F(Staged, FinishingElsewhereGivesTheResultsOfAWholeRun) {
  const std::string racy = write_case(
      "__global__ void k(int* out) { __shared__ int s[64]; s[threadIdx.x] = *out;\n"
      "  out[1 + threadIdx.x] = s[63 - threadIdx.x]; }",
      R"("launch": {"grid": 1, "block": 64},
         "args": [{"name": "out", "type": "i32", "count": 65, "input": {"fill": 1}}])");
  const Words plan{"basics/*", "errors/assert*",     "errors/static*",
                   "ptx/*",    "faults/mul24_widen", "faults/cluster_pointer_segv",
                   racy,       "--toolkit",          "12.6.85,13.1.80"};
  const Run whole = run(plan);
  const Outcome staged = stage(plan);
  ASSERT_TRUE(staged.ending.succeeded()) << staged.err;
  EXPECT_FALSE(exists(folder() / "staged/results.json"));
  remove_all(folder() / "case");

  const Run finished = finish_elsewhere("emulator");
  EXPECT_EQ(finished.status, whole.status);
  for (const char* part : {"results", "changes", "toolkits"}) {
    EXPECT_EQ(without_times(finished.file.at(part)), without_times(whole.file.at(part)));
  }
  EXPECT_THAT(finished.err,
              ::testing::ContainsRegex("calling init: [^\n]*another machine[^\n]*libstdc"));
}

TEST_F(Staged, ARaceOnGlobalMemoryIsStillTheKernelsOwn) {
  const std::string racy =
      write_case("__global__ void k(int* out) { out[threadIdx.x] = out[63 - threadIdx.x] + 1; }",
                 R"("launch": {"grid": 1, "block": 64},
                    "args": [{"name": "out", "type": "i32", "count": 64, "input": {"fill": 1}}])");
  const Run whole = run({racy});
  EXPECT_THAT(whole.reason(), StartsWith("the kernel is at fault"));
  ASSERT_TRUE(stage({racy, "--toolkit", "13.0.88"}).ending.succeeded());
  EXPECT_EQ(without_times(finish_elsewhere("emulator").result()), without_times(whole.result()));
}

TEST_F(Staged, AGpuNeedsNothingButTheFolder) {
  ASSERT_TRUE(stage({"basics/saxpy", "--toolkit", "13.0.88"}).ending.succeeded());
  const Run finished = finish_elsewhere(installed_path("tests/libmock_gpu.so"));
  EXPECT_EQ(finished.result()["device"], "Mock GPU");
  EXPECT_EQ(finished.result()["arch"], "sm_80");
  EXPECT_THAT(finished.reason(), StartsWith("matches with --fmad=false"));
}

TEST_F(Staged, ADamagedOrForeignFolderIsRefusedByName) {
  const Words plan{"basics/listed_values", "--toolkit", "13.0.88"};
  const auto complaint = [&] {
    const Run ran = run_into_new_folder(command({"finish", folder() / "staged"}));
    EXPECT_EQ(ran.status, 2);
    return ran.err;
  };
  EXPECT_THAT(complaint(), HasSubstr("holds no compiled run"));
  ASSERT_TRUE(stage(plan).ending.succeeded());
  EXPECT_THAT(stage(plan).err, HasSubstr("is not empty"));

  for (const Path& code : find_paths(folder(), "staged/staged/cache/*/code-*")) {
    std::filesystem::resize_file(code, file_size(code) - 5);
  }
  EXPECT_THAT(complaint(), ::testing::ContainsRegex("staged/cache/.*: the data is damaged"));
  write("staged/staged/program", "other");
  EXPECT_THAT(complaint(), HasSubstr("compiled by another build of kerndiff"));
}

}  // namespace
}  // namespace kerndiff
