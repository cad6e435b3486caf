#include "reference/reference.hpp"

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/support/error.hpp"
#include "reference/exact/sums.hpp"
#include "reference/host/host.hpp"
#include "reference/sweep/formulas.hpp"

namespace kerndiff {
namespace {

std::string with_place(const Case& test_case, std::size_t index, const ExpressionError& error) {
  const std::string& place = test_case.buffers[index].place;
  return fmt::format("{}: {}.{}{}", test_case.manifest.string(),
                     place.empty() ? fmt::format("args[{}]", index) : place,
                     test_case.buffers[index].rule.has_terms() ? "" : "reference: ", error.message);
}

Expression parse_reference(const Case& test_case, const BufferSpec& argument) {
  return parse_expression(argument.reference, test_case.buffers, argument.count);
}

/// What lies past the end of the list must stay as it was.
ExpectedBuffer listed_result(const Buffer& listed, const Buffer& input) {
  ExpectedBuffer result{.values = listed, .is_output = true};
  if (listed.size() < input.size()) {
    result.values.bytes += std::string_view(input.bytes).substr(listed.bytes.size());
    result.unwritten.resize(listed.size(), false);
    result.unwritten.resize(input.size(), true);
  }
  return result;
}

ExpectedBuffer stated_result(const Case& test_case, std::span<const Buffer> inputs,
                             std::size_t index) {
  const BufferSpec& argument = test_case.buffers[index];
  if (argument.expected) {
    Buffer listed = expected_of(argument);
    store_pointers(test_case, argument, listed);
    return listed_result(listed, inputs[index]);
  }
  if (argument.rule.states_terms()) {
    return add_terms(test_case.buffers, inputs, index);
  }
  if (!argument.reference.empty()) {
    return evaluate_expression(parse_reference(test_case, argument), inputs, argument.type,
                               argument.count);
  }
  // What only passes from one step to the next has no contents that it could keep.
  const bool may_be_written = test_case.steps.size() > 1 || !argument.variable.empty();
  return {.values = inputs[index], .is_scratch = may_be_written && !argument.has_input()};
}

}  // namespace

void check_references(const Case& test_case) {
  if (test_case.sweep) {
    check_formulas(*test_case.sweep);
  }
  for (std::size_t index = 0; index < test_case.buffers.size(); ++index) {
    try {
      if (const BufferSpec& argument = test_case.buffers[index]; !argument.reference.empty()) {
        parse_reference(test_case, argument);
      } else if (argument.rule.states_terms()) {
        check_terms(test_case.buffers, index);
      }
    } catch (const ExpressionError& error) {
      throw Error("{}", with_place(test_case, index, error));
    }
  }
}

bool needs_host_build(const Case& test_case) {
  return std::ranges::none_of(test_case.buffers, &BufferSpec::states_result);
}

Case with_host_as_reference(Case test_case) {
  for (BufferSpec& argument : test_case.buffers) {
    argument.expected.reset();
    argument.reference.clear();
    argument.rule = against_host_build(argument.rule);
  }
  test_case.prints.reset();
  test_case.reference_toolkit.clear();
  return test_case;
}

Expectation make_expectation(const Case& test_case, std::span<const Buffer> inputs,
                             const HostSettings& settings) {
  if (needs_host_build(test_case)) {
    return run_on_host(test_case, inputs, settings);
  }
  Expectation expectation;
  for (std::size_t index = 0; index < test_case.buffers.size(); ++index) {
    try {
      expectation.buffers.push_back(stated_result(test_case, inputs, index));
    } catch (const ExpressionError& error) {
      return Expectation::none(ReferenceProblem::Kind::invalid_case,
                               with_place(test_case, index, error));
    }
  }
  return expectation;
}

}  // namespace kerndiff
