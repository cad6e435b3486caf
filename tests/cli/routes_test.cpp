#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Routes = Program;

TEST_F(Routes, EachCasePassesOrIsACubinWhoseCompileWasJudged) {
  const Run ran = run({"routes", "--toolkit", "12.2.140,13.3.33"});
  EXPECT_EQ(ran.status, 0) << ran.out;
  for (const Json& result : ran.file.at("results")) {
    if (result["status"] != "pass") {
      EXPECT_EQ(result["reason"], "the emulator cannot run a cubin") << result;
      EXPECT_EQ(result["verified"], "compile");
      EXPECT_TRUE(result["route"] == "cubin" || result["case"] == "routes/linked_three_languages");
    }
  }
  EXPECT_EQ(ran.file["toolkits"][0]["loaded_files"].size(), 5);
}

TEST_F(Routes, NvJitLinkIsLoadedOnlyIfSomethingIsAssembled) {
  const auto loaded_for = [&](const char* route) {
    return run({"basics/listed_values", "--route", route})
        .file["toolkits"][0]["loaded_files"]
        .dump();
  };
  EXPECT_THAT(loaded_for("ptx"), HasSubstr("nvJitLink"));
  EXPECT_THAT(loaded_for("cubin"), Not(HasSubstr("nvJitLink")));
}

TEST_F(Routes, AnUnresolvedFunctionIsALinkErrorThatNamesIt) {
  const Run ran = run_kernel("int* out", "extern __device__ int gone(int); out[i] = gone(i);",
                             R"({"name": "out", "type": "i32", "count": 4})");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.reason(), "link: unresolved function 'gone(int)'; looked in k.cu");
  EXPECT_EQ(ran.result()["error"]["class"], "link");
}

TEST_F(Routes, ContractionIsExcusedAndAHazardFoundAfterALinkToo) {
  const Run fused = run({"basics/saxpy", "--route", "lto"});
  EXPECT_THAT(fused.reason(), StartsWith("matches with --fmad=false"));
  const Run racy =
      run_kernel("int* out", "__shared__ int s[4]; s[i] = out[i]; out[i] = s[3 - i];",
                 R"({"name": "out", "type": "i32", "input": [1, 2, 3, 4]})", {"--route", "lto"});
  EXPECT_THAT(racy.reason(), StartsWith("the kernel is at fault"));
}

TEST_F(Routes, ALongLogIsKeptWholeByAWholeRunAndByAStagedOne) {
  const std::string manifest = write_case("#error \x1b[2J // " + std::string(3 * mebibyte, 'x'),
                                          R"("description": "a long line")");
  const Path staged = folder() / "staged";
  ASSERT_TRUE(run_program(command({"run", manifest, "--toolkit", "13.0.88", "--compile-only",
                                   "--out", staged}))
                  .ending.succeeded());
  for (const Run& ran :
       {run({manifest}),
        run_into_new_folder(command({"finish", staged, "--driver", "emulator"}))}) {
    EXPECT_THAT(ran.out, HasSubstr("#error"));
    EXPECT_EQ((ran.out + ran.err).find('\x1b'), std::string::npos);
    EXPECT_LT(ran.out.size(), 10'000);
  }
  const std::vector<Path> logs = find_paths(folder(), "out*/kerndiff-artifacts/k/*.log");
  ASSERT_EQ(logs.size(), 2);
  EXPECT_GT(file_size(logs[0]), 3 * mebibyte);
  EXPECT_TRUE(read_file(logs[0]) == read_file(logs[1]));
}

}  // namespace
}  // namespace kerndiff
