#pragma once

#include <string>
#include <string_view>

#include "harness/results/run_record.hpp"

namespace kerndiff {

inline constexpr int results_format = 1;
inline constexpr std::string_view results_name = "results.json";

/// The text of results.json, with one record a line.
std::string to_json(const RunRecord& run);

/// One record, on one line.
std::string to_json(const Result& result);

/// `{"changes": [...]}`, with one record a line. Any results follow under "tried".
std::string changes_to_json(std::span<const Change> changes, std::span<const Result> tried = {});

/// Reads a folder's results.json, or such a file by any name, of any release so far. Throws
/// "FILE: PLACE: CAUSE".
StoredRun read_run(const Path& folder_or_file);

/// These throw "PLACE: CAUSE".
RunRecord parse_run(std::string_view text);
Result parse_result(std::string_view text);

}  // namespace kerndiff
