#pragma once

// Frees a case from the folder that it was written in.

#include "harness/model/case.hpp"

namespace kerndiff {

/// The same case with its manifest at `manifest` and its sources beside that. It finds its headers
/// where they are, by its `include` alone. Nothing is written.
Case moved_to(Case test_case, const Path& manifest);

/// The same with the text of each header from those folders in place of its #include, and without
/// the folders. It evaluates no condition, so the result may not compile.
Case with_headers_inlined(Case test_case);

}  // namespace kerndiff
