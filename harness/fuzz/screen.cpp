#include "harness/fuzz/screen.hpp"

#include "harness/case/inputs.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/steering.hpp"
#include "harness/judge/fault.hpp"
#include "harness/model/identity.hpp"
#include "harness/support/text.hpp"
#include "reference/host/host.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t slice_bytes = output_words * sizeof(Bits);

/// The programs do the same for every arch.
constexpr const char* host_arch = "sm_80";

std::string_view slice(const std::string& bytes, std::size_t position) {
  return std::string_view(bytes).substr(position * slice_bytes, slice_bytes);
}

/// `ask` gives the whole output of some programs. Where it cannot, it is asked about the halves.
std::vector<Answer> answers_by(std::span<const Program> programs,
                               const std::function<Answer(std::span<const Program>)>& ask) {
  const Answer whole = ask(programs);
  if (programs.size() == 1) {
    return {whole};
  }
  std::vector<Answer> answers;
  if (whole.problem.empty()) {
    for (std::size_t position = 0; position < programs.size(); ++position) {
      answers.push_back({std::string(slice(whole.bytes, position))});
    }
    return answers;
  }
  const std::size_t half = programs.size() / 2;
  answers = answers_by(programs.first(half), ask);
  std::ranges::move(answers_by(programs.subspan(half), ask), std::back_inserter(answers));
  return answers;
}

Symptom symptom_in(const Verdict& verdict) {
  const Fault fault = fault_of(verdict);
  if (fault.exists()) {
    return {.kind = fault.kind, .label = symptom_of(fault)};
  }
  return {.doubt = verdict.status == Status::pass ? "" : with_numbers_masked(verdict.reason)};
}

bool is_remarkable(const Symptom& symptom) {
  return !symptom.label.empty() || !symptom.doubt.empty();
}

}  // namespace

const Buffer& expect_answers(std::span<const Answer> answers, Case& batch) {
  Buffer expected{ScalarType::u64};
  for (const Answer& answer : answers) {
    expected.bytes += answer.bytes;
  }
  batch.buffers[0].files_digest = digest(expected.bytes);
  return std::get<Buffer>(batch.buffers[0].expected.emplace(std::move(expected)));
}

std::vector<Answer> Screen::answers_of_host(std::span<const Program> programs) {
  // No batch comes twice, so its build is not worth keeping.
  const ScratchFolder cache;
  return answers_by(programs, [&](std::span<const Program> some) -> Answer {
    const Case batch = reference_case_of(some, input_seed_);
    const Expectation host = run_on_host(batch, make_inputs(batch),
                                         {.symbols = {{"k"}},
                                          .arch = host_arch,
                                          .limits = limits_.for_run(batch),
                                          .cache = cache.path()});
    if (host.buffers.empty()) {
      return {.problem = with_numbers_masked(host.problem ? host.problem->with_advice()
                                                          : host.fault_message)};
    }
    return {host.buffers[0].values.bytes};
  });
}

std::vector<Answer> Screen::answers_of(std::span<const Program> programs, const Setting& control) {
  return answers_by(programs, [&](std::span<const Program> some) -> Answer {
    const std::optional<Execution> ran =
        executor_.execute(case_of_programs(some, input_seed_), control);
    return ran && !ran->failure ? Answer{ran->buffers[0].bytes}
                                : Answer{.problem = "the control does not run it"};
  });
}

std::vector<Symptom> Screen::symptoms(std::span<const Program> programs,
                                      std::span<const Answer> answers, const Setting& setting,
                                      std::span<Names> forms) {
  std::vector<Symptom> found(programs.size());
  Symptom whole;
  if (std::ranges::all_of(answers, &std::string::empty, &Answer::problem)) {
    Case batch = case_of_programs(programs, input_seed_);
    const Buffer& expected = expect_answers(answers, batch);

    const Verdict verdict = executor_.judge(batch, setting);
    whole = symptom_in(verdict);
    if (!forms.empty()) {
      add_forms(executor_.compile(batch, setting).ptx, forms);
    }
    if (!is_remarkable(whole) || programs.size() == 1) {
      found[0] = whole;
      return found;
    }
    const std::optional<Execution> ran = verdict.status == Status::fail && !verdict.error
                                             ? executor_.execute(batch, setting)
                                             : std::nullopt;
    if (ran && !ran->failure && ran->buffers[0] != expected) {
      for (std::size_t position = 0; position < found.size(); ++position) {
        const bool differs = slice(ran->buffers[0].bytes, position) != answers[position].bytes;
        found[position] = differs ? whole : Symptom{};
      }
      return found;
    }
  } else if (programs.size() == 1) {
    return {{.doubt = answers[0].problem}};
  }
  // Halving would wait out a hang at every level.
  const std::size_t step = whole.kind.status == Status::timeout ? 1 : (programs.size() + 1) / 2;
  for (std::size_t start = 0; start < programs.size(); start += step) {
    const std::size_t count = std::min(step, programs.size() - start);
    std::ranges::move(symptoms(programs.subspan(start, count), answers.subspan(start, count),
                               setting, forms.empty() ? forms : forms.subspan(start, count)),
                      &found[start]);
  }
  return std::ranges::any_of(found, is_remarkable) ? found : std::vector(found.size(), whole);
}

}  // namespace kerndiff
