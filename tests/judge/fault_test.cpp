#include "harness/judge/fault.hpp"

#include <gtest/gtest.h>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

Verdict rejected_at(std::uint64_t line, const std::string& message) {
  const Diagnostic cause{.file = "k.cu", .line = line, .message = message};
  return {.status = Status::fail, .error = Failure{.message = message, .cause = cause}};
}

Verdict compiler_died_of(const char* signal) {
  return {.status = Status::crash,
          .error = Failure{.kind = Failure::Kind::crash,
                           .code_name = signal,
                           .message = std::string("the compiler died of ") + signal}};
}

Verdict device_fault(ErrorClass error_class, const char* message) {
  return {
      .status = Status::fail,
      .error = Failure{.stage = Stage::execute, .error_class = error_class, .message = message}};
}

Verdict asserted(std::uint64_t line, const char* expression) {
  Verdict verdict = device_fault(ErrorClass::assertion, "");
  verdict.error->assertion =
      FailedAssertion{.file = "k.cu", .line = line, .expression = expression};
  return verdict;
}

/// Each element is `got` where 100 was wanted.
Verdict wrong_in(const char* name, const std::vector<std::size_t>& indices, Bits got = 101,
                 bool is_unwritten = false) {
  Output output{.name = name, .mismatches = indices.size()};
  for (const std::size_t index : indices) {
    output.first_mismatches.push_back({index, got, 100, got - 100, is_unwritten});
    output.digest += std::to_string(index) + '=' + std::to_string(got) + ' ';
  }
  output.worst = output.first_mismatches[0];
  return {.status = Status::fail, .outputs = {output}, .reference = Reference::host};
}

Verdict against_debug_build(Verdict verdict) {
  verdict.reference = Reference::unoptimised;
  return verdict;
}

Verdict nearly(Verdict verdict) {
  verdict.outputs[0].type = ScalarType::f32;
  verdict.outputs[0].max_ulp = 1;
  verdict.outputs[0].suggestion = R"("ulp": 1)";
  return verdict;
}

/// The names of the policies for which the second is the same as the first.
std::string policies_that_match(const Verdict& first, const Verdict& second) {
  const Fault one = fault_of(first);
  const Fault other = fault_of(second);
  std::vector<std::string> names;
  for (const auto& [name, matches] :
       {std::pair{"signature", signature_of(first) == signature_of(second)},
        {"releases", is_same_across_releases(one, other)},
        {"edit", is_kept_after_edit(one, other)},
        {"baseline", is_no_worse_than(other, one)},
        {"retry", recurs(one, other)},
        {"report", cause_of(one) == cause_of(other)},
        {"fuzz", symptom_of(one) == symptom_of(other)}}) {
    if (matches) {
      names.emplace_back(name);
    }
  }
  return join(names, " ");
}

TEST(Fault, EachPolicyDrawsItsOwnLine) {
  const std::string all = "signature releases edit baseline retry report fuzz";
  const Verdict error = rejected_at(3, "bad type");
  const Verdict values = wrong_in("out", {1, 2});
  const auto bad_access = [](const char* message) {
    return device_fault(ErrorClass::illegal_address, message);
  };
  const struct {
    const char* change;
    Verdict first;
    Verdict second;
    std::string matching;
  } table[] = {
      {"an aside is added", error, rejected_at(3, "bad type (see line 9)"),
       "signature releases edit baseline retry report"},
      {"the error is reworded", error, rejected_at(3, "odd type"), "releases baseline"},
      {"the error moves", error, rejected_at(4, "bad type"), "edit baseline fuzz"},
      {"another error elsewhere", error, rejected_at(4, "odd type"), "baseline"},
      {"another made-up name", rejected_at(3, "bad %r12"), rejected_at(3, "bad %r7"), all},
      {"another signal", compiler_died_of("SIGSEGV"), compiler_died_of("SIGABRT"), "baseline"},
      {"a crash for an error", error, compiler_died_of("SIGSEGV"), ""},
      {"another thread's bad access", bad_access("thread 1"), bad_access("thread 2"), all},
      {"a trap for a bad access", bad_access(""), device_fault(ErrorClass::trap, ""), ""},
      {"the assert moves", asserted(3, "x"), asserted(4, "x"), "edit baseline fuzz"},
      {"another assert", asserted(3, "x"), asserted(3, "y"), "baseline fuzz"},
      {"the same wrong values", values, values, all},
      {"other wrong bits", values, wrong_in("out", {1, 2}, 102),
       "releases edit baseline retry report fuzz"},
      {"other elements", values, wrong_in("out", {5}), "edit baseline retry report fuzz"},
      {"more elements", values, wrong_in("out", {1, 2, 3}), "releases edit retry report fuzz"},
      {"a much larger error", values, wrong_in("out", {1, 2}, 200),
       "releases edit retry report fuzz"},
      {"another buffer", values, wrong_in("sums", {1, 2}), "retry fuzz"},
      {"an unwritten element", values, wrong_in("out", {1}, 101, true),
       "releases baseline retry report fuzz"},
      {"only a near miss", values, nearly(values), "signature releases baseline retry report fuzz"},
      {"a weaker reference", values, against_debug_build(values),
       "signature releases baseline retry report fuzz"},
      {"a pass", values, {Status::pass}, ""},
  };
  for (const auto& [change, first, second, matching] : table) {
    EXPECT_EQ(policies_that_match(first, second), matching) << change;
  }
}

// An earlier release gave this signature, from the text of the driver's message.
TEST(Fault, AnAssertKeepsItsSignature) {
  Verdict verdict = asserted(1, R"x(threadIdx.x / 2 == 7 && "a/b (c) line 3")x");
  verdict.error->assertion->file = "as.cu";
  EXPECT_EQ(signature_of(verdict), "fail assert 92d0e9bdabb6");
}

TEST(Fault, TwoPassesShareNone) {
  const Fault none = fault_of({Status::pass});
  EXPECT_FALSE(is_same_across_releases(none, none));
  EXPECT_FALSE(is_kept_after_edit(none, none));
  EXPECT_FALSE(is_no_worse_than(none, none));
}

}  // namespace
}  // namespace kerndiff
