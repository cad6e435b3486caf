#include "harness/ptx/link.hpp"

#include <gmock/gmock.h>

namespace kerndiff {
namespace {

using namespace ::testing;

JoinedPtx join(const std::string& first, const std::string& second) {
  return join_ptx(std::vector<NamedPtx>{{"a", ".version 7.0\n.target sm_80, debug\n" + first},
                                        {"b", ".version 7.5 .target sm_75\n" + second}});
}

TEST(JoinPtx, KeepsPrivateNamesApartAndLeavesInstructionsAlone) {
  EXPECT_THAT(
      join(".global .u32 add; .visible .func f() { add.u64 %r, add, 4; }",
           ".global .u32 add[2] = {1, 2}; // add")
          .ptx,
      AllOf(StartsWith(".version 7.5\n.target sm_80\n"), HasSubstr("add.u64 %r, add$module0, 4;"),
            HasSubstr("add$module1[2] = {1, 2};")));
}

TEST(JoinPtx, AWeakDefinitionGivesWayAndTwoStrongOnesClash) {
  EXPECT_THAT(join(".weak .func f() { trap; }", ".visible .func f() { ret; }").ptx,
              AllOf(HasSubstr("ret;"), Not(HasSubstr("trap;"))));
  EXPECT_EQ(join(".visible .global .u32 x;", ".visible .global .u32 x;").problem,
            "multiple definition of 'x' in b, first defined in a");
}

TEST(JoinPtx, AVariableComesAfterThoseThatItPointsTo) {
  EXPECT_THAT(
      join(".global .u64 p = generic(x); .extern .global .u32 x;", ".visible .global .u32 x;").ptx,
      HasSubstr(".visible .global .u32 x;\n.global .u64 p = generic(x);"));
}

TEST(JoinPtx, GivesEachModulesFilesNumbersOfTheirOwn) {
  EXPECT_THAT(join(".file 1 \"a.cu\"\n.file 2 \"a.h\"",
                   ".file 1 \"b,c.cu\", 5, 6\n"
                   ".entry k() { .loc 1 7 3, function_name $name, inlined_at 1 2 3\nret; }")
                  .ptx,
              AllOf(HasSubstr(".loc\t3 7 3\nret;"), HasSubstr(".file\t3 \"b,c.cu\"\n")));
}

}  // namespace
}  // namespace kerndiff
