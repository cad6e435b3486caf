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

/// One nvcc command of a database that compiles CUDA C++.
struct ProjectCompile {
  /// Absolute. A file that the build generates may not be there yet.
  Path source;
  ProjectFlags flags;
  /// The oldest that it is built for, if it is built for nothing that runs on the portable arch.
  std::string arch;
};

/// In the database's order. Throws with the place if the file is no database.
std::vector<ProjectCompile> compiles_in(const Path& database);

}  // namespace kerndiff
