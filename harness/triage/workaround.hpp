#pragma once

// What provokes a failure, and what avoids it. Each finding here was really tried.

#include <span>

#include "harness/triage/suspect.hpp"

namespace kerndiff {

/// One change of the suspect's setting, and what came of it.
struct Attempt {
  enum class Kind { release, option, route, arch };
  enum class Effect { avoids, same_failure, other_failure, untestable };

  Kind kind = Kind::option;
  /// "13.1.80", "-G", "lto" or "sm_100".
  std::string change;
  Effect effect = Effect::untestable;
  /// What qualifies that, or empty.
  std::string detail;
  Setting setting;
};

constexpr auto names_of(Attempt::Kind /*tag*/) {
  return std::to_array<std::string_view>({"release", "option", "route", "arch"});
}

constexpr auto names_of(Attempt::Effect /*tag*/) {
  return std::to_array<std::string_view>({"avoids", "same-fault", "other-fault", "untestable"});
}

/// Tries some of `releases`, which are oldest first, outward from the suspect's in doubling steps.
/// It stops at the first that avoids the failure.
std::vector<Attempt> try_releases(Executor& executor, const Suspect& suspect,
                                  std::span<const Toolkit> releases);

/// Tries other optimisation levels, routes and archs, one change at a time.
std::vector<Attempt> try_settings(Executor& executor, const Suspect& suspect);

/// The first that avoids the failure, or null.
const Attempt* first_avoiding(std::span<const Attempt> attempts);

/// The case's options, link options and earlier compiles, by what leaving each out does.
struct OptionRoles {
  /// Without any one of these the case passes.
  std::vector<std::string> provoking;
  /// Without any one of these it goes wrong in another way, as when it lacks a macro.
  std::vector<std::string> needed;
  /// The failure stays without all of these.
  std::vector<std::string> idle;
};

OptionRoles find_fewest_options(Executor& executor, const Suspect& suspect);

/// How many options, link options and earlier compiles a case has.
std::size_t count_options(const Case& test_case);

/// Takes one of them out, and returns it in words.
std::string remove_option(Case& test_case, std::size_t position);

}  // namespace kerndiff
