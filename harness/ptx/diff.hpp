#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// The hunks of a unified diff, without a file header. Empty if the two differ only in comments,
/// spacing, `.version`, debug information, register counts, the numbers of registers and labels,
/// or whether bits that are only moved are called `.b32`, `.u32` or `.f32`.
///
/// Both sides are shown in the older one's names. A name that only the newer has ends in `_new`
/// if the older uses it for something else. A hunk's header gives its first line in each file and
/// counts the lines shown, so the text is for reading and not for `patch`. It is safe to print.
std::string diff_ptx(std::string_view older, std::string_view newer);

}  // namespace kerndiff
