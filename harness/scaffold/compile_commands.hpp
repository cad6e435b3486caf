#pragma once

// A file's flags, from the compilation database that CMake, Meson or Bear wrote for its project.

#include <optional>
#include <string>
#include <vector>

#include "harness/support/files.hpp"

namespace kerndiff {

/// The flags of an nvcc command that decide its device code, but for the archs.
struct ProjectFlags {
  /// The database that they are from.
  Path database;
  std::vector<std::string> options;
  /// Absolute, and without those of a CUDA toolkit, since each release brings its own.
  std::vector<Path> include_folders;
};

/// The nearest compile_commands.json above the source, which may be in a `build` folder there.
std::optional<Path> find_compile_commands(const Path& source);

/// Nothing unless nvcc compiles the source there. Throws with the place if the file is no database.
std::optional<ProjectFlags> flags_of(const Path& source, const Path& database);

}  // namespace kerndiff
