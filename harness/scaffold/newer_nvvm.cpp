#include "harness/scaffold/newer_nvvm.hpp"

#include <fmt/core.h>

namespace kerndiff {

bool is_refused_unoptimised(Executor& executor, const Case& test_case, const Setting& setting) {
  const std::optional<Failure> failure = executor.compile(test_case, setting, Build::debug).failure;
  return failure && failure->kind == Failure::Kind::reported;
}

std::string note_against_newer_nvvm(const Verdict& verdict) {
  return fmt::format("It is not set to run on {}, where its result is '{}': {}.", newer_nvvm_arch,
                     name_of(verdict.status), verdict.reason);
}

}  // namespace kerndiff
