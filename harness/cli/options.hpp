#pragma once

// Declares the flags that several commands share.

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "harness/cli/run_flags.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

inline constexpr const char* selector_help =
    "Manifests, folders, or names and globs in the built-in suite (default: all of it)";
inline constexpr const char* toolkit_help =
    "Versions (12.9, 12.9.86), ranges (12.0..13.4) or paths (default: all installed)";
inline constexpr const char* driver_help =
    "emulator, emulator:12.4, system, a version (590, jit:590), a folder or a path (default: the "
    "GPU, else the emulator)";

template <class Enum>
CLI::Validator one_of() {
  const auto names = names_of(Enum{});
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

CLI::Validator not_empty();

/// A flag that may be given several times.
CLI::Option* add_set(CLI::App& command, const char* name, std::vector<std::string>& values,
                     const char* help);
CLI::Option* add_text(CLI::App& command, const char* name, const char* type, std::string& value,
                      const std::string& help);

/// --known, --fail-on and --allow-no-launch.
void add_known_flags(CLI::App& command, JudgingFlags& flags);
/// All that results are held to, which includes the known failures.
void add_judging_flags(CLI::App& command, JudgingFlags& flags);
/// Where a matrix runs and its results go, and how they are judged.
void add_execution_flags(CLI::App& command, ExecutionFlags& flags, const std::string& default_out);
/// How a case is compiled and run, from --arch to --compile-memory.
void add_case_flags(CLI::App& command, RunFlags& flags);

}  // namespace kerndiff
