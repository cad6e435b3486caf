// Where the emulator takes a quick way, it must give what the plain way gives.

#include <fmt/core.h>
#include <bit>
#include <cmath>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using ::testing::HasSubstr;

class OnEachTarget : public ::testing::TestWithParam<const char*> {
  ScopedVariable limit_{variable::simd, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Simd, OnEachTarget, ::testing::Values("portable", "avx2", "avx512"));

/// Each leaves an index below 1,024 in %r1.
struct Indexing {
  std::string code;
  std::function<unsigned(unsigned)> index;
};

const std::vector<Indexing> indexings{
    {"mov.u32 %r1, %thread;", [](unsigned thread) { return thread; }},
    {"mov.u32 %r1, 7;", [](unsigned) { return 7U; }},
    {"shr.u32 %r1, %thread, 3;", [](unsigned thread) { return thread / 8; }},
    {"shr.u32 %r1, %thread, 2;", [](unsigned thread) { return thread / 4; }},
    {"xor.b32 %r1, %thread, 24;", [](unsigned thread) { return thread ^ 24; }},
    {"xor.b32 %r1, %thread, 1;", [](unsigned thread) { return thread ^ 1; }},
    {"min.u32 %r1, %thread, 598;", [](unsigned thread) { return std::min(thread, 598U); }},
};

TEST_P(OnEachTarget, LoadsOfEveryPatternIgnoreTheAddressesOfInactiveLanes) {
  for (const Indexing& indexing : indexings) {
    for (const unsigned idle : {1000, 0, 77}) {
      const std::string body = fmt::format(R"({}
          mad.wide.u32 %rd0, %r1, 4, %data;
          setp.eq.u32 %p0, %thread, {};
          @%p0 mov.u64 %rd0, 1;
          mov.u32 %r0, -1;
          @!%p0 ld.u32 %r0, [%rd0+2400];
          st.u32 [%mine], %r0;)",
                                           indexing.code, idle);
      Result result = run(kernel(body), tabulate(1624, std::identity{}), {200, 3});
      result.data.resize(600);
      const auto expected = [&](unsigned thread) {
        return thread == idle ? ~0U : 600 + indexing.index(thread);
      };
      EXPECT_EQ(result.data, tabulate(600, expected)) << body << result.message;
    }
  }
}

TEST_P(OnEachTarget, StoresOfEveryPatternKeepTheOrderOfLanes) {
  for (const Indexing& indexing : indexings) {
    Words expected(1024);
    for (unsigned thread = 0; thread < 640; ++thread) {
      expected[indexing.index(thread)] = thread;
    }
    const std::string store = "mad.wide.u32 %rd0, %r1, 4, %data; st.u32 [%rd0], %thread;";
    EXPECT_EQ(run(kernel(indexing.code + store), Words(1024), {64, 10}).data, expected)
        << indexing.code;
  }
}

TEST_P(OnEachTarget, OneStrayLaneAmongManyFaults) {
  for (const std::string stray : {"-1204", "848", "2", "0x3ffff000", "0x80000000", "0x100000000"}) {
    const Result result = run(kernel("setp.eq.u32 %p0, %thread, 300; @%p0 add.u64 %mine, %mine, " +
                                     stray + "; ld.u32 %r0, [%mine];"),
                              Words(512), {128, 4});
    EXPECT_EQ(result.faulting_threads, 1U) << stray;
    EXPECT_THAT(result.message, HasSubstr("block: [2,0,0], thread: [44,0,0]")) << stray;
  }
}

/// `count` links from %f0 = the thread's index.
std::string chain(unsigned count) {
  std::string body = ".reg .f32 %f<200>; cvt.rn.f32.u32 %f0, %thread;";
  for (unsigned link = 0; link < count; ++link) {
    const std::string running = fmt::format("%f{}", link);
    body += fmt::format("fma.rn.f32 %f{}, {}, {}.0;", link + 1,
                        link % 2 == 0 ? running + ", 0.75" : "0.75, " + running, link);
  }
  return body;
}

float chain_value(unsigned count, unsigned thread) {
  auto value = static_cast<float>(thread);
  for (unsigned link = 0; link < count; ++link) {
    value = std::fma(value, 0.75F, static_cast<float>(link));
  }
  return value;
}

void expect_floats(const std::string& body, const std::function<float(unsigned)>& value) {
  const auto bits = [&](unsigned thread) { return std::bit_cast<std::uint32_t>(value(thread)); };
  EXPECT_EQ(results_of(body, {50, 2}), tabulate(100, bits)) << body;
}

TEST_P(OnEachTarget, AChainOfMultiplyAddsRoundsEachLink) {
  for (const unsigned count : {1, 2, 64, 65, 150}) {
    expect_floats(chain(count) + fmt::format("mov.b32 %r0, %f{};", count),
                  [&](unsigned thread) { return chain_value(count, thread); });
  }
  EXPECT_EQ(results_of("fma.rn.f32 %r1, 0f7F800000, 0.0, 1.0; fma.rn.f32 %r0, %r1, 2.0, 1.0;"),
            Words{0x7fffffff});
}

TEST_P(OnEachTarget, AChainKeepsWhatOtherInstructionsCanSee) {
  expect_floats(chain(4) + "mov.b32 %r0, %f2;",
                [](unsigned thread) { return chain_value(2, thread); });
  expect_floats(chain(2) + "fma.rn.f32 %r0, %f2, %f2, %f2;", [](unsigned thread) {
    return std::fma(chain_value(2, thread), chain_value(2, thread), chain_value(2, thread));
  });
  const std::string odd = "and.b32 %r1, %thread, 1; setp.ne.u32 %p0, %r1, 0; mov.b32 %r0, 0;";
  expect_floats(odd + chain(2) + "@%p0 fma.rn.f32 %r0, %f2, 0.75, 2.0;",
                [](unsigned thread) { return thread % 2 == 1 ? chain_value(3, thread) : 0; });
  expect_floats(odd + "@!%p0 bra end;" + chain(3) + "fma.rn.f32 %r0, %f3, 0.75, 3.0; end:",
                [](unsigned thread) { return thread % 2 == 1 ? chain_value(4, thread) : 0; });
  expect_floats(odd + "{" + chain(0) + "mov.f32 %f1, 4.0; @%p0 bra middle;" +
                    "fma.rn.f32 %f1, %f0, 0.75, 0.0; middle: fma.rn.f32 %r0, %f1, 0.75, 1.0; }",
                [](unsigned thread) { return thread % 2 == 1 ? 4 : chain_value(2, thread); });
}

TEST_P(OnEachTarget, AChainTakesAnyMixOfConstantsAndRegisters) {
  for (const bool varies_factor : {false, true}) {
    for (const bool varies_addend : {false, true}) {
      const std::string body = fmt::format(
          "cvt.rn.f32.u32 %r1, %thread; fma.rn.f32 %r2, %r1, 2.0, 1.0;"
          "fma.rn.f32 %r0, %r2, {}, {};",
          varies_factor ? "%r1" : "3.0", varies_addend ? "%r1" : "5.0");
      expect_floats(body, [&](unsigned thread) {
        return static_cast<float>((thread * 2 + 1) * (varies_factor ? thread : 3) +
                                  (varies_addend ? thread : 5));
      });
    }
  }
}

TEST_P(OnEachTarget, AChainRunsOnPastTheLoadingOfAConstant) {
  const std::string links =
      "cvt.rn.f32.u32 %r1, %thread; fma.rn.f32 %r2, %r1, 2.0, 1.0; mov.f32 %r3, 3.0;";
  expect_floats(links + "fma.rn.f32 %r0, %r2, %r3, %r3;",
                [](unsigned thread) { return static_cast<float>(thread * 6 + 6); });
  expect_floats(links + "mov.b32 %r4, %r2; fma.rn.f32 %r5, %r2, %r3, %r3; add.f32 %r0, %r4, %r5;",
                [](unsigned thread) { return static_cast<float>(thread * 8 + 7); });
}

TEST(CopiesOfRegisters, KeepTheirOwnValues) {
  const std::string copy = "add.u32 %r1, %thread, 5; mov.u32 %r2, %r1;";
  EXPECT_EQ(results_of(copy + "add.u32 %r3, %r1, 1; add.u32 %r4, %r3, 1; add.u32 %r0, %r2, %r4;"),
            Words{12});
  EXPECT_EQ(results_of(copy + "add.u32 %r1, %r1, 1; mad.lo.u32 %r0, %r1, 10, %r2;"), Words{65});
  EXPECT_EQ(results_of(copy + "add.u32 %r2, %r2, 1; mad.lo.u32 %r0, %r1, 10, %r2;"), Words{56});
  // The copy is read on the trip after the one that made it.
  EXPECT_EQ(results_of(R"(mov.u32 %r3, 0;
      again: add.u32 %r1, %r3, 10; mov.u32 %r0, %r2; mov.u32 %r2, %r1;
      add.u32 %r3, %r3, 1; setp.lt.u32 %p0, %r3, 3; @%p0 bra again;)"),
            Words{11});
}

TEST(CopiesOfPresets, CanBeTheResultOfABarrier) {
  EXPECT_EQ(results_of("mov.u32 %r1, 7; setp.eq.u32 %p0, 0, 0; bar.red.popc.u32 %r1, 0, %p0;"
                       "add.u32 %r0, %r1, 7;",
                       {2}),
            (Words{9, 9}));
}

TEST(WholeWords, MoveWithinOneRegister) {
  const Operands operands{0x1111'1111'2222'2222, 0x3333'3333'4444'4444};
  expect_examples({
      {"shr.u64 a64, a64, 32; mov.b64 d64, a64", operands, 0x1111'1111},
      {"bfi.b64 a64, a64, b64, 32, 32; mov.b64 d64, a64", operands, 0x2222'2222'4444'4444},
      {"bfi.b64 b64, a64, b64, 32, 32; mov.b64 d64, b64", operands, 0x2222'2222'4444'4444},
  });
}

TEST(CopiesOfPresets, CanStillBeChanged) {
  const std::string first = "setp.eq.u32 %p0, %thread, 0;";
  EXPECT_EQ(results_of("mov.u32 %r1, 5; add.u32 %r1, %r1, 1; add.u32 %r0, %r1, 5;"), Words{11});
  EXPECT_EQ(results_of(first + "mov.u32 %r0, 5; @%p0 mov.u32 %r0, 6;", {2}), (Words{6, 5}));
  EXPECT_EQ(results_of(first + "@%p0 mov.u32 %r0, 6;", {2}), (Words{6, unwritten}));
  EXPECT_EQ(results_of(first + "@%p0 bra end; mov.u32 %r0, 6; end:", {2}), (Words{unwritten, 6}));
}

TEST(CopiesOfPresets, ServeAsAddresses) {
  EXPECT_EQ(results_of("mov.u64 %rd0, table; ld.const.u32 %r0, [%rd0+4];", {},
                       ".const .u32 table[2] = {8, 9};"),
            Words{9});
}

TEST(WideProducts, ByAPowerOfTwoKeepTheirSign) {
  expect_examples({
      {"mul.wide.s32 d64, a32, 4", {0x80000001}, 0xfffffffe00000004},
      {"mul.wide.u32 d64, a32, 4", {0x80000001}, 0x200000004},
      {"mul.wide.s32 d64, a32, 1", {0x80000001}, 0xffffffff80000001},
      {"mul.wide.s32 d64, a32, 0x40000000", {0xffffffff}, 0xffffffffc0000000},
      {"mul.wide.s32 d64, a32, 0x80000000", {1}, 0xffffffff80000000},
  });
}

}  // namespace
}  // namespace kerndiff::emulator::test
