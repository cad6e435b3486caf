#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// The folder of the cases that come with kerndiff.
Path built_in_suite();

/// What a file of known failures is called where it lies among cases.
inline constexpr std::string_view known_failures_name = "known-failures.json";
/// The same for the record of a fuzzing campaign, which lies among its findings.
inline constexpr std::string_view fuzz_record_name = "kerndiff-fuzz.json";

/// Whether a case's name is, or matches, a shell pattern in which `*` also matches `/`.
bool matches(const std::string& pattern, const std::string& name);

/// Which variants of math functions a selector takes. One that has a plus sign in its last part, or
/// that would otherwise be left with none, always takes all that it matches.
enum class Variants { all, quick };

/// The cases that the selectors name, sorted by name. A selector is a manifest, MANIFEST:GLOB for
/// some of its cases, a folder, or a name, group or glob within `suite`; none at all means the
/// whole suite. Throws if one matches nothing, and lists the errors of all invalid cases at once.
/// `other_files` are no manifests, though a folder may hold them.
std::vector<Case> select_cases(std::span<const std::string> selectors, const Path& suite,
                               Variants variants = Variants::all,
                               std::span<const Path> other_files = {});

}  // namespace kerndiff
