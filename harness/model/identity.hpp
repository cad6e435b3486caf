#pragma once

// What makes two errors, or two warnings, the same. An identity leaves out paths, PTX line numbers,
// generated names and the detail that releases add to a message. It is only for comparing.

#include <set>
#include <span>
#include <string>

#include "harness/model/result.hpp"

namespace kerndiff {

std::string identity_of(const Diagnostic& diagnostic);

/// Whether it matters in which line of the case an error arose.
enum class SourcePlace { counts, ignored };

/// Its kind, its class and its root cause; for a crash, also how the process ended. Signatures are
/// made of it, so it must never change.
std::string identity_of(const Failure& failure, SourcePlace place = SourcePlace::counts);

/// Of the warnings among `diagnostics`, whatever their order and however often each is repeated.
std::set<std::string> warning_identities(std::span<const Diagnostic> diagnostics);

/// Digests of the above, as a results file keeps them. Each is empty if there is no such thing.
std::string error_identity(const Verdict& verdict);
std::string warnings_identity(const Verdict& verdict);

/// False for a verdict that was stored before there were identities.
bool has_identities(const Verdict& verdict);

/// True too if that cannot be known.
bool has_same_warnings(const Verdict& one, const Verdict& other);

/// A looser form of a message, for comparing those of different programs: each word with a digit
/// becomes "_". Unlike an identity it is meant to be read, and is short and safe to show.
std::string with_numbers_masked(std::string message);

}  // namespace kerndiff
