#pragma once

#include <optional>

#include "harness/support/files.hpp"

namespace kerndiff {

/// $KERNDIFF_HOST_CXX, else g++, else clang++. Throws if there is none.
Path usual_compiler();

/// $KERNDIFF_CLANG, else the newest clang++ in PATH, preferring those with the sanitizers'
/// libraries. Throws if that variable names no program.
std::optional<Path> newest_clang();

bool is_clang(const Path& compiler);

}  // namespace kerndiff
