// What hand-written PTX keeps in a frame: vector registers, parameters in registers, and `alloca`.

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

TEST(VectorRegisters, AreUsedWholeOrByComponent) {
  EXPECT_EQ(run(kernel(R"(.reg .v4 .b32 v, %w<3>; .reg .v2 .b32 pair;
      ld.v4.b32 v, [%data];
      mov.v4.b32 %w2, {v.w, v.b, v.y, v.r};
      add.u32 %w2.x, %w2.x, 10;
      st.v4.b32 [%data], %w2;
      mov.b64 pair, 0x600000005; mov.v2.b32 pair, {pair.y, pair.x};
      mov.b64 %rd0, pair; st.b64 [%data+16], %rd0;)"),
                {1, 2, 3, 4, 0, 0})
                .data,
            (Words{14, 3, 2, 1, 6, 5}));
}

TEST(VectorRegisters, KeepOneComponentWhileAnotherIsWritten) {
  EXPECT_EQ(results_of(R"(.reg .v2 .u32 v; mov.u32 v.y, 0; mov.u32 %r1, 0;
      again: mov.u32 v.x, 3; add.u32 v.y, v.y, v.x; add.u32 %r1, %r1, 1;
      setp.le.u32 %p0, %r1, %thread; @%p0 bra again;
      { .reg .u32 v; mov.u32 v, 100; mov.u32 %r2, v; }
      add.u32 %r0, v.y, %r2;)",
                       {3}),
            (Words{103, 106, 109}));
}

TEST(VectorRegisters, AMissingComponentIsInvalid) {
  const Result result = run(kernel(".reg .v2 .b32 v; mov.b32 v.z, 1;"), {0});
  EXPECT_EQ(result.code, CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(result.message, testing::HasSubstr("v has no component .z"));
}

TEST(RegisterParameters, SurviveRecursionAndEarlyReturns) {
  const std::string factorial = R"(.func (.reg .u64 product) factorial(.reg .u32 n) {
      .reg .pred is_last; .reg .u32 rest; .reg .u64 wide;
      mov.u64 product, 1; setp.le.u32 is_last, n, 1; @is_last ret;
      sub.u32 rest, n, 1; call (product), factorial, (rest);
      cvt.u64.u32 wide, n; mul.lo.u64 product, product, wide; })";
  EXPECT_EQ(results_of("call (%rd0), factorial, (%thread); cvt.u32.u64 %r0, %rd0;", {6}, factorial),
            (Words{1, 1, 2, 6, 24, 120}));
}

TEST(RegisterParameters, MixWithOthersAndMayBeVectors) {
  const std::string callee = R"(
      .func (.reg .v2 .u32 out) mix(.param .u32 base, .reg .v2 .u32 in, .reg .u32 scale) {
        ld.param.u32 out.x, [base]; mad.lo.u32 out.x, in.y, scale, out.x;
        mov.u32 out.y, in.x; ret; })";
  EXPECT_EQ(results_of(R"(.reg .v2 .u32 v; .param .u32 base; st.param.u32 [base], 1000;
      mov.v2.u32 v, {7, %thread}; call (v), mix, (base, v, 10); add.u32 %r0, v.x, v.y;)",
                       {2}, callee),
            (Words{1007, 1017}));
}

TEST(DynamicStack, GivesEachThreadItsOwnAmountThatCallsLeaveAlone) {
  const std::string scribble = R"(.func scribble() {
      .reg .u64 p; .local .u32 own[64]; st.local.u32 [own+252], 0;
      alloca.u64 p, 1024; st.local.u32 [p], 0; st.local.u32 [p+1020], 0; })";
  EXPECT_EQ(results_of(R"(mad.wide.u32 %rd0, %thread, 12, 4;
      alloca.u64 %rd1, %rd0, 64; alloca.u32 %r3, 4;
      cvta.local.u64 %rd2, %rd1; st.u32 [%rd2], %thread; st.local.u32 [%r3], 500;
      call scribble; call scribble;
      ld.local.u32 %r0, [%rd1]; ld.local.u32 %r1, [%r3]; add.u32 %r0, %r0, %r1;
      cvt.u32.u64 %r2, %rd1; and.b32 %r2, %r2, 63; add.u32 %r0, %r0, %r2;)",
                       {40}, scribble),
            tabulate(40, [](unsigned thread) { return 500 + thread; }));
  EXPECT_EQ(results_of("alloca.u64 %rd0, 8; ld.local.u32 %r0, [%rd0+4];"), Words{unwritten});
}

TEST(DynamicStack, OverflowsUnlessItIsRestored) {
  const auto loop = [](const std::string& ending) {
    return run(kernel("mov.u32 %r0, 0; again: stacksave.u64 %rd0; alloca.u64 %rd1, 400;" + ending +
                      "add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 3; @%p0 bra again;"),
               {0});
  };
  EXPECT_EQ(loop("stackrestore.u64 %rd0;").code, CUDA_SUCCESS);
  const Result result = loop("");
  EXPECT_EQ(result.code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(result.message, testing::HasSubstr("stack overflow in an alloca of 400 bytes"));
  EXPECT_EQ(loop("stackrestore.u64 %data;").code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(run(kernel("alloca.u64 %rd0, -8;"), {0}).code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(run(kernel("alloca.u64 %rd0, 8; st.local.u32 [%rd0+8], 0;"), {0}).code,
            CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(Frames, AStoreBeyondAParameterFaultsThoughItStaysInTheFrame) {
  const auto with_store_at = [](int offset) {
    return run(kernel("{ .param .align 4 .b8 first[4]; .param .align 4 .b8 second[16];"
                      "st.param.b32 [first+" +
                      std::to_string(offset) + "], 1; }"),
               {0}, {3});
  };
  EXPECT_EQ(with_store_at(0).code, CUDA_SUCCESS);
  const Result beyond = with_store_at(4);
  EXPECT_EQ(beyond.code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(beyond.faulting_threads, 3U);
  EXPECT_THAT(beyond.message, testing::HasSubstr("offset 4 of a 4-byte parameter"));
}

}  // namespace
}  // namespace kerndiff::emulator::test
