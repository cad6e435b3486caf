#include "harness/triage/bisect/search.hpp"

#include <bit>
#include <random>
#include <set>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

TEST(Search, FindsEveryEdgeInLogarithmicallyManySteps) {
  for (std::size_t count = 2; count <= 70; ++count) {
    for (std::size_t first_after = 1; first_after < count; ++first_after) {
      std::size_t steps = 0;
      const Edge edge = narrow_edge({0, count - 1}, [&](std::size_t index) {
        ++steps;
        return index < first_after ? Likeness::before : Likeness::after;
      });
      ASSERT_EQ(edge, (Edge{first_after - 1, first_after}));
      ASSERT_LE(steps, std::bit_width(count - 2));
    }
  }
}

TEST(Search, LeavesOnlyUntestableCandidatesInsideAnEdge) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::vector<Likeness> sides(2 + random() % 30);
    std::ranges::generate(sides, [&] { return static_cast<Likeness>(random() % 3); });
    sides.front() = Likeness::before;
    sides.back() = Likeness::after;
    std::set<std::size_t> asked;
    const Edge edge = narrow_edge({0, sides.size() - 1}, [&](std::size_t index) {
      EXPECT_TRUE(asked.insert(index).second);
      return sides[index];
    });
    ASSERT_TRUE(sides[edge.before] == Likeness::before && sides[edge.after] == Likeness::after);
    for (std::size_t index = edge.before + 1; index < edge.after; ++index) {
      ASSERT_TRUE(sides[index] == Likeness::neither && asked.contains(index));
    }
  }
}

TEST(Search, ScansFromCoarseToFine) {
  EXPECT_THAT(scan_order({2, 10}), ElementsAre(6, 4, 8, 3, 5, 7, 9));
  EXPECT_THAT(scan_order({0, 1}), IsEmpty());
}

}  // namespace
}  // namespace kerndiff
