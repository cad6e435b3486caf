#pragma once

// Whole modules of NVVM IR and of PTX. Their kernel is as the one in C++ that batch.hpp describes,
// with all the inputs.

#include <span>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

std::string ir_module(std::span<const Program> programs);
std::string ptx_module(std::span<const Program> programs);

/// The part of linked programs that is in IR. It declares the rest, and has no kernel.
std::string ir_unit(std::span<const Program> programs);

/// Gives the names that a program's functions and table have in a batch.
std::string with_own_names(std::string text, std::size_t position);

}  // namespace kerndiff
