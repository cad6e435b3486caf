// Races, reads of unwritten shared memory and divergent barriers.

#include <fmt/core.h>
#include <map>
#include <random>
#include <set>
#include <span>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::HasSubstr;

/// Each thread has a word of `words` at %r1, and that of thread number `%tid.x ^ partner` at %r2.
std::string hazard_in(const std::string& code, unsigned partner) {
  const ScopedVariable looks(variable::hazards, "1");
  const Result result = run(kernel(fmt::format(R"(
      .shared .u32 words[64];
      mad.lo.u32 %r1, %tid.x, 4, words;
      xor.b32 %r2, %tid.x, {};
      mad.lo.u32 %r2, %r2, 4, words;
      {})",
                                               partner, code)),
                            {0}, {64, 6});
  EXPECT_EQ(result.code, CUDA_SUCCESS) << result.message;
  return result.hazard;
}

TEST(Hazards, AnMbarrierMustNotBeUsedUntilItsInitialisationIsOrdered) {
  const std::string init = "setp.eq.u32 %p0, %tid.x, 0; @%p0 mbarrier.init.shared.b64 [words], 64;";
  const std::string arrive = "mbarrier.arrive.shared.b64 %rd0, [words];";
  EXPECT_THAT(hazard_in(init + arrive, 0), HasSubstr("races"));
  EXPECT_EQ(hazard_in(init + "bar.sync 0;" + arrive, 0), "");
}

TEST(Hazards, ARaceIsFoundUnlessABarrierOrdersIt) {
  const std::string write = "st.shared.u32 [%r1], %thread;";
  const std::string read = "ld.shared.u32 %r0, [%r2];";
  const std::string rewrite = "st.shared.u32 [%r1], -1;";
  EXPECT_EQ(
      hazard_in(write + read, 32),
      "a read from shared memory, offset 128 of the 256-byte variable words at 0x100000, races "
      "with block: [0,0,0], thread: [32,0,0]; block: [0,0,0], thread: [0,0,0]");
  EXPECT_EQ(hazard_in(write + read + rewrite, 0), "");
  EXPECT_EQ(hazard_in(write + "bar.sync 0;" + read, 32), "");
  EXPECT_EQ(hazard_in(write + "bar.warp.sync -1;" + read, 1), "");
  EXPECT_THAT(hazard_in(write + "bar.warp.sync -1;" + read, 32), HasSubstr("races"));
  EXPECT_THAT(hazard_in(write + "bar.sync 0;" + read + rewrite, 1), HasSubstr("a write to"));
  EXPECT_THAT(hazard_in("st.shared.u32 [words], %thread;", 0), HasSubstr("races"));
  EXPECT_EQ(hazard_in("st.shared.u32 [words], 1;", 0), "");
  EXPECT_EQ(hazard_in("st.volatile.shared.u32 [%r1], 1; ld.volatile.shared.u32 %r0, [%r2];", 1),
            "");
}

TEST(Hazards, AWriteRacesWithAReadHoweverLongAgo) {
  const std::string reads = R"(st.shared.u32 [%r1], %thread; bar.sync 0;
      ld.shared.u32 %r0, [%r2];
      mov.u32 %r3, 0;
      again: ld.shared.u32 %r0, [%r1]; add.u32 %r3, %r3, 1; setp.lt.u32 %p0, %r3, 1000;
      @%p0 bra again;)";
  EXPECT_THAT(hazard_in(reads + "st.shared.u8 [%r1+3], 9;", 32), HasSubstr("a write to"));
  EXPECT_EQ(hazard_in(reads + "bar.sync 0; st.shared.u8 [%r1+3], 9;", 32), "");
}

/// A load or a store by the threads below `end` in each block, each at its own multiple of a
/// stride.
struct StridedAccess {
  bool writes;
  unsigned size;
  unsigned stride;
  unsigned start;
  unsigned end;
};

bool has_race(std::span<const StridedAccess> accesses, Shape shape) {
  std::map<unsigned, std::set<unsigned>> users;
  std::set<unsigned> written;
  for (const StridedAccess& access : accesses) {
    for (unsigned thread = 0; thread < shape.threads * shape.blocks; ++thread) {
      for (unsigned byte = 0; byte < access.size && thread % shape.threads < access.end; ++byte) {
        const unsigned place = access.start + thread * access.stride + byte;
        users[place].insert(thread);
        if (access.writes) {
          written.insert(place);
        }
      }
    }
  }
  return std::ranges::any_of(written, [&](unsigned place) { return users[place].size() > 1; });
}

TEST(Hazards, StridedAccessesRaceJustWhereTwoThreadsShareAByte) {
  const ScopedVariable looks(variable::hazards, "1");
  std::mt19937 random(20);
  const auto one_of = [&](std::initializer_list<unsigned> choices) {
    return std::data(choices)[random() % choices.size()];
  };
  std::array<int, 2> outcomes{};
  for (int trial = 0; trial < 150; ++trial) {
    const Shape shape{one_of({32, 100, 256}), one_of({1, 2, 6})};
    const unsigned stride = one_of({8, 8, 16, 24});
    std::vector<StridedAccess> accesses;
    std::string body;
    // Each store gives every byte a value that it has not had.
    for (unsigned number = 1; number <= 3; ++number) {
      const unsigned size = one_of({1, 2, 4, 8});
      const StridedAccess& access = accesses.emplace_back(
          StridedAccess{random() % 2 == 0, size, one_of({stride, stride, stride, stride, size}),
                        one_of({0, 0, 0, size, stride, 1024 * stride}), one_of({1, 40, 256, 256})});
      body += fmt::format(
          "setp.lt.u32 %p0, %tid.x, {0}; mad.wide.u32 %rd0, %thread, {1}, %data;"
          "mov.u64 %rd1, 0x0{2}0{2}0{2}0{2}0{2}0{2}0{2}0{2};",
          access.end, access.stride, number);
      body += fmt::format(fmt::runtime(access.writes ? "@%p0 st.u{0} [%rd0+{1}], %rd1;"
                                                     : "@%p0 ld.u{0} %rd2, [%rd0+{1}];"),
                          8 * size, access.start);
    }
    const bool races = has_race(accesses, shape);
    ++outcomes.at(races ? 1 : 0);
    const Result result = run(kernel(body), Words(1 << 14), shape);
    ASSERT_EQ(result.code, CUDA_SUCCESS) << result.message;
    ASSERT_EQ(!result.hazard.empty(), races)
        << body << shape.threads << ' ' << shape.blocks << result.hazard;
  }
  EXPECT_GT(std::ranges::min(outcomes), 30);
}

TEST(Hazards, BytesOfOneWordAreToldApart) {
  const std::string write = "st.shared.u32 [%r1], 0; bar.sync 0; st.shared.u8 [%r1+1], 5;";
  EXPECT_EQ(hazard_in(write + "st.shared.u16 [%r2+2], 6; ld.shared.u8 %r0, [%r2];", 1), "");
  EXPECT_THAT(hazard_in(write + "ld.shared.u16 %r0, [%r2];", 1), HasSubstr("races"));
  EXPECT_EQ(hazard_in("st.shared.u32 [%r1], 0xdeadbeef; bar.sync 0; ld.shared.u32 %r0, [%r2];", 1),
            "");
}

TEST(Hazards, AnUnrelatedAtomicOrFenceOrdersNothing) {
  const auto across = [](const std::string& code) {
    return hazard_in("st.shared.u32 [%r1], %thread;" + code + "ld.shared.u32 %r0, [%r2];", 32);
  };
  for (const std::string code :
       {"red.add.u32 [%data], 1;",
        "atom.add.u32 %r5, [%data], 1; setp.lt.s32 %p0, %r5, 0; @%p0 exit;",
        "st.volatile.u32 [%data], 1; ld.volatile.u32 %r5, [%data];", "membar.gl;",
        "nanosleep.u32 1;",
        "membar.gl; atom.add.u32 %r5, [%data], 1; setp.lt.s32 %p0, %r5, 0; @%p0 exit;"}) {
    EXPECT_THAT(across(code), HasSubstr("races")) << code;
  }
}

TEST(Hazards, AnAtomicOnSharedMemoryRacesWithAPlainAccess) {
  const std::string clear = "st.shared.u32 [%r1], 0;";
  const std::string count = "red.shared.add.u32 [%r2], 1;";
  const std::string read = "ld.shared.u32 %r0, [%r1];";
  const std::string barrier = "bar.sync 0;";
  EXPECT_EQ(hazard_in(clear + barrier + count + barrier + read, 32), "");
  EXPECT_THAT(hazard_in(clear + count + barrier + read, 32),
              HasSubstr("an atomic operation on shared"));
  EXPECT_THAT(hazard_in(clear + barrier + count + read, 32), HasSubstr("a read from shared"));
  EXPECT_THAT(hazard_in(clear + barrier + read + count, 32),
              HasSubstr("an atomic operation on shared"));
}

TEST(Hazards, AReadOfUnwrittenSharedMemoryIsFoundInAnyBlock) {
  EXPECT_THAT(hazard_in("setp.ne.u32 %p0, %thread, 323; @%p0 st.shared.u32 [%r1], 1; bar.sync 0;"
                        "ld.shared.u32 %r0, [%r2];",
                        1),
              HasSubstr("comes before any write; block: [5,0,0], thread: [2,0,0]"));
}

TEST(Hazards, ADivergentBarrierIsFound) {
  const auto split = [](const std::string& barrier) {
    return fmt::format("setp.lt.u32 %p0, %tid.x, 5; @%p0 {0}; @!%p0 {0};", barrier);
  };
  EXPECT_THAT(hazard_in(split("bar.sync 0"), 0),
              HasSubstr("wait at different barrier instructions"));
  EXPECT_EQ(hazard_in(split("barrier.sync 0"), 0), "");
}

/// These are one batch of many blocks, several of one, and wide batches.
constexpr Shape small_blocks{64, 6};
constexpr Shape large_blocks{640, 3};
constexpr Shape large_grid{128, 260};

/// The buffer has a zero for each thread, and 16 or more at %rd9. %p8 is true in the first thread
/// of each block, and %p9 in that of the grid.
std::string global_hazard(const std::string& code, Shape shape, const char* order = "together") {
  const ScopedVariable looks(variable::hazards, "1");
  const ScopedVariable in_order(variable::order, order);
  const unsigned threads = shape.threads * shape.blocks;
  const Result result =
      run(kernel(fmt::format("add.u64 %rd9, %data, {}; setp.eq.u32 %p8, %tid.x, 0;"
                             "setp.eq.u32 %p9, %thread, 0; add.u32 %r9, %thread, 1;"
                             "{}",
                             threads * 4, code),
                 ".extern .func malloc(); .extern .func free();"),
          Words(threads + std::max(16U, shape.blocks)), shape);
  EXPECT_EQ(result.code, CUDA_SUCCESS) << result.message;
  return result.hazard;
}

void expect_race(const std::string& code) {
  for (const Shape shape : {small_blocks, large_blocks, large_grid}) {
    EXPECT_THAT(global_hazard(code, shape), HasSubstr("races with")) << shape.threads << code;
  }
}

void expect_no_race(const std::string& code) {
  for (const Shape shape : {small_blocks, large_blocks}) {
    for (const char* order : {"together", "upward", "downward"}) {
      EXPECT_EQ(global_hazard(code, shape, order), "") << shape.threads << order << code;
    }
  }
  EXPECT_EQ(global_hazard(code, large_grid), "") << code;
}

/// Reads the word of thread `%thread ^ partner`.
std::string read_of_partner(unsigned partner) {
  return fmt::format(
      "xor.b32 %r1, %thread, {}; mad.wide.u32 %rd1, %r1, 4, %data; ld.u32 %r0, [%rd1];", partner);
}

TEST(GlobalRaces, NameBothThreadsEvenOfEarlierBatches) {
  EXPECT_EQ(global_hazard("setp.eq.u32 %p0, %thread, 645; @%p0 st.u32 [%data+8], 1;"
                          "setp.eq.u32 %p0, %thread, 1287; @%p0 ld.u32 %r0, [%data+8];",
                          large_blocks),
            "a read from global memory, offset 8 of the 7744-byte buffer at 0x400000000000, races "
            "with block: [1,0,0], thread: [5,0,0]; block: [2,0,0], thread: [7,0,0]");
}

TEST(GlobalRaces, BarriersOrderOnlyTheirOwnThreads) {
  const std::string write = "st.u32 [%mine], %r9;";
  expect_race(write + read_of_partner(32));
  expect_race(read_of_partner(32) + write);
  expect_no_race(write + read_of_partner(0));
  expect_no_race(write + "bar.sync 0;" + read_of_partner(32) + "bar.sync 0; st.u32 [%mine], 0;");
  expect_race(write + "bar.sync 0;" + read_of_partner(32) + "st.u32 [%mine], 0;");
  expect_race("@%p9 st.u32 [%rd9], 1; bar.sync 0; ld.u32 %r0, [%rd9];");
  expect_race("ld.u32 %r0, [%rd9]; add.u32 %r0, %r0, 1; bar.sync 0; @%p8 st.u32 [%rd9], %r0;");
  expect_no_race(write + "vote.sync.any.pred %p0, %p8, -1;" + read_of_partner(31));
  expect_race(write + "bar.warp.sync -1;" + read_of_partner(32));

  const std::string halves =
      "setp.lt.u32 %p0, %laneid, 16; selp.b32 %r2, 0xffff, 0xffff0000, %p0;"
      "bar.warp.sync %r2;";
  expect_no_race(write + halves + read_of_partner(15));
  expect_race(write + halves + read_of_partner(16));
}

TEST(GlobalRaces, ANamedBarrierOrdersOnlyItsWarps) {
  const std::string code = "st.u32 [%mine], %r9; shr.u32 %r2, %warpid, 1; bar.sync %r2, 64;";
  expect_no_race(code + read_of_partner(32));
  EXPECT_THAT(global_hazard(code + read_of_partner(64), {128}), HasSubstr("races"));
}

TEST(GlobalRaces, StoresOfEqualValuesAreNone) {
  expect_no_race("st.u32 [%rd9], 7;");
  expect_no_race("st.u32 [%rd9], 7; ld.u32 %r0, [%rd9];");
  expect_no_race("@%p8 st.u32 [%rd9], 7; bar.sync 0; ld.u32 %r0, [%rd9];");
  expect_no_race("@%p9 st.u32 [%rd9], 0; ld.u32 %r0, [%rd9];");
  expect_race("@%p8 st.u32 [%rd9], 7; ld.u32 %r0, [%rd9];");
  expect_race("@%p8 st.u32 [%rd9], %r9;");
  expect_no_race("cvt.u64.u32 %rd1, %thread; add.u64 %rd1, %rd1, %data; st.u8 [%rd1], %r9;");
}

TEST(GlobalRaces, AnAtomicRacesWithAPlainAccess) {
  expect_no_race(
      "red.add.u32 [%rd9], 1; atom.max.u32 %r0, [%rd9], 5; ld.volatile.u32 %r1, [%rd9];");
  expect_race("@%p9 st.u32 [%rd9], 0; bar.sync 0; red.add.u32 [%rd9], 1;");
  expect_race("red.add.u32 [%rd9], 1; bar.sync 0; @%p9 st.u32 [%rd9], 0;");
  expect_race("red.max.u32 [%rd9], %r9; bar.sync 0; @%p9 ld.u32 %r0, [%rd9];");
  expect_race("ld.u32 %r0, [%rd9]; red.add.u32 [%rd9], %r9;");
}

TEST(GlobalRaces, APlainLoadMayPrepareAnAtomic) {
  const std::string maximum = R"(
      ld.u32 %r0, [%rd9];
    again:
      setp.ge.u32 %p0, %r0, %tid.x; @%p0 exit;
      atom.cas.b32 %r0, [%rd9], %r0, %tid.x;
      bra again;)";
  expect_no_race(maximum);
  expect_race(
      "ld.u32 %r0, [%rd9]; atom.cas.b32 %r1, [%rd9], %r0, %r9;"
      "ld.u32 %r2, [%rd9]; st.global.u32 [%mine], %r2;");
  expect_no_race("ld.u32 %r0, [%rd9]; setp.lt.u32 %p0, %r0, %r9; @%p0 red.max.u32 [%rd9], %r9;");
}

/// Each thread writes its word, and the block that counts itself last reads one of each other
/// block.
std::string last_block(const std::string& before_counting) {
  return ".shared .u32 ticket; st.u32 [%mine], %r9;" + before_counting + R"(
      @%p8 atom.add.u32 %r1, [%rd9], 1;
      @%p8 st.shared.u32 [ticket], %r1;
      bar.sync 0;
      ld.shared.u32 %r1, [ticket];
      add.u32 %r1, %r1, 1;
      setp.ne.u32 %p0, %r1, %nctaid.x; @%p0 exit;
      setp.eq.u32 %p0, %tid.x, 40; @%p0 st.u32 [%rd9], 0;
      rem.u32 %r2, %tid.x, %nctaid.x;
      mad.lo.u32 %r2, %r2, %ntid.x, %tid.x;
      mad.wide.u32 %rd1, %r2, 4, %data;
      ld.u32 %r0, [%rd1];)";
}

TEST(GlobalRaces, AHandOffNeedsAFenceThatCoversTheData) {
  expect_no_race(last_block("membar.gl; bar.sync 0;"));
  expect_no_race(last_block("bar.sync 0; @%p8 fence.acq_rel.gpu;"));
  expect_race(last_block("bar.sync 0;"));
  expect_race(last_block("membar.gl;"));
  expect_race(last_block("membar.cta; bar.sync 0;"));
}

TEST(GlobalRaces, ALockOrdersWhatItGuardsIfItReleases) {
  const auto locked = [](const std::string& unlock) {
    return R"(setp.ne.u32 %p0, %laneid, 3; @%p0 exit;
      spin: atom.cas.b32 %r0, [%rd9], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra spin;
      ld.u32 %r1, [%data]; add.u32 %r1, %r1, 1; st.u32 [%data], %r1;)" +
           unlock;
  };
  expect_no_race(locked("membar.gl; atom.exch.b32 %r2, [%rd9], 0;"));
  expect_no_race(locked("st.release.gpu.u32 [%rd9], 0;"));
  expect_race(locked("atom.exch.b32 %r2, [%rd9], 0;"));
  expect_race(locked("st.release.cta.u32 [%rd9], 0;"));
}

TEST(GlobalRaces, EachBlockMayWaitForTheOneBefore) {
  const auto chain = [](const std::string& load, const std::string& store) {
    return fmt::format(R"(
        mad.wide.u32 %rd1, %ctaid.x, 4, %rd9;
        setp.eq.u32 %p0, %ctaid.x, 0; @%p0 bra work;
        @!%p8 bra waited;
      wait:
        {}.u32 %r0, [%rd1+-4]; setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;
      waited:
        bar.sync 0;
        mad.wide.u32 %rd2, %tid.x, 4, %data; ld.u32 %r0, [%rd2];
      work:
        st.u32 [%mine], %r9;
        bar.sync 0;
        @!%p8 exit;
        {}.u32 [%rd1], 1;)",
                       load, store);
  };
  expect_no_race(chain("ld.volatile", "membar.gl; st.volatile"));
  expect_no_race(chain("ld.acquire.gpu", "red.release.gpu.add"));
  expect_no_race(chain("ld.global.cg", "membar.gl; st.global.cg"));
  expect_race(chain("ld.volatile", "st.volatile"));
}

TEST(GlobalRaces, AHeapBlockStartsWithNoHistory) {
  expect_no_race(R"(.param .b64 size; .param .b64 block; @!%p8 exit;
      st.param.b64 [size], 4; call (block), malloc, (size); ld.param.b64 %rd1, [block];
      st.u32 [%rd1], %r9; call free, (block);)");
}

TEST(ThreadOrders, BlocksRunBackwardOnRequestThoughTheyShareABatch) {
  const ScopedVariable blocks(variable::blocks, "backward");
  EXPECT_EQ(results_of(".global .u32 next; atom.add.u32 %r0, [next], 1;", {2, 3}),
            (Words{4, 5, 2, 3, 0, 1}));
  const std::string in_block_zero = "setp.eq.u32 %p0, %ctaid.x, 0; @%p0 st.u32 [%data+64], 0;";
  EXPECT_THAT(run(kernel(in_block_zero), {0}, {1, 3}).message, HasSubstr("block: [0,0,0]"));
}

TEST(ThreadOrders, DownwardRunsTheLastBlockFirst) {
  const ScopedVariable order(variable::order, "downward");
  EXPECT_EQ(results_of(".global .u32 next; atom.add.u32 %r0, [next], 1;", large_blocks),
            tabulate(1920, [](unsigned thread) { return 1919 - thread; }));
}

}  // namespace
}  // namespace kerndiff::emulator::test
