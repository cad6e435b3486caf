// How a grid is dealt out to batches must not show in its results.

#include <fmt/core.h>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using ::testing::HasSubstr;

/// Makes %thread and %mine count through a grid of two dimensions.
constexpr const char* number_threads = R"(
    mad.lo.u32 %r1, %ctaid.y, %nctaid.x, %ctaid.x; mad.lo.u32 %thread, %r1, %ntid.x, %tid.x;
    mad.wide.u32 %mine, %thread, 4, %data;)";

TEST(WideBatches, RunEachThreadOfAnyGridOnce) {
  const std::string code =
      kernel(std::string(number_threads) +
             "ld.u32 %r0, [%mine]; add.u32 %r0, %r0, %thread; st.u32 [%mine], %r0;");
  for (const char* order : {"forward", "backward"}) {
    const ScopedVariable in_order(variable::blocks, order);
    for (const unsigned threads : {200, 256, 1024}) {
      for (const unsigned row_length : {1, 3, 5, 17, 63, 301}) {
        const unsigned rows = 300 / row_length + 1;
        const unsigned count = threads * row_length * rows;
        const Result result =
            run(code, Words(count, 7),
                {.threads = threads, .blocks = row_length * rows, .grid_rows = rows});
        EXPECT_TRUE(result.data == tabulate(count, [](unsigned thread) { return thread + 7; }))
            << order << " " << threads << " " << row_length << " " << result.message;
      }
    }
  }
}

TEST(WideBatches, NameTheThreadOfAFaultAndBothOfARace) {
  constexpr Shape shape{.threads = 256, .blocks = 17 * 20, .grid_rows = 20};
  const std::string picked =
      fmt::format("{} setp.eq.u32 %p0, %thread, {};", number_threads, (7 * 17 + 16) * 256 + 99);
  const Words data(std::size_t{shape.threads} * shape.blocks);
  const Result fault = run(kernel(picked + "@%p0 st.u32 [%data+-4], 1;"), data, shape);
  EXPECT_EQ(fault.faulting_threads, 1U);
  EXPECT_THAT(fault.message, HasSubstr("block: [16,7,0], thread: [99,0,0]"));

  const ScopedVariable looks(variable::hazards, "1");
  const Result race =
      run(kernel(picked + "st.u32 [%mine], 1; @%p0 ld.u32 %r0, [%mine+-16384];"), data, shape);
  EXPECT_THAT(race.hazard, HasSubstr("races with block: [0,7,0], thread: [99,0,0]"));
  EXPECT_THAT(race.hazard, HasSubstr("block: [16,7,0], thread: [99,0,0]"));
}

TEST(WideBatches, AreNotForAtomicsWhoseOrderWouldShowThem) {
  const std::string tickets =
      "atom.add.u32 %r0, [%data], 1; atom.global.add.u32 %r0, [%data], 1; st.u32 [%mine+4], %r0;";
  const auto first_tickets = [&](unsigned blocks) {
    Words data = run(kernel(tickets), Words(blocks * 256 + 1), {256, blocks}).data;
    data.resize(2048);
    data.front() = 0;
    return data;
  };
  EXPECT_TRUE(first_tickets(8) == first_tickets(400));
}

/// Rows of a block lie `pitch` elements apart, and its threads `step` apart.
void expect_strided_copy(unsigned bytes, unsigned step, unsigned width, unsigned pitch) {
  constexpr unsigned threads = 192;
  constexpr unsigned input_words = 1 << 14;
  const std::string body =
      fmt::format(R"(
      mad.lo.u32 %r1, %tid.y, {0}, %tid.x; mad.lo.u32 %r1, %ctaid.x, {1}, %r1;
      mul.lo.u32 %r2, %tid.x, {2}; mad.lo.u32 %r2, %tid.y, {3}, %r2; add.u32 %r2, %r2, %ctaid.x;
      mad.wide.u32 %rd0, %r2, {4}, %data; mad.wide.u32 %mine, %r1, 4, %data;
      setp.eq.u32 %p0, %r1, 45; @%p0 ret;
      ld.u{5} %r0, [%rd0]; st.u32 [%mine+{6}], %r0;)",
                  width, threads, step, pitch, bytes, bytes * 8, input_words * 4);
  Words expected =
      tabulate(input_words + 3 * threads, [](unsigned index) { return index * 0x9e3779b9; });
  const Result result =
      run(kernel(body), expected, {.threads = threads, .blocks = 3, .rows = threads / width});
  for (unsigned thread = 0; thread < 3 * threads; ++thread) {
    const unsigned offset =
        (thread % width * step + thread % threads / width * pitch + thread / threads) * bytes;
    if (thread != 45) {
      expected[input_words + thread] =
          expected[offset / 4] >> offset % 4 * 8 & ~0U >> (32 - bytes * 8);
    }
  }
  EXPECT_TRUE(result.data == expected) << body << result.message;
}

TEST(PiecesOfWarps, AreLoadedAtEveryStep) {
  for (const char* target : {"portable", "avx2", "avx512"}) {
    const ScopedVariable limit(variable::simd, target);
    for (const unsigned bytes : {1, 2, 4}) {
      for (unsigned step = 0; step <= 5; ++step) {
        for (const unsigned width : {8, 16, 48, 64}) {
          expect_strided_copy(bytes, step, width, width * step);
          expect_strided_copy(bytes, step, width, 401);
        }
      }
    }
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
