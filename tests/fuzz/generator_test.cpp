#include "harness/fuzz/generator.hpp"

#include <fmt/core.h>

#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/operations.hpp"
#include "harness/fuzz/screen.hpp"
#include "harness/fuzz/shrink.hpp"
#include "harness/fuzz/writer.hpp"
#include "harness/triage/blame/examination.hpp"
#include "tests/fuzz/settings.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::string source_of(std::uint64_t seed, std::uint64_t number) {
  const Program program = generate_program(seed, number);
  return case_of_programs({&program, 1}, 0).source().text;
}

/// Sanitizers and the emulator find nothing against them, and g++ and clang agree.
void expect_sound(std::span<const Program> programs) {
  const ScratchFolder cache;
  Executor executor({.host_cache = cache.path()});
  Setting setting = emulated_setting("13.3.33", "sm_80");
  setting.limits.seconds = 600;
  for (const Check& check : examine(executor, reference_case_of(programs, 5), setting,
                                    setting.driver, Thoroughness::full)) {
    EXPECT_EQ(check.finding, Check::Finding::clear) << check.name << ": " << check.detail;
  }
}

Names never_generated(Names constructs, Family family) {
  constructs.erase("");
  for (const std::string& construct : constructs_in(family)) {
    constructs.erase(construct);
  }
  return constructs;
}

TEST(Generating, ASeedAndANumberDecideAProgram) {
  EXPECT_EQ(source_of(7, 123), source_of(7, 123));
  EXPECT_NE(source_of(7, 123), source_of(7, 124));
  EXPECT_NE(source_of(7, 123), source_of(8, 123));
}

TEST(Generating, EveryConstructComesUp) {
  Names missing{"memcpy", "memset", "struct-copy", "copy-loop", "bit-field", "generic-pointer"};
  for (const auto productions : {value_productions(), statement_productions()}) {
    for (const Production& production : productions) {
      missing.emplace(production.construct);
    }
  }
  EXPECT_THAT(never_generated(missing, Family::libraries), IsEmpty());
}

TEST(Generating, EveryConstructOfALanguageComesUpInIt) {
  for (const Family family : {Family::ir, Family::ptx}) {
    Names constructs;
    for (const auto rows : {value_operations(), statement_operations()}) {
      for (const LowOperation& row : rows) {
        constructs.emplace((family == Family::ir ? row.ir : row.ptx).empty() ? "" : row.construct);
      }
    }
    EXPECT_THAT(never_generated(constructs, family), IsEmpty()) << name_of(family);
  }
}

std::vector<Program> whole_and_shrunk(Family family, std::uint64_t count) {
  std::vector<Program> programs;
  Dice dice(1);
  for (std::uint64_t number = 0; number < count; ++number) {
    programs.push_back(generate_program(11, number, family));
    // A test that takes a few candidates at random leaves any of the shrinker's steps half done.
    int left = 6;
    programs.push_back(shrink_program(programs.back(), [&](std::span<const Program> candidates) {
      std::vector<bool> failing(candidates.size());
      if (left > 0 && dice.chance(40)) {
        failing[dice.below(failing.size())] = true;
        --left;
      }
      return failing;
    }));
  }
  return programs;
}

TEST(Generating, ProgramsHaveNoUndefinedBehaviourWholeOrShrunk) {
  expect_sound(whole_and_shrunk(Family::cuda, 40));
}

TEST(Generating, TheMeaningOfLoweredProgramsHasNoUndefinedBehaviour) {
  expect_sound(whole_and_shrunk(Family::ir, 15));
}

// With no optimiser in between, this sets each row's C++ beside its PTX.
TEST(Generating, PtxAssemblesAndDoesWhatItsMeaningDoes) {
  Executor executor;
  Screen screen(executor, 3);
  std::vector<Program> programs = whole_and_shrunk(Family::ptx, 10);
  for (std::uint64_t turn = 0; turn < value_operations().size() + statement_operations().size();
       ++turn) {
    programs.push_back(generate_program(12, turn, Family::ptx));
  }
  for (const Symptom& symptom : screen.symptoms(programs, screen.answers_of_host(programs),
                                                emulated_setting("13.3.33", "sm_80"))) {
    EXPECT_EQ(symptom.label + symptom.doubt, "");
  }
}

TEST(Generating, EveryDormantRowAssemblesAndChangesNothing) {
  constexpr int statements_of_each = 8;
  std::vector<Program> programs(programs_per_batch);
  Dice dice(5);
  for (std::size_t turn = 0; const DormantRow& row : dormant_rows()) {
    // Operands that are known only at run time keep clear of the bugs that the family is to find.
    const Swarm swarm{.values = {value_productions().data()},
                      .statements = {statement_productions().data()},
                      .types = {ValueType::u32},
                      .input_share = 100,
                      .dormant = {&row}};
    FunctionWriter writer(dice, swarm);
    writer.variables.push_back({"out[0]", scalar_shape(ValueType::u64)});
    const Piece block = writer.block(statements_of_each);
    EXPECT_THAT(text_of(block), HasSubstr("asm volatile")) << row.ptx;
    programs[turn++ % programs.size()].body.parts.push_back(block);
  }
  Executor executor;
  Screen screen(executor, 3);
  const std::vector<Answer> answers = screen.answers_of_host(programs);
  for (const auto& [release, arch] : {std::pair{"11.8.89", "sm_90"}, {"13.3.33", "sm_100"}}) {
    const Setting setting = emulated_setting(release, arch);
    EXPECT_THAT(executor.compile(case_of_programs(programs, 3), setting).ptx,
                HasSubstr("stmatrix"));
    for (const Symptom& symptom : screen.symptoms(programs, answers, setting)) {
      EXPECT_EQ(symptom.label + symptom.doubt, "") << release;
    }
  }
}

TEST(Generating, EveryRowOfTheGrammarIsDefinedAtTheEdgesOfEveryType) {
  std::vector<Program> programs;
  Dice dice(2);
  for (std::size_t index = 0; index < names_of(ValueType{}).size(); ++index) {
    const auto type = static_cast<ValueType>(index);
    Program& program = programs.emplace_back();
    for (const Production& production : value_productions()) {
      if (!production.types.has(type)) {
        continue;
      }
      const Swarm swarm{.values = {&production}, .types = {type}, .input_share = 100};
      Piece value = FunctionWriter(dice, swarm).value_by(production, type, 0);
      program.body.parts.push_back(
          {Piece::Kind::statement,
           fmt::format(
               "out[{}] += {};", program.body.parts.size() % output_words_per_thread,
               type_sets::floats.has(type) ? "__double_as_longlong(number(`0`))" : "u64(`0`)"),
           {std::move(value)}});
    }
  }
  expect_sound(programs);
}

TEST(Generating, EveryStatementOfAllThreadsIsDefinedForEveryType) {
  std::vector<Program> programs;
  Dice dice(4);
  for (std::size_t index = 0; index < names_of(ValueType{}).size(); ++index) {
    const auto type = static_cast<ValueType>(index);
    std::vector<Piece>& parts = programs.emplace_back().body.parts;
    parts.push_back({Piece::Kind::statement,
                     fmt::format("{} v0 = `0`;", name_of(type)),
                     {input_value(type, 0)}});
    for (const Production& production : statement_productions()) {
      if (production.placement == Placement::converged && production.types.has(type)) {
        const Swarm swarm{.values = {value_productions().data()},
                          .statements = {&production},
                          .types = {type},
                          .input_share = 100};
        FunctionWriter writer(dice, swarm);
        writer.variables.push_back({"v0", scalar_shape(type)});
        parts.push_back(writer.block(1));
      }
    }
  }
  expect_sound(programs);
}

TEST(Generating, StructsAreLaidOutAsTheCompilerDoesIt) {
  using enum ValueType;
  Dice dice(3);
  Program program;
  std::vector<Shape> shapes{random_vector(dice)};
  std::size_t dense = 0;
  for (int count = 0; count < 300; ++count) {
    const Shape shape =
        random_struct(dice, std::array{i8, u16, i32, u32, u64, u128}, shapes, program.globals);
    ASSERT_LE(shape.size, largest_object_bytes);
    const bool has_floats = std::ranges::any_of(
        shape.members, [](const Member& member) { return type_sets::floats.has(member.type); });
    dense += shape.is_dense ? 1 : 0;
    program.body.parts.push_back(
        {Piece::Kind::statement,
         fmt::format("static_assert(sizeof({0}) == {1} && alignof({0}) == {2} && "
                     "({3} || __has_unique_object_representations({0})));",
                     shape.name, shape.size, shape.alignment, has_floats || !shape.is_dense)});
    shapes.push_back(shape);
  }
  EXPECT_GT(dense, 20);
  const Compilation code =
      Executor().compile(case_of_programs({&program, 1}, 0), emulated_setting("13.3.33", "sm_80"));
  EXPECT_FALSE(code.failure) << code.failure->message;
}

}  // namespace
}  // namespace kerndiff
