#pragma once

#include <string>

#include "harness/support/files.hpp"

namespace kerndiff {

/// The `digest` of a file's bytes, which is what `xxhsum -H2` prints. It takes little memory.
std::string file_digest(const Path& path);

/// Tells this build of the program from any other.
const std::string& program_digest();

}  // namespace kerndiff
