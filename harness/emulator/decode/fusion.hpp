#pragma once

#include <cstddef>
#include <map>

#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// PTX lets the assembler fuse a multiplication with the addition or subtraction that uses it, if
/// neither names a rounding mode. This finds those within straight-line code, and gives the fma
/// that could replace each, by instruction index. As ptxas was seen to, it fuses the first of two
/// products, and leaves alone one that anything but a sum uses too.
std::map<std::size_t, ptx::Instruction> find_fusions(const ptx::Function& function);

/// Takes `.rn` off each multiplication, addition and subtraction. They round as before, but may be
/// fused.
void make_fusable(ptx::Function& function);

}  // namespace kerndiff::emulator
