#include "harness/scaffold/problems.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/jit/signature.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// PTX spells a variable that starts as zeros just as it does one without an initialiser.
bool has_initialiser(const Case& test_case, const std::string& name) {
  const RE2 definition(R"(__(constant|device)__[^;(){}=]*\b)" +
                           RE2::QuoteMeta(name.substr(name.rfind(':') + 1)) +
                           R"(\s*(\[[^\]]*\]\s*)*[={])",
                       RE2::Latin1);
  return RE2::PartialMatch(test_case.source().text, definition);
}

std::vector<std::string> source_names(std::vector<std::string> symbols) {
  std::ranges::transform(symbols, symbols.begin(), source_name);
  return symbols;
}

}  // namespace

std::string problem_of_fit(const Subject& subject, const Prober& prober, const Fit& fit,
                           const Draft& draft) {
  const auto deep = std::ranges::find(subject.slots, true, &Slot::holds_pointers);
  if (!fit.runs && deep != subject.slots.end()) {
    return fmt::format(
        "'{}' points to addresses, which a manifest cannot give. Write a kernel that takes those "
        "buffers one by one and calls this one's body.",
        deep->name);
  }
  if (!fit.runs && prober.is_unsupported()) {
    return fmt::format(
        "The emulator cannot run it: {}. The sizes and the launch are untried guesses. Check "
        "them, and run it with --driver system.",
        fit.trouble);
  }
  if (!fit.runs) {
    return fmt::format(
        "No guess ran to its end. With this one: {}. Set the sizes, the launch and the inputs "
        "that the kernel needs, here or with --arg, --count, --grid and --block.",
        fit.trouble);
  }
  if (!fit.trouble.empty()) {
    return fmt::format(
        "With every launch tried, the kernel has a race or is otherwise undefined: {}. Mend the "
        "kernel, or give the launch and the inputs that avoid it, here or with --grid, --block and "
        "--arg.",
        fit.trouble);
  }
  const bool writes = std::ranges::any_of(draft.annotations, &Annotation::is_output);
  return writes || subject.survey.prints
             ? draft.problem
             : "The kernel changes no buffer with these arguments, so there is nothing to check. "
               "Give it values with which it does, here or with --arg.";
}

std::string problem_of_variables(const PtxSurvey& survey, const Case& test_case) {
  std::vector<std::string> unset = source_names(survey.unset_variables);
  std::erase_if(unset, [&](const std::string& name) { return has_initialiser(test_case, name); });
  std::vector<std::string> sentences;
  if (!unset.empty()) {
    sentences.push_back(fmt::format(
        "The kernel reads {}, which has no initialiser, so it is all zeros. To set a __constant__ "
        "or "
        "__device__ variable, add a buffer to `args` with its `type`, an `input`, and its name as "
        "`variable`.",
        join(unset, ", ")));
  }
  if (!survey.result_variables.empty()) {
    sentences.push_back(fmt::format(
        "The kernel leaves results in {}, and they go unchecked. To compare a __device__ variable, "
        "add a buffer to `args` with its `type` and `count`, and its name as `variable`.",
        join(source_names(survey.result_variables), ", ")));
  }
  return join(sentences, " ");
}

}  // namespace kerndiff
