#pragma once

// Recorded sources as the program of a case, in a folder that can be moved.

#include <string>

#include "harness/capture/format/code.hpp"

namespace kerndiff::capture {

/// Writes the units' files into a subfolder of `folder` that their contents name. They keep their
/// places relative to each other, so that every #include still finds its header, but nothing of the
/// path above them. A file that is already there is left as it is.
ProgramSpec write_program(const Code& code, const Path& folder);

/// The same code, with the unit first that seems to define the kernel.
/// `name` is the kernel's own identifier.
Code with_unit_first(Code code, const std::string& name);

}  // namespace kerndiff::capture
