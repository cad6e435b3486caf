#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/judge/accuracy.hpp"

namespace kerndiff {

/// An output's `accuracy` in results.json. `type` is the output's.
nlohmann::ordered_json accuracy_record(ScalarType type, const Accuracy& accuracy);

/// Its `drift`, which a change repeats.
nlohmann::ordered_json drift_record(ScalarType type, const Accuracy& accuracy);

}  // namespace kerndiff
