// Uniform and affine rows are not computed lane by lane. It must not show.

#include <fmt/core.h>
#include <numeric>
#include <random>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using ::testing::HasSubstr;

/// Two whole batches and part of a third.
constexpr Shape nine_blocks{256, 9};
constexpr unsigned all_threads = nine_blocks.threads * nine_blocks.blocks;

std::uint64_t signed_value(std::uint32_t word) {
  return std::int64_t{static_cast<std::int32_t>(word)};
}

TEST(AffineRows, SurviveArithmeticThatOverflowsPartOfTheWay) {
  // Each goes from %r1 to %rd0.
  const std::vector<std::pair<std::string, std::function<std::uint64_t(std::uint32_t)>>> cases{
      {"cvt.u64.u32 %rd0, %r1;", [](std::uint64_t x) { return x; }},
      {"cvt.s64.s32 %rd0, %r1;", signed_value},
      {"mul.wide.u32 %rd0, %r1, 8;", [](std::uint64_t x) { return x * 8; }},
      {"mul.wide.s32 %rd0, %r1, 4;", [](std::uint32_t x) { return signed_value(x) * 4; }},
      {"mul.wide.s32 %rd0, %r1, -3;", [](std::uint32_t x) { return signed_value(x) * -3; }},
      {"mul.wide.u32 %rd0, %r1, %r1;", [](std::uint64_t x) { return x * x; }},
      {"mad.wide.u32 %rd0, %r1, 3, 0xfffff000;",
       [](std::uint64_t x) { return x * 3 + 0xfffff000; }},
      {"cvt.u64.u32 %rd1, %r1; shl.b64 %rd0, %rd1, 32;", [](std::uint64_t x) { return x << 32; }},
      {"cvt.u64.u32 %rd1, %r1; sub.u64 %rd0, %rd1, 700;", [](std::uint64_t x) { return x - 700; }},
      {"shl.b64 %rd0, 1, %r1;", [](std::uint32_t x) { return x < 64 ? std::uint64_t{1} << x : 0; }},
      {"mov.b64 %rd1, {%r1, %r1}; add.u64 %rd0, %rd1, 5;",
       [](std::uint64_t x) { return (x << 32 | x) + 5; }},
      {"mul.lo.u32 %r2, %r1, 0x300000; cvt.s64.s32 %rd0, %r2;",
       [](std::uint32_t x) { return signed_value(x * 0x300000); }},
  };
  for (const auto& test : cases) {
    for (const std::uint32_t start : {0U, 0x1fff'fe00U, 0x7fff'fe00U, 0x9000'0000U, 0xffff'fe00U}) {
      for (const unsigned half : {0, 1}) {
        const std::string body =
            fmt::format("add.u32 %r1, %thread, {}; {} mov.b64 {}, %rd0;", start, test.first,
                        half == 0 ? "{%r0, %r9}" : "{%r9, %r0}");
        const auto expected = [&](unsigned thread) {
          return static_cast<std::uint32_t>(test.second(start + thread) >> (half * 32));
        };
        ASSERT_EQ(results_of(body, nine_blocks), tabulate(all_threads, expected)) << body;
      }
    }
  }
}

/// One step of an index computation, on %r0 and %r2.
struct IndexStep {
  std::string_view code;
  std::uint32_t (*meaning)(std::uint32_t, std::uint32_t);
};

constexpr auto index_steps = std::to_array<IndexStep>({
    {"add.u32 %r0, %r0, %r2;", [](auto x, auto y) { return x + y; }},
    {"sub.u32 %r0, %r2, %r0;", [](auto x, auto y) { return y - x; }},
    {"mad.lo.u32 %r0, %r0, 33, %r2;", [](auto x, auto y) { return x * 33 + y; }},
    {"mul.lo.u32 %r0, %r0, %r2;", [](auto x, auto y) { return x * y; }},
    {"shl.b32 %r0, %r0, 5; or.b32 %r0, %r0, %r2;", [](auto x, auto y) { return x << 5 | y; }},
    {"shl.b32 %r0, %r0, 23;", [](auto x, auto) { return x << 23; }},
    {"shr.u32 %r0, %r0, 5;", [](auto x, auto) { return x >> 5; }},
    {"shr.s32 %r0, %r0, 3;", [](auto x, auto) { return std::uint32_t(std::int32_t(x) >> 3); }},
    {"and.b32 %r0, %r0, 31;", [](auto x, auto) { return x & 31; }},
    {"and.b32 %r0, %r0, -8;", [](auto x, auto) { return x & -8; }},
    {"xor.b32 %r0, %r0, %r2;", [](auto x, auto y) { return x ^ y; }},
    {"min.u32 %r0, %r0, %r2;", [](auto x, auto y) { return std::min(x, y); }},
    {"setp.lt.u32 %p0, %r0, %r2; @%p0 add.u32 %r0, %r0, 9;",
     [](auto x, auto y) { return x < y ? x + 9 : x; }},
    {"setp.ge.s32 %p0, %r0, %r2; selp.u32 %r0, %r0, 1, %p0;",
     [](auto x, auto y) { return std::int32_t(x) >= std::int32_t(y) ? x : 1; }},
    {"setp.eq.u32 %p0, %r0, %r2; @!%p0 mov.u32 %r0, %r2;", [](auto, auto y) { return y; }},
    {"mul.wide.s32 %rd0, %r0, 12; shr.u64 %rd0, %rd0, 8; cvt.u32.u64 %r0, %rd0;",
     [](auto x, auto) { return std::uint32_t(signed_value(x) * 12 >> 8); }},
});

TEST(AffineRows, GiveWhatEachThreadWouldInBlocksOfAnyShape) {
  const std::array<std::string_view, 8> operands{"%tid.x",  "%tid.y", "%tid.z", "%ctaid.x",
                                                 "%laneid", "7",      "-64",    "2000"};
  std::mt19937 random(19);
  for (const Shape shape : {Shape{256, 5, 0, 16}, Shape{256, 9, 0, 8}, Shape{192, 7, 0, 2, 3},
                            Shape{64, 20, 0, 4, 4}, Shape{105, 11, 0, 5, 3}, Shape{1024, 2, 0, 32},
                            Shape{96, 13, 0, 8}, Shape{32, 40, 0, 32}}) {
    for (int trial = 0; trial < 40; ++trial) {
      std::string body = fmt::format(
          "mad.lo.u32 %r1, %tid.z, %ntid.y, %tid.y; mad.lo.u32 %r1, %r1, %ntid.x, %tid.x;"
          "mad.lo.u32 %r1, %ctaid.x, {}, %r1; mad.wide.u32 %mine, %r1, 4, %data; mov.u32 %r0, "
          "%tid.x;",
          shape.threads);
      std::vector<std::pair<IndexStep, std::size_t>> steps;
      for (int left = 1 + trial % 4; left > 0; --left) {
        const IndexStep& step = index_steps[random() % index_steps.size()];
        steps.emplace_back(step, random() % operands.size());
        body += fmt::format("mov.u32 %r2, {}; {}", operands[steps.back().second], step.code);
      }
      const auto expected = [&](unsigned thread) {
        const unsigned width = shape.threads / shape.rows / shape.layers;
        const unsigned place = thread % shape.threads;
        const std::array<std::uint32_t, 8> values{place % width,
                                                  place / width % shape.rows,
                                                  place / width / shape.rows,
                                                  thread / shape.threads,
                                                  place % 32,
                                                  7,
                                                  0U - 64,
                                                  2000};
        std::uint32_t value = values[0];
        for (const auto& [step, operand] : steps) {
          value = step.meaning(value, values[operand]);
        }
        return value;
      };
      ASSERT_EQ(results_of(body, shape), tabulate(shape.threads * shape.blocks, expected)) << body;
    }
  }
}

TEST(AffineRows, EndWhenSomeLanesChange) {
  for (const std::string start : {"7", "%thread"}) {
    for (const std::string relation : {"eq", "lt"}) {
      const std::string body = fmt::format(
          "add.u32 %r1, {}, 1; setp.{}.u32 %p0, %thread, 320; @%p0 add.u32 %r1, %r1, 50;"
          "add.u32 %r0, %r1, 2;",
          start, relation);
      const auto expected = [&](unsigned thread) {
        const bool changes = relation == "eq" ? thread == 320 : thread < 320;
        return (start == "7" ? 7 : thread) + (changes ? 53 : 3);
      };
      EXPECT_EQ(results_of(body, nine_blocks), tabulate(all_threads, expected)) << body;
    }
  }
}

TEST(AffineRows, AreNotAssumedFromTheLanesAtEachEnd) {
  for (const unsigned odd_one : {2, 31, 700, 1022}) {
    const std::string differs =
        fmt::format("setp.eq.u32 %p0, %thread, {}; selp.u32 %r1, 9, 0, %p0;", odd_one);
    EXPECT_EQ(
        results_of(differs + "add.u32 %r2, %r1, %tid.x; add.u32 %r0, %r2, 1;", {1024}),
        tabulate(1024, [&](unsigned thread) { return thread + (thread == odd_one ? 10 : 1); }));
  }
}

TEST(AffineRows, AsAddressesMoveElementsOfEverySizeAndStride) {
  for (const unsigned size : {1, 2, 4, 8}) {
    for (const unsigned stride : {0U, size, 2 * size, 3 * size}) {
      constexpr unsigned destination = all_threads * 24;
      std::vector<std::uint8_t> bytes(std::size_t{destination} * 2);
      std::iota(bytes.begin(), bytes.end(), 0);
      const auto words = [&] {
        return tabulate(destination / 2, [&](std::size_t index) {
          const std::uint8_t* const word = &bytes[index * 4];
          return word[0] | word[1] << 8 | word[2] << 16 | std::uint32_t{word[3]} << 24;
        });
      };
      const std::string body = fmt::format(
          "mad.wide.u32 %rd0, %thread, {0}, %data; ld.u{1} %rd1, [%rd0]; not.b64 %rd2, %rd1;"
          "st.u{1} [%rd0+{2}], %rd2;",
          stride, size * 8, destination);
      const Result result = run(kernel(body), words(), nine_blocks);
      for (unsigned byte = 0; byte < all_threads * size; ++byte) {
        const unsigned offset = byte / size * stride + byte % size;
        bytes[destination + offset] = static_cast<unsigned char>(~bytes[offset]);
      }
      ASSERT_EQ(result.data, words()) << body << result.message;
    }
  }
}

TEST(AffineRows, AsAddressesFaultForEachLaneThatStrays) {
  const auto load = [](const std::string& code) {
    return run(kernel(code), Words(1024), {256, 4});
  };
  const Result past_end = load("ld.u32 %r0, [%mine+4];");
  EXPECT_EQ(past_end.faulting_threads, 1U);
  EXPECT_THAT(past_end.message, HasSubstr("block: [3,0,0], thread: [255,0,0]"));
  EXPECT_EQ(load("ld.u32 %r0, [%mine+-12];").faulting_threads, 3U);
  EXPECT_EQ(load("ld.u32 %r0, [%data+4096];").faulting_threads, 1024U);
  const Result misaligned = load("mad.wide.u32 %rd0, %thread, 2, %data; ld.u32 %r0, [%rd0];");
  EXPECT_EQ(misaligned.code, CUDA_ERROR_MISALIGNED_ADDRESS);
  EXPECT_EQ(misaligned.faulting_threads, 512U);
}

TEST(LocalMemory, KeepsEachThreadsBytesInOrderAtEveryWidth) {
  const std::string stored = R"(.local .align 16 .b8 bytes[32]; add.u32 %r1, %thread, 0x10000;
      st.local.v4.u32 [bytes+16], {%thread, %r1, 0x04030201, %thread};)";
  const std::vector<std::pair<std::string, std::function<std::uint32_t(unsigned)>>> cases{
      {"ld.local.u64 %rd0, [bytes+16]; mov.b64 {%r9, %r0}, %rd0;",
       [](unsigned thread) { return thread + 0x10000; }},
      {"ld.local.v4.u16 {%r7, %r8, %r0, %r9}, [bytes+16];", std::identity{}},
      {"st.local.u8 [bytes+25], %thread; ld.local.u32 %r0, [bytes+24];",
       [](unsigned thread) { return 0x04030001 | thread % 256 << 8; }},
      {"and.b32 %r2, %thread, 3; mov.u32 %r3, bytes; add.u32 %r4, %r3, %r2;"
       "ld.local.u8 %r0, [%r4+24];",
       [](unsigned thread) { return thread % 4 + 1; }},
      {"cvta.local.u64 %rd0, bytes; atom.add.u64 %rd1, [%rd0+16], 0x500000000;"
       "ld.local.u32 %r0, [bytes+20];",
       [](unsigned thread) { return thread + 0x10005; }},
      {"ld.local.u32 %r0, [bytes+12];", [](unsigned) { return unwritten; }},
  };
  for (const auto& [code, expected] : cases) {
    for (const Shape shape : {nine_blocks, Shape{50, 3}}) {
      EXPECT_EQ(results_of(stored + code, shape), tabulate(shape.threads * shape.blocks, expected))
          << code;
    }
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
