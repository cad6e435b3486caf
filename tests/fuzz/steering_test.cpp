#include "harness/fuzz/steering.hpp"

#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/generator.hpp"
#include "tests/fuzz/settings.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using ::testing::Contains;

TEST(Steering, EachProgramOfABatchGetsTheFormsOfItsOwnFunctions) {
  std::vector<Program> programs(12);
  for (const auto& [position, value] : {std::pair{3, "__brev(ints[0])"}, {11, "ints[0] * 77"}}) {
    programs[position].body.parts.push_back(
        {Piece::Kind::statement, std::string("out[0] = u32(") + value + ");"});
  }
  std::vector<Names> forms(programs.size());
  Executor executor;
  add_forms(
      executor.compile(case_of_programs(programs, 0), emulated_setting("13.0.88", "sm_80")).ptx,
      forms);
  for (std::size_t position = 0; position < forms.size(); ++position) {
    EXPECT_EQ(forms[position].contains("brev.b32 _,_"), position == 3) << position;
    EXPECT_EQ(forms[position].contains("mul.lo.s32 _,_,#"), position == 11) << position;
  }

  const std::vector lowered{generate_program(1, 0, Family::ptx),
                            generate_program(1, 1, Family::ptx)};
  std::vector<Names> of_lowered(2);
  add_forms(case_of_programs(lowered, 0).source().text, of_lowered);
  EXPECT_THAT(of_lowered[1], Contains("ret"));
  EXPECT_NE(of_lowered[0], of_lowered[1]);
}

Names parents_among(const std::vector<std::uint64_t>& numbers) {
  Names parents;
  for (const std::uint64_t number : numbers) {
    if (number != parent_of(number)) {
      parents.insert(std::to_string(parent_of(number)));
    }
  }
  return parents;
}

TEST(Steering, OnlyRareFormsFromBeforeTheHorizonGetRelatives) {
  constexpr std::uint64_t first = 4000;
  const std::uint64_t horizon = steering_horizon(first, 1);
  FormSightings sightings;
  for (std::uint64_t number = 0; number < 100; ++number) {
    note_forms(sightings, number, number == 17 ? Names{"common", "rare"} : Names{"common"});
  }
  EXPECT_EQ(sightings["common"].size(), enough_sightings);
  const auto chosen = choose_programs(sightings, 1, first, first + 40, 1);
  EXPECT_THAT(parents_among(chosen), ElementsAre("17"));

  // What comes after the horizon may or may not have been noted yet.
  FormSightings later = sightings;
  for (std::uint64_t place = horizon; place < first; ++place) {
    note_forms(later, place * first_relative + 17, {"rare", "new"});
  }
  EXPECT_EQ(choose_programs(later, 1, first, first + 40, 1), chosen);
  EXPECT_EQ(choose_programs(later, 1, first + 13, first + 40, 1),
            std::vector(chosen.begin() + 13, chosen.end()));
  EXPECT_THAT(parents_among(choose_programs(later, 1, 2 * first, 2 * first + 40, 1)), IsEmpty());
}

TEST(Steering, RelativesAreNewProgramsWithMoreOfTheirParentsConstructs) {
  for (const Family family : {Family::cuda, Family::ir}) {
    std::array<std::ptrdiff_t, 2> shared{};
    for (std::uint64_t parent = 0; parent < 60; ++parent) {
      const Program own = generate_program(5, parent, family);
      const Program relative = generate_program(5, 3 * first_relative + parent, family);
      EXPECT_NE(text_of(own.body), text_of(relative.body));
      const Names of_stranger = constructs_of(generate_program(5, parent + 1000, family));
      const Names of_relative = constructs_of(relative);
      for (const std::string& construct : constructs_of(own)) {
        shared[0] += of_stranger.contains(construct) ? 1 : 0;
        shared[1] += of_relative.contains(construct) ? 1 : 0;
      }
    }
    EXPECT_GT(shared[1], shared[0] * 3 / 2) << name_of(family);
  }
}

}  // namespace
}  // namespace kerndiff
