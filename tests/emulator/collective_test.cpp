// Barriers and warp operations.

#include <fmt/core.h>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::Each;
using testing::HasSubstr;

TEST(Barriers, OrderATreeReduction) {
  const Words sums = results_of(R"(
      .shared .u32 partial[1024];
      mad.lo.u32 %r1, %tid.x, 4, partial;
      st.shared.u32 [%r1], %thread;
      mov.u32 %r2, 512;
    halve:
      bar.sync 0;
      setp.ge.u32 %p0, %tid.x, %r2;
      @%p0 bra next;
      mad.lo.u32 %r3, %r2, 4, %r1;
      ld.shared.u32 %r4, [%r3];
      ld.shared.u32 %r5, [%r1];
      add.u32 %r5, %r5, %r4;
      st.shared.u32 [%r1], %r5;
    next:
      shr.u32 %r2, %r2, 1;
      setp.ne.u32 %p0, %r2, 0;
      @%p0 bra halve;
      bar.sync 0;
      ld.shared.u32 %r0, [partial];)",
                                {1024, 2});
  EXPECT_EQ(sums,
            tabulate(2048, [](unsigned thread) { return 523776 + thread / 1024 * 1024 * 1024; }));
}

TEST(Barriers, HoldBackAThreadThatIsBehindAndIgnoreThoseThatExited) {
  const Result result = run(kernel(R"(
      setp.eq.u32 %p0, %thread, 70;
      @%p0 bra writer;
      setp.ge.u32 %p0, %thread, 40;
      @%p0 bra leave;
      barrier.sync 1;
      ld.u32 %r0, [%data];
      red.add.u32 [%data+4], %r0;
      exit;
    writer:
      st.u32 [%data], 3;
      barrier.sync 1;
    leave:)"),
                            {0, 0}, {100});
  EXPECT_EQ(result.data, (Words{3, 120}));
}

TEST(Barriers, AProducerArrivesWithoutWaiting) {
  const Words results = results_of(R"(
      .shared .u32 message;
      mov.u32 %r0, 0;
      setp.eq.u32 %p0, %warpid, 2;
      @%p0 bra producer;
      setp.eq.u32 %p0, %warpid, 1;
      @%p0 bra done;
      bar.sync 3, 64;
      ld.shared.u32 %r0, [message];
      bra done;
    producer:
      red.shared.and.b32 [message], 0xff;
      bar.arrive 3, 64;
    done:
      bar.sync 0;)",
                                   {96});
  EXPECT_EQ(results,
            tabulate(96, [](unsigned thread) { return thread < 32 ? unwritten & 0xff : 0; }));
}

TEST(Barriers, ReduceWithinEachBlock) {
  const auto reduced = [](const std::string& code) {
    return results_of("setp.lt.u32 %p0, %thread, 50;" + code, {40, 3});
  };
  const auto by_block = [](Words values) {
    return tabulate(120, [&](unsigned thread) { return values[thread / 40]; });
  };
  const std::string as_number = "selp.u32 %r0, 1, 0, %p1;";
  EXPECT_EQ(reduced("bar.red.popc.u32 %r0, 0, %p0;"), by_block({40, 10, 0}));
  EXPECT_EQ(reduced("bar.red.and.pred %p1, 0, %p0;" + as_number), by_block({1, 0, 0}));
  EXPECT_EQ(reduced("barrier.red.or.aligned.pred %p1, 0, !%p0;" + as_number), by_block({0, 1, 1}));
}

TEST(Barriers, ADeadlockIsReportedAndNotWaitedFor) {
  const Result result = run(kernel("bar.sync %warpid;"), {0}, {64});
  EXPECT_EQ(result.code, CUDA_ERROR_LAUNCH_TIMEOUT);
  EXPECT_THAT(result.message, HasSubstr("deadlock"));
  EXPECT_EQ(result.faulting_threads, 0U);
}

TEST(Barriers, ThreadsThatBranchToThemselvesAreReportedUnlessAnotherFaults) {
  const std::string spin = "setp.gt.u32 %p0, %thread, 60; self: @%p0 bra self;";
  const Result result = run(kernel(spin + "bar.sync 0;"), {0}, {64});
  EXPECT_EQ(result.code, CUDA_ERROR_LAUNCH_TIMEOUT);
  EXPECT_EQ(result.faulting_threads, 3U);
  EXPECT_THAT(result.message, HasSubstr("no way out; block: [0,0,0], thread: [61,0,0]"));
  EXPECT_EQ(run(kernel(spin + "trap;"), {0}, {64}).code, CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(run(kernel(spin), {0}, {61}).code, CUDA_SUCCESS);
}

TEST(Barriers, InSharedMemoryGoThroughPhases) {
  const Words results = results_of(R"(
      .shared .b64 gate;
      .shared .u32 count;
      setp.eq.u32 %p0, %tid.x, 0;
      @%p0 mbarrier.init.shared.b64 [gate], 70;
      @%p0 st.shared.u32 [count], 0;
      bar.sync 0;
      setp.lt.u32 %p0, %tid.x, 60;
      @%p0 bra stay;
      red.shared.add.u32 [count], 1;
      mbarrier.arrive_drop.shared.b64 _, [gate];
      mov.u32 %r0, 0;
      bra done;
    stay:
      mbarrier.arrive.shared.b64 %rd0, [gate];
    first:
      mbarrier.test_wait.shared.b64 %p1, [gate], %rd0;
      @!%p1 bra first;
      ld.shared.u32 %r0, [count];
      cp.async.mbarrier.arrive.noinc.shared.b64 [gate];
    second:
      mbarrier.try_wait.parity.shared::cta.b64 %p1, [gate], 1;
      @!%p1 bra second;
    done:)",
                                   {70});
  EXPECT_EQ(results, tabulate(70, [](unsigned thread) { return thread < 60 ? 10 : 0; }));
}

TEST(Shuffles, EachModeFindsItsSourceWithinASegment) {
  struct Case {
    std::string mode;
    unsigned argument;
    std::function<int(int)> source;  ///< From a place in a segment of 8.
  };
  const std::vector<Case> cases{
      {"up", 3, [](int place) { return place - 3; }},
      {"down", 35, [](int place) { return place + 3; }},
      {"bfly", 5, [](int place) { return place ^ 5; }},
      {"idx", 10, [](int) { return 2; }},
  };
  for (const Case& each : cases) {
    const std::string body =
        fmt::format("shfl.sync.{}.b32 %r0|%p0, %thread, {}, {}, -1; @!%p0 add.u32 %r0, %r0, 1000;",
                    each.mode, each.argument, each.mode == "up" ? 0x1800 : 0x181f);
    EXPECT_EQ(results_of(body, {64, 2}),
              tabulate(128,
                       [&](unsigned thread) {
                         const int source = each.source(static_cast<int>(thread % 8));
                         return source >= 0 && source < 8 ? thread / 8 * 8 + source : thread + 1000;
                       }))
        << each.mode;
  }
}

TEST(Shuffles, LanesMeetFromDifferentInstructions) {
  const Words results = results_of(R"(
      setp.lt.u32 %p0, %laneid, 16;
      @%p0 bra low;
      add.u32 %r1, %thread, 100;
      shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1;
      bra done;
    low:
      shfl.sync.bfly.b32 %r0, %thread, 16, 31, -1;
    done:)",
                                   {32});
  EXPECT_EQ(results,
            tabulate(32, [](unsigned lane) { return lane < 16 ? lane + 116 : lane - 16; }));
}

TEST(Shuffles, OpenResultsAreReported) {
  const auto unspecified = [](const std::string& code, unsigned threads) {
    return run(kernel(code), {0}, {threads}).unspecified;
  };
  EXPECT_EQ(unspecified("shfl.sync.idx.b32 %r0, 1, 20, 31, -1;", 21), "");
  EXPECT_EQ(unspecified("shfl.sync.idx.b32 %r0, 1, 20, 31, -1;", 20),
            "a shuffle from a lane that does not take part");
  EXPECT_EQ(unspecified("bar.warp.sync 1;", 2),
            "a warp operation by a lane outside its own member mask");
}

TEST(WarpOperations, VoteMatchAndReduce) {
  const std::vector<std::pair<std::string, std::uint32_t>> cases{
      {"vote.sync.ballot.b32 %r0, %p0, -1;", 0x7},
      {"vote.ballot.b32 %r0, !%p0;", 0x3f8},
      {"vote.sync.any.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1;", 1},
      {"vote.sync.all.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1;", 0},
      {"vote.sync.uni.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1;", 0},
      {"match.all.sync.b64 %r0|%p1, %data, -1; @!%p1 trap;", 0x3ff},
      {"match.all.sync.b64 %r0|%p1, %mine, -1; @%p1 trap;", 0},
      {"redux.sync.add.s32 %r0, %r1, -1;", 5},
      {"redux.sync.min.s32 %r0, %r1, -1;", -4U},
      {"redux.sync.max.u32 %r0, %r1, -1;", -1U},
      {"redux.sync.xor.b32 %r0, %thread, -1;", 1},
  };
  for (const auto& [code, expected] : cases) {
    EXPECT_THAT(results_of("setp.lt.u32 %p0, %thread, 3; sub.s32 %r1, %thread, 4;" + code, {10}),
                Each(expected))
        << code;
  }
}

TEST(WarpOperations, GroupsWithDifferentMasksMeetApart) {
  const Words sums = results_of(R"(
      rem.u32 %r1, %thread, 2;
      match.any.sync.b32 %r2, %r1, -1;
      redux.sync.add.u32 %r0, %thread, %r2;)",
                                {32});
  EXPECT_EQ(sums, tabulate(32, [](unsigned lane) { return lane % 2 == 0 ? 240 : 256; }));
}

TEST(WarpOperations, AnElectionHasOneWinnerAmongTheMembers) {
  const Words votes = results_of(R"(
      mov.u32 %r0, 0; setp.lt.u32 %p1, %thread, 4; @%p1 bra skip;
      elect.sync %r0|%p0, 0xfffffff0; @%p0 add.u32 %r0, %r0, 100;
      skip:)",
                                 {6});
  EXPECT_EQ(votes, (Words{0, 0, 0, 0, 104, 4}));
}

}  // namespace
}  // namespace kerndiff::emulator::test
