#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/script.hpp"

namespace kerndiff {

/// The symbols of the kernels and variables that one translation unit is to show to the worker.
struct Exports {
  std::set<std::string> kernels;
  std::set<std::string> variables;
};

/// Gives each symbol to the source that is the most likely to define it, perhaps in a header.
std::vector<Exports> exports_by_source(std::span<const Source> sources,
                                       std::span<const std::string> preprocessed,
                                       const Symbols& symbols);

/// The symbols as the source would spell them.
std::string names_in(const Symbols& symbols);

}  // namespace kerndiff
