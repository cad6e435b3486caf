#include "harness/capture/jit/recorded_options.hpp"
#include "harness/capture/jit/units.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::capture {
namespace {

TEST(RecordedOptions, TakeEachSpellingOfAValue) {
  const SortedOptions sorted = sort_options({"--gpu-architecture", "compute_90a", "-I", "a b",
                                             "-Ic", "--include-path=d", "-I e", "-D", "N=1", "-D M",
                                             "--std", "c++17", "-Xptxas", "-O1", "-include=p.h"});
  EXPECT_EQ(sorted.arch, "sm_90a");
  EXPECT_THAT(sorted.include_folders, ElementsAre("a b", "c", "d", "e"));
  EXPECT_THAT(sorted.pre_includes, ElementsAre("p.h"));
  EXPECT_THAT(sorted.kept, ElementsAre("-DN=1", "-DM", "--std=c++17", "-Xptxas=-O1"));
}

TEST(RecordedOptions, KeepOnlyWhatShapesTheCode) {
  const SortedOptions sorted =
      sort_options({"-dlto", "-rdc=true", "--pch-dir=/tmp/x", "--time=t.csv", "--no-cache", "-G",
                    "-default-device", "--dopt=on", "-numba-debug"});
  EXPECT_THAT(sorted.kept, ElementsAre("-G", "-default-device", "--dopt=on"));
  EXPECT_TRUE(sorted.is_lto && sorted.uses_precompiled_headers);
}

TEST(RecordedUnits, EachUnitKeepsItsOwnMacros) {
  std::vector<Unit> units = {{.source = {"f.cu", "f"}, .options = {"-DN=2", "-DF(x)=x", "-UM"}},
                             {.source = {"k.cu", "__global__"}, .options = {"-DK"}}};
  keep_macros_apart(units);
  EXPECT_EQ(units[0].source.text, "#define N 2\n#define F(x) x\n#undef M\n#line 1\nf");
  EXPECT_EQ(units[1].source.text, "#define K 1\n#line 1\n__global__");
  EXPECT_THAT(units[0].options, IsEmpty());
}

TEST(RecordedUnits, BitcodeIsNoSourceUnlessItIsLibdevice) {
  const std::string bitcode = "BC\xc0\xde";
  EXPECT_EQ(units_of({{"a", "; text"}, {"", bitcode, true}}, {}).value().size(), 1);
  EXPECT_FALSE(units_of({{"a", "; text"}, {"b.bc", bitcode}}, {}));
}

}  // namespace
}  // namespace kerndiff::capture
