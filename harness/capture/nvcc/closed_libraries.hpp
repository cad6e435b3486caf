#pragma once

// cuBLAS and its like run only on a GPU. A program that links one gets a library with the same
// functions, which go to the real one where that can work, and else stop the program.

#include <span>
#include <string>

#include "harness/capture/nvcc/layout.hpp"
#include "harness/support/version.hpp"

namespace kerndiff::capture {

/// Builds those that `folder` lacks, with the functions that the headers declare, and adds their
/// names to the layout. One with no headers is empty, and serves a build that only names it.
void add_closed_libraries(FolderLayout& layout, const Path& folder, const Version& release,
                          std::span<const Path> header_folders, const std::string& host_compiler);

}  // namespace kerndiff::capture
