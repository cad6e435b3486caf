#pragma once

// Which differences between two results' measurements matter.

#include <span>
#include <string>
#include <vector>

#include "harness/model/result.hpp"

namespace kerndiff {

/// Whether the two values are as far apart as their measure's ratio and step ask.
bool is_large(const CostChange& change);

/// Those that cross their threshold. An inexact one counts only once its costlier side has been
/// measured again.
std::vector<CostChange> cost_changes(const Result& older, const Result& newer);

/// One side of a change that would count if a further try gave the same.
struct Doubt {
  const Result* result = nullptr;
  Measure measure = Measure::compile_cpu_s;
};

std::vector<Doubt> doubts_about(const Result& older, const Result& newer);

/// "registers 32 -> 72, stack 0 -> 16 bytes".
std::string describe(std::span<const CostChange> changes);

/// Whether ptxas made other machine code of the same PTX, which only a GPU can check.
bool has_same_ptx_but_other_code(const Result& older, const Result& newer);

}  // namespace kerndiff
