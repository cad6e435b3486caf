#include "harness/ptx/digest.hpp"

#include <gtest/gtest.h>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr const char* digested_module = R"(// Cuda compilation tools, V12.6.77
.version 8.5
.target sm_80
.address_size 64
.global .u32 _ZN31_INTERNAL_1a2b3c4d_4_k_cu_0123abcd5tableE[2] = {1, 2};
.visible .entry k(.param .u64 out) {
  .reg .b32 %r<9>;
  .reg .pred %p<2>;
  ld.global.u32 %r1, [_ZN31_INTERNAL_1a2b3c4d_4_k_cu_0123abcd5tableE];
  mov.u32 %r2, %tid.x;
$L__BB0_1:
  sub.s32 %r3, %r1, %r2;
  setp.gt.s32 %p1, %r3, 7;
  @%p1 bra $L__BB0_1;
  ret;
}
)";

bool keeps_digest(std::string_view before, std::string_view after) {
  const std::string edited = replaced(digested_module, before, after);
  EXPECT_NE(edited, digested_module) << before;
  return ptx_digest(edited) == ptx_digest(digested_module);
}

TEST(PtxDigest, IgnoresBannersMadeUpNamesAndDebugData) {
  EXPECT_TRUE(keeps_digest("V12.6.77", "V12.6.85"));
  EXPECT_TRUE(keeps_digest(".version 8.5", ".version 8.7"));
  EXPECT_TRUE(keeps_digest("1a2b3c4d", "99999999"));
  EXPECT_TRUE(keeps_digest("%r3", "%r8"));
  EXPECT_TRUE(keeps_digest("$L__BB0_1", "$L__BB4_7"));
  EXPECT_TRUE(keeps_digest("  sub.s32", "  .loc 1 4 2\n$L__tmp1:\n\tsub.s32"));
}

TEST(PtxDigest, SeesEveryChangeOfMeaning) {
  EXPECT_FALSE(keeps_digest("%r1, %r2;", "%r2, %r1;"));
  EXPECT_FALSE(keeps_digest("%r3, 7", "%r3, 8"));
  EXPECT_FALSE(keeps_digest("{1, 2}", "{1, 3}"));
  EXPECT_FALSE(keeps_digest("@%p1", "@!%p1"));
  EXPECT_FALSE(keeps_digest("%tid.x", "%tid.y"));
  EXPECT_FALSE(keeps_digest("sm_80", "sm_90"));
  EXPECT_FALSE(
      keeps_digest("  mov.u32 %r2, %tid.x;\n$L__BB0_1:", "$L__BB0_1: mov.u32 %r2, %tid.x;"));
}

}  // namespace
}  // namespace kerndiff
