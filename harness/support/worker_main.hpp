#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/support/ending.hpp"

namespace kerndiff {

/// The body of a worker's `main`. If `serve` throws, the worker ends with a complaint.
int worker_main(int argument_count, int expected_count, const std::function<void()>& serve);

/// Why a worker gave up by itself. Nothing if the library that it hosts brought it down.
std::optional<std::string> worker_complaint(const Outcome& outcome);

}  // namespace kerndiff
