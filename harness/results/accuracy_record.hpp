#pragma once

#include "harness/model/accuracy.hpp"
#include "harness/results/json_values.hpp"

namespace kerndiff::records {

/// An output's `accuracy` in results.json. `type` is the output's.
Written accuracy_record(ScalarType type, const Accuracy& accuracy);

/// Its `drift`, which a change repeats.
Written drift_record(ScalarType type, const Accuracy& accuracy);

/// All but `input_of_worst`, which the output holds.
Accuracy read_accuracy(ScalarType type, const Read& record);

}  // namespace kerndiff::records
