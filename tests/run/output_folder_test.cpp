#include "harness/run/output_folder.hpp"

#include "harness/results/results_file.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Store = InFolder;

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
  RunRecord run;
  again.publish(run);
  EXPECT_EQ(read_file(old_results), to_json(run));
  EXPECT_EQ(read_file(folder() / kept.at(0)), "log");
  EXPECT_FALSE(exists(old_code));
  EXPECT_TRUE(exists(notes));
}

TEST_F(Store, ArtifactsGetNamesThatEveryUploadTakes) {
  const OutputFolder out(folder(), Start::fresh);
  const auto path_for = [&](const std::string& name) {
    return out.keep_artifacts({name, "1.2.3", "", "", "sm_80"}, {.ptx = "code"}).at(0);
  };
  EXPECT_EQ(path_for("group/op+N=1"), "kerndiff-artifacts/group/op+N=1/1.2.3-sm_80-ptx.ptx");
  EXPECT_THAT(path_for("op+OP=ops::Plus<int>"),
              StartsWith("kerndiff-artifacts/op+OP=ops__Plus_int_-"));
  EXPECT_NE(path_for("op+OP=<"), path_for("op+OP=>"));
  EXPECT_EQ(path_for(std::string(250, '*') + "\"?\\|").find_first_of("*\"?\\|"), std::string::npos);
  EXPECT_THAT(out.keep_sources({.name = "a", .program = {{{"/b:c.cu"}}}}).at(0),
              ::testing::MatchesRegex("kerndiff-artifacts/a/source/b_c-[0-9a-f]{8}.cu"));
}

TEST_F(Store, TwoRunsCannotShareAFolder) {
  const OutputFolder first(folder(), Start::fresh);
  EXPECT_THAT(error_of([&] { const OutputFolder second(folder(), Start::overwrite); }),
              StartsWith("another run is writing to"));
}

TEST_F(Store, ANameFromAFileLeadsNowhereOutsideTheFolder) {
  const OutputFolder out(folder() / "out", Start::fresh);
  RunRecord run{.results = {{.key = {"../../../escaped"}, .artifacts = {write("a.ptx", "code")}}}};
  EXPECT_THAT(error_of([&] { out.publish(run); }), HasSubstr("it would lie outside"));
  EXPECT_FALSE(exists(folder() / "escaped"));
}

TEST_F(Store, AFileThatAMergeCannotFindIsForgotten) {
  const OutputFolder out(folder() / "out", Start::fresh);
  RunRecord run{.results = {{.key = {"a", "1.2.3"},
                             .artifacts = {folder() / "gone.log", write("a.ptx", "code")}}}};
  out.publish(run);
  ASSERT_EQ(run.results[0].artifacts.size(), 1);
  EXPECT_EQ(read_file(out.path() / run.results[0].artifacts[0]), "code");
}

}  // namespace
}  // namespace kerndiff
