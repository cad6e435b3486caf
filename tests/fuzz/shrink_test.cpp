#include "harness/fuzz/shrink.hpp"

#include "harness/fuzz/generator.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::vector<Program> programs_with(const char* construct) {
  std::vector<Program> programs;
  for (std::uint64_t number = 0; programs.size() < 10; ++number) {
    Program program = generate_program(4, number);
    if (constructs_of(program).contains(construct)) {
      programs.push_back(std::move(program));
    }
  }
  return programs;
}

FailureTest mentioning(const char* construct) {
  return [construct](std::span<const Program> programs) {
    std::vector<bool> failing;
    for (const Program& program : programs) {
      failing.push_back(constructs_of(program).contains(construct));
    }
    return failing;
  };
}

TEST(Shrinking, OnlyWhatTheFaultNeedsIsLeft) {
  for (const Program& program : programs_with("popc")) {
    const Program small = shrink_program(program, mentioning("popc"));
    EXPECT_EQ(small.body.parts.size(), 1) << text_of(small.body);
    // It may stand in a statement or a function that has no plainer form.
    EXPECT_THAT(constructs_of(small), testing::Contains("popc")) << text_of(small.body);
    EXPECT_LE(constructs_of(small).size(), 3) << text_of(small.body);
  }
}

TEST(Shrinking, AJumpNeverLeavesItsLoop) {
  for (const Program& program : programs_with("jump")) {
    const Names left = constructs_of(shrink_program(program, mentioning("jump")));
    EXPECT_THAT(left, testing::Contains(HasSubstr("loop")));
  }
}

TEST(Shrinking, AConstructCanBeTakenOutWhereverItStands) {
  for (const char* construct : {"bit-field", "call", "memcpy", "shift", "generic-pointer"}) {
    for (const Program& program : programs_with(construct)) {
      EXPECT_THAT(constructs_of(without_construct(program, construct)),
                  Not(testing::Contains(construct)));
    }
  }
}

}  // namespace
}  // namespace kerndiff
