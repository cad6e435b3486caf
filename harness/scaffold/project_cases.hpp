#pragma once

// A project's CUDA sources as cases that only compile.

#include <map>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

struct ProjectCases {
  /// The text of each manifest, and of the few sources that must go with them.
  std::map<Path, std::string> files;
  std::size_t count = 0;
  /// For each command that gives no case, its source and the reason.
  std::vector<std::string> left_out;
};

/// A manifest for each different nvcc command of the database, laid out in `folder` as the sources
/// are in the project. Each gets the options, folders, archs and time limit of `common` too.
ProjectCases cases_of_project(const Path& database, const Path& folder, const Case& common);

}  // namespace kerndiff
