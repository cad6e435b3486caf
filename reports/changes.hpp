#pragma once

#include <span>
#include <string>

#include "harness/results/changes.hpp"
#include "harness/results/decider.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// A change's older and newer side: "12.6.85", or "driver 550.163.01".
std::string older_side(const Change& change);
std::string newer_side(const Change& change);

/// What its two sides share: the setting, or between drivers the toolkit and the target.
std::string describe_shared(const Change& change);

/// The setting that a change shares with its *repeats*: the same change on other versions of the
/// driver.
ResultKey common_to_repeats(const Change& change);
std::string describe_shared(std::span<const Change* const> repeats);
std::string describe_place(std::span<const Change* const> repeats);

/// "12.6.85 -> 12.8.93 (sm_80, ptx, emulator)". Against a baseline it has only the toolkit.
std::string describe_place(const Change& change);

/// Each changed error and set of warnings with both sides' messages, once for all the cases that
/// share it.
std::string format_changed_messages(std::span<const Change> changes, const Terminal& terminal);

/// Which parameters decide, once for all the toolkits on which the answer is the same.
std::string format_deciders(std::span<const Decider> deciders, std::span<const Result> results,
                            const Terminal& terminal);

}  // namespace kerndiff
