#include "harness/execute/occupancy.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Launch block_of(unsigned threads, unsigned shared_bytes = 0) {
  return {.block = {threads, 1, 1}, .shared_bytes = shared_bytes};
}

TEST(Occupancy, RegistersAreTakenInSteps) {
  for (const auto& [registers, warps] : std::vector<std::pair<unsigned, unsigned>>{{16, 64},
                                                                                   {32, 64},
                                                                                   {33, 48},
                                                                                   {40, 48},
                                                                                   {41, 40},
                                                                                   {64, 32},
                                                                                   {65, 24},
                                                                                   {128, 16},
                                                                                   {255, 8}}) {
    EXPECT_EQ(resident_warps({.registers = registers}, block_of(256), "sm_80"), warps) << registers;
  }
}

TEST(Occupancy, EachArchHasItsOwnLimits) {
  const KernelResources small{.registers = 16};
  EXPECT_EQ(resident_warps(small, block_of(256), "sm_75"), 32);
  EXPECT_EQ(resident_warps(small, block_of(256), "sm_86"), 48);
  EXPECT_EQ(resident_warps(small, block_of(32), "sm_86"), 16);
  EXPECT_EQ(resident_warps(small, block_of(256, 40 << 10), "sm_80"), 32);
  // The system takes 1 KiB for each block.
  EXPECT_EQ(resident_warps(small, block_of(256, 41 << 10), "sm_80"), 24);
  EXPECT_EQ(resident_warps(small, block_of(256, 41 << 10), "sm_90a"), 40);
}

TEST(Occupancy, ALaunchIsRefusedJustWhereNoBlockFits) {
  for (const std::string arch : {"sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"}) {
    for (const unsigned registers : {8, 64, 65, 72, 73, 128, 129, 255}) {
      for (const unsigned threads : {1, 256, 512, 513, 896, 897, 1024}) {
        for (const unsigned kibibytes : {0, 64, 65, 99, 100, 163, 164, 227, 228}) {
          const Launch launch = block_of(threads, kibibytes << 10);
          EXPECT_EQ(refusal_of_launch({registers}, launch, arch).has_value(),
                    resident_warps({registers}, launch, arch) == 0)
              << arch << ' ' << registers << ' ' << threads << ' ' << kibibytes;
        }
      }
    }
  }
  EXPECT_FALSE(refusal_of_launch({64}, block_of(1024), "sm_80"));
  EXPECT_EQ(refusal_of_launch({65}, block_of(1024), "sm_80").value().code, 701);
  EXPECT_FALSE(refusal_of_launch({.shared_bytes = 1024}, block_of(1, 98 << 10), "sm_86"));
  EXPECT_EQ(refusal_of_launch({.shared_bytes = 1025}, block_of(1, 98 << 10), "sm_86").value().code,
            1);
}

}  // namespace
}  // namespace kerndiff
