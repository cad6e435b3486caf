#pragma once

// What a case's steps launch, with the short form spelled out.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// Of the buffer with this name, which the case must have.
std::size_t position_of(const Case& test_case, std::string_view buffer);

/// The "p" of "p.count", or nothing for a name without a dot.
std::string_view struct_of(std::string_view name);

/// Whether `kernel`, `launch` and `args` at the top of a manifest say it all.
bool has_short_form(const Case& test_case);

/// Those that the step lists. Otherwise they are the case's buffers in order, variables aside, and
/// neighbours that are named like "p.count" and "p.data" are the members of one struct.
std::vector<Argument> arguments_of(const Case& test_case, std::size_t step);

/// All that a step passes, or that a stored pointer holds.
std::vector<BufferAddress> addresses_in(const Case& test_case);

/// The names of the buffers that a step passes, or that a stored pointer points into.
std::set<std::string> referenced_buffers(const Case& test_case);

/// As the manifest names it. Empty if the source has only one.
const std::string& kernel_of(const Case& test_case, std::size_t step);

/// The kernels that the compiler must be asked to instantiate, each once.
std::vector<std::string> name_expressions_of(const Case& test_case);

/// Whether every buffer that is pointed to exists, and every pointer and offset lies within its
/// buffer. An edit can break that.
bool is_consistent(const Case& test_case);

/// Such as "step 2 of 3 (clip)".
std::string describe_step(const Case& test_case, std::size_t step);

/// Without the buffers that nothing refers to. Variables stay, since a kernel needs no argument to
/// use one.
Case without_unused_buffers(Case test_case);

/// The case up to and including this step.
Case with_steps_through(Case test_case, std::size_t step);

}  // namespace kerndiff
