#include "tests/hardware/generated.hpp"

#include "harness/case/manifest_writer.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/fuzz/screen.hpp"
#include "harness/support/error.hpp"

namespace kerndiff::hardware {

void write_generated_cases(const Path& folder) {
  constexpr std::size_t case_count = 17;
  constexpr std::size_t programs_per_case = 6;
  constexpr std::uint64_t seed = 1;
  std::vector<Program> programs;
  for (std::uint64_t number = 0; number < case_count * programs_per_case; ++number) {
    programs.push_back(generate_program(seed, number, Family::ptx));
  }
  Executor executor;
  const std::vector<Answer> answers = Screen(executor, seed).answers_of_host(programs);
  for (const Answer& answer : answers) {
    if (!answer.problem.empty()) {
      throw Error("a generated program has no reference: {}", answer.problem);
    }
  }
  for (std::size_t first = 0; first < programs.size(); first += programs_per_case) {
    Case made = case_of_programs(std::span(programs).subspan(first, programs_per_case), seed,
                                 absolute(folder) / fmt::format("generated_{}.json", first));
    expect_answers(std::span(answers).subspan(first, programs_per_case), made);
    write_case_files(made);
  }
}

}  // namespace kerndiff::hardware
