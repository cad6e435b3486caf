#pragma once

// What makes two errors, or two warnings, the same. An identity leaves out paths, PTX line numbers,
// generated names and the detail that releases add to a message. It is only for comparing.

#include <set>
#include <span>
#include <string>

#include "harness/model/failure.hpp"

namespace kerndiff {

std::string identity_of(const Diagnostic& diagnostic);

/// Its kind, its class and its root cause; for a crash, also how the process ended.
std::string identity_of(const Failure& failure);

/// Of the warnings among `diagnostics`, whatever their order and however often each is repeated.
std::set<std::string> warning_identities(std::span<const Diagnostic> diagnostics);

}  // namespace kerndiff
