#include <fmt/core.h>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

TEST(Memory, NarrowLoadsExtendAndNarrowStoresTruncate) {
  const Result result = run(kernel(R"(
      ld.global.s8 %rd0, [%data];
      ld.global.u16 %r0, [%data];
      st.global.u64 [%data+8], %rd0;
      st.global.u32 [%data+4], %r0;
      st.global.u8 [%data+3], %rd0;)"),
                            {0x1234'8680, 0, 0, 0});
  EXPECT_THAT(result.data, ElementsAre(0x8034'8680, 0x8680, 0xffff'ff80, 0xffff'ffff));
}

TEST(Memory, VectorsMoveInOrder) {
  const Result result = run(kernel(R"(
      .reg .b128 whole;
      ld.global.nc.L1::no_allocate.v4.u32 {%r0, %r1, _, %r3}, [%data];
      ld.b128 whole, [%data];
      st.v4.u32 [%data], {%r3, 9, %r1, %r0};
      st.b128 [%data+16], whole;)"),
                            {1, 2, 3, 4, 0, 0, 0, 0});
  EXPECT_THAT(result.data, ElementsAre(4, 9, 2, 1, 1, 2, 3, 4));
}

TEST(Memory, ALoadMayOverwriteItsOwnAddress) {
  EXPECT_THAT(results_of(R"(
      mov.u64 %rd0, pair;
      ld.global.v2.u64 {%rd0, %rd1}, [%rd0];
      cvt.u32.u64 %r0, %rd1;)",
                         {64}, ".global .align 16 .u64 pair[2] = {3, 4};"),
              Each(4));
}

TEST(Memory, VariablesStartWithTheirInitialValues) {
  const std::string variables = R"(
      .const .f32 scale = 1.5;
      .global .u32 table[2][3] = {{1}, {4, 5}};
      .global .u64 pointers[] = {generic(table)+16, generic(scale)};
      .global .align 8 .u8 packed[8] = {0xFF(generic(scale)), 0xFF00(generic(scale)), 0,
          0xFF000000(generic(scale)), 0, 0xFF0000000000(generic(scale))};)";
  EXPECT_THAT(results_of("ld.const.u32 %r0, [scale];", {}, variables), Each(0x3fc0'0000));
  EXPECT_THAT(results_of("ld.global.u32 %r0, [table+8];", {}, variables), Each(0));
  EXPECT_THAT(results_of("ld.u64 %rd0, [pointers]; ld.u32 %r0, [%rd0];", {}, variables), Each(5));
  EXPECT_THAT(results_of("ld.u64 %rd0, [packed]; ld.u32 %r0, [%rd0];", {}, variables),
              Each(0x3fc0'0000));
}

TEST(Memory, EachBlockHasItsOwnSharedMemoryAndEachThreadItsOwnStack) {
  const Words results = results_of(R"(
      .local .u32 kept;
      .shared .u32 first;
      setp.eq.u32 %p0, %tid.x, 0;
      @%p0 st.shared.u32 [first], %ctaid.x;
      mov.u32 %r1, dynamic;
      mad.lo.u32 %r1, %tid.x, 4, %r1;
      st.shared.u32 [%r1], %thread;
      cvta.local.u64 %rd0, kept;
      st.u32 [%rd0], %tid.x;
      bar.sync 0;
      cvta.shared.u64 %rd1, dynamic;
      ld.u32 %r2, [%rd1+156];
      ld.shared.u32 %r3, [first];
      ld.local.u32 %r4, [kept];
      mad.lo.u32 %r0, %r2, 100, %r3;
      mad.lo.u32 %r0, %r0, 100, %r4;)",
                                   {40, 11, 160}, ".extern .shared .align 4 .b8 dynamic[];");
  EXPECT_EQ(results, tabulate(440, [](unsigned thread) {
              const unsigned block = thread / 40;
              return ((block * 40 + 39) * 100 + block) * 100 + thread % 40;
            }));
}

TEST(Memory, WhatWasNeverWrittenHoldsAPatternInEveryBlock) {
  const Shape shape{256, 3};
  EXPECT_THAT(results_of("mov.u32 %r0, %r1; mov.u32 %r1, 5;", shape), Each(unwritten));
  EXPECT_THAT(results_of("setp.eq.u32 %p0, %thread, 1; @%p0 mov.u32 %r0, 5;", shape),
              testing::Contains(5).Times(1));
  EXPECT_THAT(results_of(".local .u32 x; ld.local.u32 %r0, [x]; st.local.u32 [x], 5;", shape),
              Each(unwritten));
  EXPECT_THAT(
      results_of(".shared .u32 x; ld.shared.u32 %r0, [x]; bar.sync 0; red.shared.add.u32 [x], 5;",
                 shape),
      Each(unwritten));
}

TEST(Memory, TheDriversReservedSharedMemoryDoesNotCountAgainstTheKernel) {
  EXPECT_THAT(results_of(R"(
      .shared .b8 all[49152];
      st.shared.u8 [all], 0;
      mov.u32 %r1, %reserved_smem_offset_1;
      st.shared.u32 [%r1+1020], 6;
      ld.shared.u32 %r0, [%r1+1020];)"),
              Each(6));
}

TEST(Memory, OneWarpMayUseSeveralSpacesAtOnce) {
  const Words results = results_of(R"(
      .shared .u32 near[32];
      .local .u32 own[32];
      cvta.shared.u64 %rd0, near;
      cvta.local.u64 %rd1, own;
      rem.u32 %r1, %thread, 3;
      setp.eq.u32 %p0, %r1, 1;
      selp.b64 %rd0, %rd1, %rd0, %p0;
      setp.eq.u32 %p0, %r1, 2;
      selp.b64 %rd0, %data, %rd0, %p0;
      mad.wide.u32 %rd0, %thread, 4, %rd0;
      st.u32 [%rd0], %thread;
      ld.u32 %r0, [%rd0];)",
                                   {32});
  EXPECT_EQ(results, tabulate(32, std::identity()));
}

TEST(Memory, GenericAddressesKnowTheirSpace) {
  for (const std::string space : {"global", "const", "shared", "local"}) {
    const std::string body = fmt::format(R"(
        .{0} .u32 x;
        cvta.{0}.u64 %rd0, x;
        isspacep.{0} %p0, %rd0;
        isspacep.shared %p1, %rd0;
        cvta.to.{0}.u64 %rd1, %rd0;
        ld.{0}.u32 %r1, [%rd1];
        selp.u32 %r0, 1, 0, %p0;
        @%p1 add.u32 %r0, %r0, 2;)",
                                         space);
    EXPECT_THAT(results_of(body), Each(space == "shared" ? 3 : 1)) << space;
  }
}

TEST(Memory, ABlocksSharedMemoryIsItsClusters) {
  EXPECT_THAT(results_of(R"(
      .shared .u32 x;
      cvta.shared.u64 %rd0, x;
      isspacep.shared::cluster %p0, %rd0;
      isspacep.shared::cluster %p1, %data;
      selp.u32 %r0, 1, 0, %p0;
      @%p1 add.u32 %r0, %r0, 2;)"),
              Each(1));
}

TEST(Memory, ALoadMayBeWidenedIntoAVariablesPadding) {
  for (const std::string space : {"global", "const", "shared"}) {
    const auto code = [&](int alignment) {
      return run(kernel(fmt::format(".{0} .align {1} .b8 x[3]; ld.{0}.u32 %r0, [x];", space,
                                    alignment)),
                 Words(1))
          .code;
    };
    EXPECT_EQ(code(4), CUDA_SUCCESS) << space;
    EXPECT_EQ(code(1), CUDA_ERROR_ILLEGAL_ADDRESS) << space;
  }
}

TEST(Memory, AnAsynchronousCopyFillsTheRestWithZeros) {
  const Result result = run(kernel(R"(
      .shared .align 16 .b8 tile[32];
      cp.async.cg.shared.global [tile], [%data], 16, 6;
      cp.async.ca.shared.global [tile+16], [%data+8], 8;
      cp.async.commit_group;
      cp.async.wait_group 0;
      ld.shared.v4.u32 {%r0, %r1, %r2, _}, [tile];
      ld.shared.u32 %r3, [tile+20];
      st.v4.u32 [%data], {%r0, %r1, %r2, %r3};)"),
                            {0x1111'1111, 0x2222'2222, 3, 4});
  EXPECT_THAT(result.data, ElementsAre(0x1111'1111, 0x2222, 0, 4));
}

TEST(MemoryFaults, OneBytePastABufferNamesThreadAddressAndBuffer) {
  const Result result = run(kernel("st.global.u8 [%mine], 1;"), Words(70), {64, 20});
  EXPECT_EQ(result.code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(result.message,
            "illegal 1-byte write to global address 0x400000000118, offset 280 of the 280-byte "
            "buffer at 0x400000000000; block: [1,0,0], thread: [6,0,0]");
  EXPECT_EQ(result.faulting_threads, 64 * 20 - 70);
}

TEST(MemoryFaults, EachSpaceHasExactBounds) {
  struct Case {
    std::string body;
    CUresult code;
    std::string message;
  };
  constexpr CUresult illegal = CUDA_ERROR_ILLEGAL_ADDRESS;
  const std::vector<Case> cases{
      {"ld.u32 %r0, [%data+-4];", illegal, "offset -4 of the 12-byte buffer"},
      {"ld.u64 %rd0, [%data+8];", illegal, "8-byte read from global"},
      {"ld.u32 %r0, [16];", illegal, "address 0x10, far from the nearest"},
      {"ld.u32 %r0, [%data+2];", CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned 4-byte read"},
      {"st.v2.u32 [%data+4], {0, 0};", CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned 8-byte write"},
      {"red.add.u32 [%data+12], 1;", illegal, "offset 12 of the 12-byte buffer"},
      {".shared .u32 a, b; st.shared.u32 [b], 0; st.shared.u32 [a+4], 0;", illegal,
       "offset 4 of the 4-byte variable a"},
      {".local .u32 a[3]; st.local.u32 [a+12], 0;", illegal,
       "offset 12 of the 12-byte stack frame"},
      {".const .u32 a; ld.const.u32 %r0, [a+4];", illegal, "read from const address"},
      {".const .u32 a; st.u32 [a], 0;", illegal, "write to const address"},
      {"ld.param.u32 %r0, [buffer+8];", illegal, "offset 8 of the 8-byte parameter list"},
      {"cvta.param.u64 %rd0, buffer; ld.param.u32 %r0, [%rd0];", illegal,
       "read from param address"},
      {".shared .u32 a; mov.u64 %rd0, a; ld.u32 %r0, [%rd0];", illegal, "read from global address"},
      {".shared .u32 a; cvta.shared.u64 %rd0, a; ld.global.u32 %r0, [%rd0];", illegal,
       "from global"},
  };
  for (const Case& each : cases) {
    for (const unsigned threads : {1, 64}) {
      const Result result = run(kernel(each.body), Words(3), {threads});
      EXPECT_EQ(result.code, each.code) << each.body;
      EXPECT_THAT(result.message, HasSubstr(each.message));
      EXPECT_EQ(result.faulting_threads, threads);
    }
  }
}

TEST(MemoryFaults, LineInformationGivesTheSourceLine) {
  const Result result =
      run(kernel(".loc 1 7 3\nadd.u32 %r0, 1, 1;\n.loc 1 8 3\nst.u32 [0], 0;\n.loc 1 9 1\nret;",
                 ".file 1 \"k.cu\""),
          {0});
  EXPECT_THAT(result.message, testing::StartsWith("k.cu:8: illegal 4-byte write"));
}

TEST(Atomics, EveryThreadGetsItsOwnTicket) {
  EXPECT_THAT(
      results_of("atom.relaxed.gpu.global.add.u32 %r0, [next], 1;", {50, 7}, ".global .u32 next;"),
      UnorderedElementsAreArray(tabulate(350, std::identity())));
}

TEST(Atomics, UpdatesFollowTheirRules) {
  const auto updated = [](const std::string& space, const std::string& update, int bits) {
    // The thread's own record serves as the global word.
    const std::string place = space == "global" ? "[%rd0+24]" : "[%r1]";
    return fmt::format(
        ".shared .u64 x; mov.u32 %r1, x; st.{0}.b{2} {3}, a{2};"
        "atom.{0}.{1} _, {3}, b{2}{4}; ld.{0}.b{2} d{2}, {3}",
        space, update, bits, place, update.starts_with("cas") ? ", c32" : "");
  };
  expect_examples({
      {updated("global", "min.s32", 32), {5, 0xffff'fffd}, 0xffff'fffd},
      {updated("global", "min.u32", 32), {5, 0xffff'fffd}, 5},
      {updated("shared", "max.s64", 64), {-7ULL, 2}, 2},
      {updated("global", "inc.u32", 32), {4, 5}, 5},
      {updated("global", "inc.u32", 32), {5, 5}, 0},
      {updated("global", "dec.u32", 32), {5, 5}, 4},
      {updated("global", "dec.u32", 32), {0, 5}, 5},
      {updated("global", "dec.u32", 32), {6, 5}, 5},
      {updated("global", "xor.b64", 64), {6, 5}, 3},
      {updated("global", "exch.b32", 32), {6, 5}, 5},
      {updated("global", "cas.b32", 32), {6, 6, 9}, 9},
      {updated("global", "cas.b32", 32), {6, 5, 9}, 6},
      {updated("global", "add.f32", 32), {3, 4}, 0},
      {updated("shared", "add.f32", 32), {3, 4}, 7},
      {updated("global", "add.f64", 64), {3, 4}, 7},
      {updated("global", "add.noftz.f16x2", 32), {0x3c00'0003, 0x3c00'0004}, 0x4000'0007},
  });
}

TEST(Hints, ChangeNoValue) {
  EXPECT_EQ(results_of(R"(
      createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %rd0, 0.5;
      st.global.L2::cache_hint.u32 [%mine], 7, %rd0;
      applypriority.global.L2::evict_normal [%data], 128; fence.proxy.async;
      ld.mmio.relaxed.sys.u32 %r0, [%mine];)"),
            Words{7});
}

TEST(TextureReferences, StopOnlyTheKernelsThatUseThem) {
  const std::string references = R"(
      .global .texref picture; .visible .global .surfref canvas;
      .global .samplerref sampler = { filter_mode = nearest };)";
  EXPECT_EQ(results_of("mov.u32 %r0, 5;", {}, references), Words{5});
  EXPECT_EQ(run(kernel("mov.u64 %rd0, picture;", references), {0}).message,
            "the emulator lacks the definition of picture");
}

}  // namespace
}  // namespace kerndiff::emulator::test
