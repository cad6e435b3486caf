#include "harness/scaffold/declaration.hpp"

#include <fmt/core.h>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view ptx = R"(
.extern .shared .align 16 .b8 elsewhere[];
.visible .entry other() { mov.u32 %r1, %tid.z; mov.u32 %r2, elsewhere; }
.visible .entry k(.param .u64 k_param_0, .param .u64 skip, .param .align 8 .b8 k_param_2[32])
.maxntid 64, 2
{
  ld.param.u64 %rd1, [k_param_0];
  ld.param.u64 %rd2, [skip];
  ld.param.v2.b32 {%r1, %r2}, [k_param_2];
  ld.param.u64 %rd3, [k_param_2+16];
  mov.u32 %r3, %tid.y;
  cvta.to.global.u64 %rd4, %rd1;
$L1:
  add.s64 %rd5, %rd4, %rd2;
  @%p1 ld.global.b32 %r4, [%rd5+4];
  mul.f32 %r5, %r4, %r2;
  red.add.u64 [%rd3], 1;
})";

std::vector<std::string> slots_of(std::string_view ir) {
  const Kernel kernel = kernels_in(ptx).at(1);
  const PtxSurvey survey = survey_ptx(ptx, kernel);
  std::vector<std::string> texts;
  for (const Slot& slot : completed(slots_in_code(kernel, survey, ir), kernel, survey)) {
    texts.push_back(fmt::format("{} {}x{}{}{}", slot.name, name_of(slot.type), slot.lanes,
                                slot.is_buffer ? "*" : "", slot.is_accumulator ? " atomic" : ""));
  }
  return texts;
}

TEST(Survey, LooksOnlyAtItsOwnKernel) {
  const PtxSurvey survey = survey_ptx(ptx, kernels_in(ptx).at(1));
  EXPECT_EQ(survey.thread_axes, 2);
  EXPECT_EQ(survey.block_axes, 0);
  EXPECT_EQ(survey.most_threads, 128);
  EXPECT_FALSE(survey.has_dynamic_shared);
  EXPECT_TRUE(survey_ptx(ptx, {"other"}).has_dynamic_shared);
}

TEST(Declaration, PtxTellsPointersFromOffsetsAndPadsStructs) {
  EXPECT_THAT(slots_of(""),
              ElementsAre("arg0 f32x1*", "skip i64x1", "arg2.at0 i32x1", "arg2.at4 f32x1",
                          "arg2.padding u8x8", "arg2.at16 i64x1* atomic", "arg2.padding_24 u8x8"));
}

TEST(Declaration, IrGivesNamesAndVectors) {
  const auto slots = slots_of(
      R"(define void @"k"(<4 x float> addrspace(1)* %"in put", i64 %0, {i32, float} %p) {)");
  EXPECT_EQ(slots.at(0), "in_put f32x4*");
  EXPECT_EQ(slots.at(2), "p.at0 i32x1");
}

TEST(DebugInfo, DamagedSectionsGiveNothing) {
  const std::string abbreviations = ".section .debug_abbrev { .b8 1,46,0,3,8,0,0,0 }";
  const std::string header = ".section .debug_info { .b32 0\n.b8 2,0\n.b32 .debug_abbrev\n.b8 8\n";
  EXPECT_EQ(read_debug_info(abbreviations + header + ".b8 1,107,0 }").at(11).name, "k");
  for (const char* entry : {".b8 1,107 }", ".b8 2,107,0 }", "}"}) {
    EXPECT_THAT(read_debug_info(abbreviations + header + entry), IsEmpty());
  }
}

}  // namespace
}  // namespace kerndiff
