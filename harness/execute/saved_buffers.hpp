#pragma once

#include <map>
#include <span>
#include <string>

#include "harness/judge/verdict.hpp"

namespace kerndiff {

/// The contents of .npy files, by names such as "out.observed.npy".
using SavedBuffers = std::map<std::string, std::string>;

/// What went into each buffer, what an output should hold, and what each held after the kernel.
/// A buffer that is no output and has not changed has only the first.
SavedBuffers save_buffers(const Trial& trial, std::span<const Buffer> observed);

}  // namespace kerndiff
