#include "harness/capture/jit/recorded_options.hpp"

#include <re2/re2.h>

#include <array>
#include <string_view>

#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

enum class Role {
  kept,
  arch,
  folder,
  pre_include,
  lto,
  ptx,

  precompiled,
  relocatable,
  dropped
};

struct OptionRule {
  Role role;
  /// Matches the whole option. Its group is the value.
  LazyRE2 pattern;
};

Role role_of(const std::string& option, std::string& value) {
  static const std::array<OptionRule, 8> rules = {{
      {Role::arch, {R"(--?(?:arch|gpu-architecture)[= ] *[a-z]+_(.*))"}},
      {Role::folder, {R"((?:-I[= ]?|--?include-path[= ]) *(.*))"}},
      {Role::pre_include, {R"(--?(?:pre-)?include[= ] *(.*))"}},
      {Role::lto, {R"(--?(dlto|dlink-time-opt|gen-opt-lto|gen-lto|lto))"}},
      {Role::ptx, {R"((-ptx))"}},
      {Role::precompiled, {R"(--?((?:create-|use-|instantiate-templates-in-)?pch)\b.*)"}},
      // A case's route decides on linking.
      {Role::relocatable, {R"(--?(dc|dw|device-[cw]|rdc|relocatable-device-code)(?:[= ].*)?)"}},
      // These change no code, and each is refused by some release or names a file to write.
      {Role::dropped,
       {R"(--?(no-cache|time|verbose|fdevice-time-trace|minimal|brief-diag\w*|no-source-include|)"
        R"(numba-debug)(?:[= ].*)?)"}},
  }};
  for (const OptionRule& rule : rules) {
    if (RE2::FullMatch(option, *rule.pattern, &value)) {
      return rule.role;
    }
  }
  return Role::kept;
}

/// NVRTC also takes an option's value as the next word, or after a space.
std::vector<std::string> one_word_each(const std::vector<std::string>& words) {
  static const RE2 takes_an_option("--?(Xptxas|ptxas-options)");
  static const RE2 macro_apart("(?s)^(-[DU])[= ] *");
  std::vector<std::string> options;
  for (const std::string& word : words) {
    const std::string_view text = trim(word);
    if (text.empty()) {
      continue;
    }
    if (!options.empty() && (text[0] != '-' || RE2::FullMatch(options.back(), takes_an_option))) {
      options.back().append("=").append(text);
    } else {
      options.emplace_back(text);
    }
    RE2::Replace(&options.back(), macro_apart, R"(\1)");
  }
  return options;
}

}  // namespace

SortedOptions sort_options(const std::vector<std::string>& words) {
  SortedOptions sorted;
  for (const std::string& option : one_word_each(words)) {
    std::string value;
    const Role role = role_of(option, value);
    if (role == Role::kept) {
      sorted.kept.push_back(option);
    } else if (role == Role::arch) {
      sorted.arch = "sm_" + value;
    } else if (role == Role::folder) {
      sorted.include_folders.push_back(value);
    } else if (role == Role::pre_include) {
      sorted.pre_includes.push_back(value);
    }
    sorted.is_lto |= role == Role::lto;
    sorted.is_relocatable |= role == Role::relocatable;
    sorted.links_to_ptx |= role == Role::ptx;
    sorted.uses_precompiled_headers |= role == Role::precompiled;
    if (role != Role::lto && role != Role::precompiled) {
      sorted.plain.push_back(option);
    }
  }
  return sorted;
}

}  // namespace kerndiff::capture
