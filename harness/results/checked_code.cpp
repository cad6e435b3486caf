#include "harness/results/checked_code.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

std::string code_identity(const Result& result) {
  const ResultKey& key = result.key;
  return digest(fmt::format("{} {} {} {} {} {} {} {}", result.case_hash, result.ptx_digest,
                            result.code_digest, name_of(result.depth), key.arch, name_of(key.route),
                            key.option_set, key.case_name));
}

}  // namespace

CheckedCode::CheckedCode(const RunRecord& run) {
  std::set<std::string> suspect;
  for (const Result& result : run.results) {
    if (!result.code_digest.empty()) {
      const bool is_suspect = needs_a_look(result.verdict.status) || result.is_flaky();
      (is_suspect ? suspect : identities_).insert(code_identity(result));
    }
  }
  std::erase_if(identities_, [&](const std::string& one) { return suspect.contains(one); });
}

bool CheckedCode::has(const Result& result) const {
  return identities_.contains(code_identity(result));
}

}  // namespace kerndiff
