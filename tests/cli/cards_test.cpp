// Cards, clusters, tensor maps and textures, as a user meets them.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class Cards : public Program {
 protected:
  /// A copy of a built-in case, with one piece of a file's text replaced.
  std::string edited(const std::string& name, const std::string& file, const std::string& text,
                     const std::string& replacement) {
    const Path group = Path(name).parent_path();
    const Path copy = folder() / fmt::format("copy{}", ++copies_);
    std::filesystem::copy(canonical(installed_path("share/kerndiff/cases")) / group, copy);
    std::string whole = read_file(copy / file);
    write_file(copy / file, whole.replace(whole.find(text), text.size(), replacement));
    return copy / Path(name).filename().concat(".json");
  }

 private:
  int copies_ = 0;
};

TEST_F(Cards, TheCardDecidesTheBitsAndBothAreWithinTheBound) {
  const Run ran = run({"tensor/attention", "--arch", "sm_80", "--driver",
                       "emulator:sm_80,emulator:sm_86,emulator:sm_90"});
  ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
  const Json& results = ran.file.at("results");
  ASSERT_EQ(results.size(), 3);
  const auto digest = [&](std::size_t index) { return results[index]["outputs"][0].at("digest"); };
  EXPECT_EQ(digest(0), digest(1));
  EXPECT_NE(digest(1), digest(2));
  EXPECT_EQ(ran.file.at("changes").size(), 1) << ran.out;
}

TEST_F(Cards, ARuleThatNoRecordingProvesIsApproximated) {
  EXPECT_EQ(run({"tensor/mma_f16", "--arch", "sm_80"}).result().at("approximated"), false);
  const Run ran = run({"tensor/mma_f16", "--arch", "sm_80", "--driver", "emulator:sm_121"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_EQ(ran.result().at("approximated"), true);
}

TEST_F(Cards, OneSkipsCodeThatItCannotRunAndAnUnknownOneIsNamed) {
  EXPECT_EQ(run({"async/cluster_read", "--arch", "sm_90", "--driver", "emulator:sm_80"}).reason(),
            "the emulated card is sm_80, and cannot run code for sm_90");
  const Run unknown = run({"tensor/mma_f16", "--driver", "emulator:sm_91"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("the emulator's cards are sm_75, sm_80"));
}

TEST_F(Cards, ALostTermOfAProductOnTensorCoresFails) {
  const Run ran = run(
      {edited("tensor/tiled_product", "tiled_product.cu", "start < depth", "start < depth - step"),
       "--arch", "sm_80"});
  EXPECT_NE(ran.result().at("status"), "pass");
  EXPECT_THAT(ran.reason(), HasSubstr("where its terms allow"));
}

TEST_F(Cards, ATileThatIsReadBeforeItsWaitIsTheKernelsFault) {
  const Run ran =
      run({edited("async/tensor_load", "tensor_load.cu", "full.wait(0)", "__syncthreads()"),
           "--arch", "sm_90"});
  EXPECT_EQ(ran.result().at("status"), "error");
  EXPECT_THAT(ran.reason(), HasSubstr("does not wait for the bulk copy"));
}

TEST_F(Cards, ABoxThatStartsInsideAUnitFaults) {
  const Run ran =
      run({edited("async/tensor_load", "tensor_load.json", "\"value\": 8", "\"value\": 9"),
           "--arch", "sm_90"});
  EXPECT_THAT(ran.reason(), HasSubstr("from byte 36 of a row, which is no multiple of 16"));
}

TEST_F(Cards, TheHostGivesASumOnTensorCoresOnlyIfEveryCardGivesTheSame) {
  const Run exact = run({"tensor/wmma_whole"});
  EXPECT_EQ(exact.status, 0) << exact.out << exact.err;
  EXPECT_THAT(exact.out, Not(HasSubstr("the unoptimised build")));
  const Run rounded = run(
      {edited("tensor/wmma_whole", "wmma_whole.json", "whole\": [-9, 9]", "uniform\": [-9, 9]")});
  EXPECT_EQ(rounded.status, 0) << rounded.out << rounded.err;
  EXPECT_THAT(rounded.out, HasSubstr("the unoptimised build"));
}

TEST_F(Cards, TheHostRunsTheBlocksOfAClusterOrOfACooperativeGridTogether) {
  const Run ran = run({"async/cluster_reduce_scatter", "async/cluster_halo",
                       "async/cluster_split_barrier", "async/grid_scan", "--arch", "sm_90"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  ASSERT_EQ(ran.file.at("results").size(), 4);
  for (const Json& result : ran.file.at("results")) {
    EXPECT_EQ(result.at("reference"), "host") << result;
  }
}

TEST_F(Cards, AMissingBarrierInALargeGridIsARace) {
  const Run ran =
      run({edited("async/grid_scan", "grid_scan.cu", "grid.sync()", "__syncthreads()")});
  EXPECT_EQ(ran.result().at("status"), "error");
  EXPECT_THAT(ran.reason(), HasSubstr("race"));
}

TEST_F(Cards, AnAsynchronousStoreNeedsItsWait) {
  const Run ran = run({edited("async/cluster_store_async", "cluster.cu",
                              "full.wait(0);\n  out[at] = received[63 - threadIdx.x].x",
                              "cluster_sync();\n  out[at] = received[63 - threadIdx.x].x"),
                       "--arch", "sm_90"});
  EXPECT_THAT(ran.reason(), HasSubstr("does not wait for"));
}

TEST_F(Cards, AnAccessOutsideASurfaceFaults) {
  const Run ran =
      run({edited("textures/surface_zero", "surface_zero.json", "ModeZero", "ModeTrap")});
  EXPECT_NE(ran.result().at("status"), "pass");
  EXPECT_THAT(ran.reason(), HasSubstr("outside a surface"));
}

TEST_F(Cards, AMistakeInATextureIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"("texture": {"extents": [8, 7]})", "the texels have 56 elements, and the buffer has 64"},
      {R"("texture": {"channels": 3})", "must be 1, 2 or 4"},
      {R"("texture": {"filter": "linear"})", "integers can be filtered only with"},
      {R"("texture": {"read": "float"})", "only integers of 8 or 16 bits"},
      {R"("texture": {}, "surface": {"extents": [64]})", "only a plain buffer"},
      {R"("texture": {"extents": [4, 4, 4], "cube": true})", "a cube has six square faces"},
      {R"("surface": {})", "extents"}};
  for (const auto& [keys, message] : mistakes) {
    const Run ran =
        run({write_case("", fmt::format(R"("launch": {{"grid": 1, "block": 1}}, "args": [
        {{"name": "in", "type": "i32", "count": 64, {}}}])",
                                        keys))});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST_F(Cards, AMistakeInATensorMapIsNamedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"("extents": [16, 5], "box": [4, 4])", "the tensor reaches past the buffer's 64 elements"},
      {R"("extents": [6, 4], "box": [4, 4])", "each stride must be a multiple of 16 bytes"},
      {R"("extents": [16, 4], "box": [3, 4])", "its first extent must be a multiple of 16 bytes"},
      {R"("extents": [16, 4], "box": [16, 4], "swizzle": 32)", "hold a row of the box"},
      {R"("extents": [64], "box": [4], "fill": "nan")", "only floats of 16 bits or more"}};
  for (const auto& [keys, message] : mistakes) {
    const Run ran =
        run({write_case("", fmt::format(R"("launch": {{"grid": 1, "block": 1}}, "args": [
        {{"name": "in", "type": "i32", "count": 64, "tensor_map": {{{}}}}}])",
                                        keys))});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr("tensor_map"), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace kerndiff
