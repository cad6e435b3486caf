#include "harness/jit/ptx_link.hpp"

#include "harness/jit/ptx_items.hpp"
#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

JoinedPtx join(const std::string& first, const std::string& second) {
  return join_ptx(
      std::vector<Module>{{"a", Form::ptx, ".version 7.0\n.target sm_80, debug\n" + first},
                          {"b", Form::ptx, ".version 7.5 .target sm_75\n" + second}});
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

TEST(JoinPtx, PtxasTakesWhatItMakesOfEveryBuild) {
  for (const char* version : {"12.2.140", "13.3.33"}) {
    const Compiler compiler(installed(version));
    for (const char* name : {"routes/linked_cuda", "routes/linked_three_languages"}) {
      for (const Build build : {Build::own, Build::debug, Build::with_lines}) {
        const Case joined{
            .program = {
                {{"/joined.ptx", compiler.compile(built_in(name), {"sm_80"}, generous, build).ptx,
                  Language::ptx}}}};
        const Compilation cubin = compiler.compile(joined, {"sm_80", Route::cubin}, generous);
        EXPECT_THAT(cubin.cubin, StartsWith("\177ELF")) << name << version << cubin.log;
      }
    }
  }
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
