#pragma once

// The kernels of a user's source, and where their manifests go.

#include "harness/execute/executor.hpp"

namespace kerndiff {

/// A name as a part of a file's, such as "scale_float" for "scale<float>".
std::string file_word(std::string name);

/// The debug build where there is one, since it does just what the source says, and tells its
/// types. Throws, with advice where there is some, if the source does not compile.
Compilation plainest_code(Executor& executor, const Case& test_case, const Setting& setting);

/// A case without a launch for each kernel that `source` names, or for all. Each has the path of
/// its manifest: `out`, one in `out` if that is a folder, or one beside the source if it is empty.
std::vector<Case> cases_for_kernels(Executor& executor, const Case& source, const Setting& setting,
                                    const Path& out);

}  // namespace kerndiff
