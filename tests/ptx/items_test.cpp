#include "harness/ptx/items.hpp"

#include <gmock/gmock.h>

#include "harness/ptx/interface.hpp"

namespace kerndiff {
namespace {

using namespace ::testing;

TEST(Interface, GivesTheParametersOfEachKernelOnce) {
  const std::vector<Kernel> kernels = kernels_in(
      ".version 99.0 .entry k(.param .u64 .ptr .global .align 1 a, .param .align 8 .b8 b[0x10], "
      ".param .future c); .func (.param .b32 r) f() { } /* .entry hidden() {} */ "
      ".visible .entry k() .maxntid 1, 2 { } .entry bare { }");
  ASSERT_THAT(kernels, ElementsAre(Field(&Kernel::symbol, "k"),
                                   ::testing::AllOf(Field(&Kernel::symbol, "bare"),
                                                    Field(&Kernel::parameters, IsEmpty()))));
  EXPECT_THAT(kernels[0].parameters,
              ElementsAre(FieldsAre("u64", 8, true, "a"), FieldsAre("b8", 16, false, "b"),
                          FieldsAre("", 0, false, "c")));
}

TEST(Interface, GivesTheVariablesThatAModuleDefines) {
  using enum ptx::Space;
  EXPECT_THAT(variables_in(".visible .const .align 4 .b8 taps[12] = {0, 1}; .shared .b8 tile[4];"
                           ".global .attribute(.managed) .v2 .f64 pair, grid[2][3];"
                           ".extern .global .u32 elsewhere; .entry k() { .local .b8 frame[8]; }"
                           ".global .u16 rows[][2] = {{1, 2}, {3, 4}, {5, 6}}, last = 1;"),
              ElementsAre(FieldsAre("taps", constant, 12), FieldsAre("pair", global, 16),
                          FieldsAre("grid", global, 96), FieldsAre("rows", global, 12),
                          FieldsAre("last", global, 2)));
}

TEST(Interface, GivesTheVersionAndTheTarget) {
  const std::string text = "// .target sm_50\n.version 8.5 .target debug, sm_90a .address_size 64";
  EXPECT_EQ(ptx_version_of(text), "8.5");
  EXPECT_EQ(target_of(text), "sm_90a");
  EXPECT_EQ(target_of(".version 8.5"), "");
}

TEST(UnresolvedFunctions, FollowsCallsAndTablesAndSurvivesAnyText) {
  const std::string ptx =
      ".extern .func a(); .extern .func (.param .b32 r) b(.param .b32 x); .extern .func unused();\n"
      ".extern .func vprintf(); .global .u64 table[1] = {b};\n"
      ".func f() { call a; call vprintf; /* unused */ }\n"
      ".entry k() .pragma \"nounroll\"; { call f; mov.u64 %r, table; }";
  EXPECT_THAT(unresolved_functions(ptx), ElementsAre("a", "b"));
  for (std::size_t length = 0; length < ptx.find("call f"); ++length) {
    EXPECT_THAT(unresolved_functions(ptx.substr(0, length)), IsEmpty());
  }
}

}  // namespace
}  // namespace kerndiff
