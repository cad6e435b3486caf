// What can go wrong in a cluster. The cases in cases/async/ check what goes right.

#include <fmt/format.h>

#include "harness/emulator/extension.hpp"
#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using ::testing::HasSubstr;

const std::string cluster_barrier = "barrier.cluster.arrive; barrier.cluster.wait;";

Result in_clusters(unsigned size, const std::string& body, Shape shape = {32, 4}) {
  const ScopedVariable card(variable::arch, "sm_90");
  const ScopedVariable hazards(variable::hazards, "1");
  std::string text = kernel(body);
  text.insert(text.find('{'), fmt::format(".reqnctapercluster {} ", size));
  return run(text, Words(std::size_t{shape.threads} * shape.blocks), shape);
}

/// Each thread stores its number, and then takes that of its twin in the other block of a pair.
Result exchanging(const std::string& between, const std::string& after = cluster_barrier) {
  return in_clusters(2, fmt::format(R"(.shared .u32 cells[32];
      mov.u32 %r1, cells; mad.lo.u32 %r1, %tid.x, 4, %r1; st.shared.u32 [%r1], %thread;
      {}
      mov.u32 %r2, %cluster_ctarank; xor.b32 %r2, %r2, 1; mapa.shared::cluster.u32 %r1, %r1, %r2;
      ld.shared::cluster.u32 %r0, [%r1]; st.u32 [%mine], %r0;
      {})",
                                    between, after));
}

TEST(Clusters, ExchangeInAnyOrderOfThreadsAndBlocks) {
  for (const char* order : {"together", "upward", "downward"}) {
    for (const char* blocks : {"forward", "backward"}) {
      const ScopedVariable of_threads(variable::order, order);
      const ScopedVariable of_blocks(variable::blocks, blocks);
      const Result result = exchanging(cluster_barrier);
      EXPECT_EQ(result.hazard, "");
      EXPECT_EQ(result.data, tabulate(128, [](unsigned thread) { return thread ^ 32; }));
    }
  }
}

TEST(Clusters, OnlyTheirOwnBarrierOrdersTheirBlocks) {
  for (const char* too_little : {"bar.sync 0;", "barrier.cluster.arrive;",
                                 "barrier.cluster.arrive.relaxed; barrier.cluster.wait;"}) {
    EXPECT_THAT(exchanging(too_little, "").hazard,
                HasSubstr("offset 0 of the 128-byte variable cells"))
        << too_little;
  }
  EXPECT_EQ(
      exchanging("fence.acq_rel.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait;")
          .hazard,
      "");
}

TEST(Clusters, ABlockMustOutliveTheAccessesToIt) {
  const ScopedVariable order(variable::order, "upward");
  EXPECT_THAT(exchanging(cluster_barrier, "").hazard, HasSubstr("a block that has exited"));
}

TEST(Clusters, TheBarrierDoesNotWaitForThreadsThatHaveExited) {
  const Result result =
      in_clusters(4, "setp.lt.u32 %p0, %thread, 50; @!%p0 exit;" + cluster_barrier +
                         cluster_barrier + "st.u32 [%mine], 1;");
  EXPECT_EQ(result.data, tabulate(128, [](unsigned thread) { return thread < 50 ? 1 : 0; }));
}

TEST(Clusters, ARankThatNoBlockHasFaults) {
  EXPECT_EQ(
      in_clusters(
          2, ".shared .u32 x; mapa.shared::cluster.u32 %r1, x, 2; st.shared::cluster.u32 [%r1], 0;")
          .code,
      CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(Clusters, AShapeIsRefusedAsOnAGpu) {
  EXPECT_EQ(in_clusters(3, "").code, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  EXPECT_EQ(in_clusters(16, "", {1, 16}).code, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  EXPECT_EQ(in_clusters(8, "", {1024, 8}).code, CUDA_SUCCESS);
}

}  // namespace
}  // namespace kerndiff::emulator::test
