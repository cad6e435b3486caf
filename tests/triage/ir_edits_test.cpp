#include "harness/triage/reduce/ir_edits.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::string function_with(const std::string& body) {
  return "define void @k(i32* %\"p.0\", i32 %n) {\nentry:\n" + body + "  ret void\n}\n";
}

TEST(IrEdits, DeadCodeGoesAndEffectsStay) {
  const std::string effects =
      "  %old = atomicrmw add i32* %\"p.0\", i32 1 monotonic\n"
      "  %given = call i32 @f()\n"
      "  store i32 %n, i32* %\"p.0\", align 4\n";
  EXPECT_EQ(without_dead_code(function_with("  %v = alloca i32\n"
                                            "  %a = add i32 %n, 1\n"
                                            "  store i32 %a, i32* %v\n"
                                            "  br label %\"next\"\n"
                                            "nowhere:\n"
                                            "  unreachable\n"
                                            "next:\n" +
                                            effects)),
            function_with(effects));
}

TEST(IrEdits, ALoopStaysWhole) {
  const std::string ir = function_with(
      "  br label %loop\nloop:\n  %c = call i1 @f()\n  br i1 %c, label %loop, label %end\nend:\n");
  EXPECT_EQ(without_dead_code(ir), ir);
  EXPECT_EQ(edits_of_ir_line(ir, 5).at(1), function_with("  %c = call i1 @f()\n"));
}

TEST(IrEdits, AnotherValueTakesAResultsPlace) {
  const std::string ir = function_with(
      "  %v = alloca i32\n  store i32 %n, i32* %v\n  %a = load i32, i32* %v\n"
      "  %ab = call i32 @f(i32 %a)\n");
  EXPECT_THAT(edits_of_ir_line(ir, 4),
              ElementsAre(function_with("  %ab = call i32 @f(i32 zeroinitializer)\n"),
                          function_with("  %ab = call i32 @f(i32 %n)\n")));
  EXPECT_THAT(edits_of_ir_line(ir + "!0 = !{}\n", 8), IsEmpty());
}

TEST(IrEdits, AnUnusedParameterLeavesTheAnnotationToo) {
  const std::string ir = function_with("  call void @f(i32 %n)\n") + "!{void (i32*, i32)* @k}\n";
  EXPECT_THAT(without_ir_parameter(ir, 0, 2),
              ElementsAre(AllOf(HasSubstr("@k(i32 %n)"), HasSubstr("void (i32)* @k"))));
  EXPECT_THAT(without_ir_parameter(ir, 1, 2), IsEmpty());
}

}  // namespace
}  // namespace kerndiff
