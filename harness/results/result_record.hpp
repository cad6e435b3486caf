#pragma once

// One result as results.json has it.

#include "harness/model/result.hpp"
#include "harness/results/json_values.hpp"

namespace kerndiff::records {

Written key_record(const ResultKey& key);
Written result_record(const Result& result);

/// These throw "KEY: CAUSE".
ResultKey read_key(const Read& record);
Result read_result(const Read& record);

}  // namespace kerndiff::records
