#pragma once

// What the files that declare flags share. CLI11 is slow to compile, so only those include this.

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "harness/support/text.hpp"

namespace kerndiff {

inline constexpr const char* selector_help =
    "Manifests, folders, or names and globs in the built-in suite (default: all of it)";
inline constexpr const char* toolkit_help =
    "Versions (12.9, 12.9.86), ranges (12.0..13.4) or paths (default: all installed)";
inline constexpr const char* driver_help =
    "emulator, emulator:12.4, system or a path (default: the GPU, else the emulator)";

template <class Enum>
CLI::Validator one_of() {
  const auto names = names_of(Enum{});
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

inline CLI::Validator not_empty() {
  return {[](const std::string& value) { return trim(value).empty() ? "the value is empty" : ""; },
          ""};
}

inline CLI::Option* add_set(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* help) {
  return command.add_option(name, values, help)
      ->allow_extra_args(false)
      ->type_name("SET")
      ->check(not_empty());
}

}  // namespace kerndiff
