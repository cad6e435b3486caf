#pragma once

#include <map>

#include <string>

#include "harness/case/case.hpp"

namespace kerndiff {

/// A manifest that reads back as this case, if its sources lie beside it. It has no axes.
std::string manifest_text(const Case& test_case);

/// Writes the sources to their paths, and then the manifest to its own.
void write_case_files(const Case& test_case);

/// The .npy files beside the manifest that its text names: long arrays that came from files.
std::map<Path, const Buffer*> array_files(const Case& test_case);

}  // namespace kerndiff
