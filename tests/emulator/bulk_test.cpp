// Transaction counts, bulk copies, and the uses of their memory that come too early.

#include <fmt/core.h>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

/// Blocks of 64 threads, each with 256 bytes of `tile`, and of the buffer at %rd0. Thread 0 has %p0
/// and the first warp %p1, and a thread's word of the tile is at %r1. Both barriers take one
/// arrival.
Result run_with_tile(const std::string& code, unsigned blocks = 3) {
  const ScopedVariable looks(variable::hazards, "1");
  return run(kernel(R"(.shared .align 16 .u32 tile[64]; .shared .u64 full, empty;
      mad.wide.u32 %rd0, %ctaid.x, 256, %data; mad.lo.u32 %r1, %tid.x, 4, tile;
      setp.eq.u32 %p0, %tid.x, 0; setp.lt.u32 %p1, %tid.x, 32;
      @%p0 mbarrier.init.shared.b64 [full], 1; @%p0 mbarrier.init.shared.b64 [empty], 1;
      bar.sync 0;)" +
                    code),
             tabulate(64 * blocks, [](unsigned index) { return index; }), {64, blocks});
}

std::string hazard_with_tile(const std::string& code) {
  const Result result = run_with_tile(code);
  EXPECT_EQ(result.code, CUDA_SUCCESS) << result.message;
  return result.hazard;
}

std::string wait_for(const std::string& barrier, const std::string& parity = "0") {
  return fmt::format(
      "{{ again: mbarrier.try_wait.parity.shared.b64 %p5, [{}], {}; @!%p5 bra again; }}", barrier,
      parity);
}

const std::string expect_tile = "@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [full], 256;";
const std::string copy_tile =
    "@%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%rd0], 256, "
    "[full];";
const std::string load_tile = expect_tile + copy_tile;
const std::string use_tile = "ld.shared.u32 %r0, [%r1];";
const std::string fill_tile = "add.u32 %r2, %thread, 1000; st.shared.u32 [%r1], %r2; bar.sync 0;";
const std::string store_tile =
    "@%p0 cp.async.bulk.global.shared::cta.bulk_group [%rd0], [tile], 256;";
const std::string commit_copies = "cp.async.bulk.commit_group;";

auto comes_too_early(const std::string& kind) {
  return testing::AllOf(testing::StartsWith(kind),
                        testing::HasSubstr("does not wait for the bulk copy"));
}

TEST(SmallCopies, AreReadOnlyAfterTheWaitForTheirGroup) {
  const std::string copy =
      "mad.wide.u32 %rd1, %tid.x, 4, %rd0; cp.async.ca.shared.global [%r1], [%rd1], 4;";
  const std::string commit = "cp.async.commit_group;";
  const auto hazard_after = [&](const std::string& code) {
    return hazard_with_tile(copy + code + use_tile);
  };
  EXPECT_EQ(hazard_after("cp.async.wait_all;"), "");
  EXPECT_EQ(hazard_after(commit + "cp.async.wait_group 0;"), "");
  EXPECT_EQ(hazard_after(commit + commit + "cp.async.wait_group 1;"), "");
  for (const std::string& too_little : std::vector<std::string>{
           "", "bar.sync 0;", "cp.async.wait_group 0;", commit + "cp.async.wait_group 1;"}) {
    EXPECT_THAT(hazard_after(too_little), testing::HasSubstr("does not wait for the cp.async"))
        << too_little;
  }
}

TEST(Transactions, HoldAPhaseOpenUntilAllHaveCompleted) {
  const auto is_over_after = [](const std::string& code) {
    return results_of(
               ".shared .u64 b; mbarrier.init.shared.b64 [b], 1;" + code +
               "mbarrier.test_wait.parity.shared.b64 %p0, [b], 0; selp.u32 %r0, 1, 0, %p0;") ==
           Words{1};
  };
  const std::string expect = "mbarrier.expect_tx.relaxed.cta.shared.b64 [b], 1048575;";
  const std::string complete = "mbarrier.complete_tx.shared::cluster.b64 [b], 1048575;";
  const std::string arrive = "mbarrier.arrive.shared.b64 _, [b];";
  EXPECT_FALSE(is_over_after(expect + arrive));
  EXPECT_FALSE(is_over_after(expect + complete));
  EXPECT_FALSE(is_over_after(complete + arrive));
  EXPECT_TRUE(is_over_after(expect + arrive + complete));
  EXPECT_TRUE(is_over_after(complete + expect + arrive));
  EXPECT_FALSE(is_over_after("mbarrier.arrive.expect_tx.shared.b64 _, [b], 1048575;"));
  EXPECT_TRUE(
      is_over_after("mbarrier.arrive_drop.expect_tx.shared.b64 _, [b], 1048575;" + complete));
}

TEST(BulkCopies, BringATileInAndOut) {
  const std::string rest = wait_for("full") + use_tile +
                           "mul.lo.u32 %r0, %r0, 3; st.shared.u32 [%r1], %r0; bar.sync 0;" +
                           store_tile + commit_copies + "cp.async.bulk.wait_group.read 0;";
  for (const std::string& load : {load_tile, copy_tile + expect_tile}) {
    const Result result = run_with_tile(load + rest);
    EXPECT_EQ(result.data, tabulate(192, [](unsigned index) { return 3 * index; }));
    EXPECT_EQ(result.hazard, "");
  }
}

TEST(BulkCopies, ReduceEachElement) {
  const auto reduced = [](const std::string& form) {
    return run_with_tile(fill_tile + "@%p0 cp.reduce.async.bulk.global.shared::cta.bulk_group." +
                         form + " [%data], [tile], 16;" + commit_copies +
                         "cp.async.bulk.wait_group 0;");
  };
  const auto start_of = [](const Result& result) {
    EXPECT_EQ(result.hazard, "");
    return Words(result.data.begin(), result.data.begin() + 5);
  };
  // The three blocks bring 1000, 1064 and 1128, plus the element's index.
  EXPECT_EQ(start_of(reduced("add.u32")), (Words{3192, 3196, 3200, 3204, 4}));
  EXPECT_EQ(start_of(reduced("max.s64")), (Words{1128, 1129, 1130, 1131, 4}));
  EXPECT_EQ(start_of(reduced("max.f16")), (Words{1128, 1129, 1130, 1131, 4}));
  EXPECT_EQ(start_of(reduced("add.f32")), (Words{0, 0, 0, 0, 4}));
}

TEST(BulkCopies, FaultOutsideTheirBuffersAndTheirAlignment) {
  const auto code_of = [](const std::string& operands) {
    return run_with_tile("@%p0 cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes " +
                             operands + ";",
                         1)
        .code;
  };
  EXPECT_EQ(code_of("[tile+16], [%rd0], 240, [full]"), CUDA_SUCCESS);
  EXPECT_EQ(code_of("[tile+16], [%rd0], 256, [full]"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(code_of("[tile], [%rd0+16], 256, [full]"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(code_of("[tile], [%rd0], 16, [full+8]"), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(code_of("[tile+8], [%rd0], 16, [full]"), CUDA_ERROR_MISALIGNED_ADDRESS);
  EXPECT_EQ(code_of("[tile], [%rd0], 24, [full]"), CUDA_ERROR_MISALIGNED_ADDRESS);
}

TEST(BulkFills, ClearSharedMemoryAlone) {
  const std::string report_tile = "bar.sync 0;" + use_tile + "st.u32 [%mine], %r0;";
  for (const std::string fill :
       {"@%p0 st.bulk.weak.shared::cta [tile+8], 16, 0;",
        "cvta.shared.u64 %rd1, tile; mov.u32 %r3, 16; @%p0 st.bulk [%rd1+8], %r3, 0;"}) {
    const std::string code = fill_tile + fill;
    EXPECT_EQ(run_with_tile(code + report_tile, 1).data, tabulate(64, [](unsigned index) {
                return index >= 2 && index < 6 ? 0 : 1000 + index;
              }));
    EXPECT_THAT(hazard_with_tile(code + use_tile), testing::HasSubstr("races"));
  }
  EXPECT_EQ(run_with_tile("st.bulk [%data], 8, 0;").code, CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(BulkHazards, ATileIsUsedBeforeItsWait) {
  EXPECT_EQ(
      hazard_with_tile(load_tile + "@%p0 " + use_tile),
      "a read from shared memory, offset 0 of the 256-byte variable tile at 0x100000, does not "
      "wait for the bulk copy of block: [0,0,0], thread: [0,0,0]; block: [0,0,0], thread: [0,0,0]");
  EXPECT_THAT(hazard_with_tile(load_tile + "bar.sync 0;" + use_tile), comes_too_early("a read"));
  EXPECT_THAT(hazard_with_tile(load_tile + "bar.sync 0; st.u32 [%mine], -1;"),
              comes_too_early("a write to global"));
  EXPECT_EQ(hazard_with_tile(load_tile + "ld.u32 %r0, [%mine];"), "");
  // A new barrier counts as having completed a phase of parity 1.
  EXPECT_THAT(hazard_with_tile(load_tile + "bar.sync 0;" + wait_for("empty", "1") + use_tile),
              comes_too_early("a read"));
  EXPECT_THAT(hazard_with_tile(fill_tile + use_tile + load_tile), testing::HasSubstr("races"));
}

TEST(BulkHazards, OneThreadsWaitServesOnlyThoseThatItMeets) {
  const std::string first_waits =
      load_tile + "bar.sync 0; @!%p0 bra go;" + wait_for("full") + "go:";
  EXPECT_THAT(hazard_with_tile(first_waits + use_tile), comes_too_early("a read"));
  EXPECT_THAT(hazard_with_tile(first_waits + "bar.warp.sync -1;" + use_tile),
              comes_too_early("a read"));
  EXPECT_EQ(hazard_with_tile(first_waits + "bar.warp.sync -1; @%p1 " + use_tile), "");
  EXPECT_EQ(hazard_with_tile(first_waits + "bar.sync 0;" + use_tile), "");
  EXPECT_EQ(hazard_with_tile(first_waits + "@%p0 mbarrier.arrive.shared.b64 _, [empty];" +
                             wait_for("empty") + use_tile),
            "");
}

TEST(BulkHazards, APipelineMayReuseItsTileAfterTheConsumersHaveLeft) {
  // Thread 0 produces, and the second warp consumes. `use` comes before or after it leaves.
  const auto pipeline = [](const std::string& use_before, const std::string& use_after) {
    return hazard_with_tile(fmt::format(R"(@%p0 bra start; @%p1 exit;
        start: mov.u32 %r3, 0;
        next: and.b32 %r4, %r3, 1; @!%p0 bra consume;
        {} {} bra end;
        consume: {} {} bar.warp.sync -1;
        setp.eq.u32 %p2, %tid.x, 32; @%p2 mbarrier.arrive.shared.b64 _, [empty]; {}
        end: add.u32 %r3, %r3, 1; setp.lt.u32 %p3, %r3, 300; @%p3 bra next;)",
                                        load_tile, wait_for("empty", "%r4"),
                                        wait_for("full", "%r4"), use_before, use_after));
  };
  EXPECT_EQ(pipeline(use_tile, ""), "");
  EXPECT_NE(pipeline("", "st.shared.u32 [%r1], -1;"), "");
}

TEST(BulkHazards, AGroupHoldsItsSourceUntilItIsReadAndItsDestinationUntilItEnds) {
  const std::string stored = fill_tile + store_tile;
  const std::string rewrite = "bar.sync 0; st.shared.u32 [%r1], 0;";
  const std::string read_back = "bar.sync 0; ld.u32 %r0, [%mine];";
  const std::string committed = stored + commit_copies;
  EXPECT_THAT(hazard_with_tile(committed + rewrite), comes_too_early("a write to shared"));
  EXPECT_THAT(hazard_with_tile(stored + "cp.async.bulk.wait_group 0;" + rewrite),
              comes_too_early("a write"));
  EXPECT_THAT(hazard_with_tile(committed + "cp.async.bulk.wait_group 1;" + rewrite),
              comes_too_early("a write"));
  EXPECT_EQ(
      hazard_with_tile(committed + commit_copies + "cp.async.bulk.wait_group.read 1;" + rewrite),
      "");
  EXPECT_THAT(hazard_with_tile(committed + "cp.async.bulk.wait_group.read 0;" + read_back),
              comes_too_early("a read from global"));
  EXPECT_EQ(hazard_with_tile(committed + "cp.async.bulk.wait_group 0;" + read_back), "");
}

}  // namespace
}  // namespace kerndiff::emulator::test
