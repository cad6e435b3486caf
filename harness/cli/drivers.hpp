#pragma once

#include <string>
#include <vector>

namespace kerndiff {

/// Those of the values of `--driver` that are versions. It tells of them on standard error.
void install_named_drivers(const std::vector<std::string>& values);

}  // namespace kerndiff
