#pragma once

// Makes a program smaller by changes that keep it free of undefined behaviour.

#include <span>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// Says of each of some programs whether it has the failure.
using FailureTest = std::function<std::vector<bool>(std::span<const Program>)>;

/// A program with the failure, from which no single statement or operation can be taken.
Program shrink_program(Program program, const FailureTest& fails_alike);

/// The program with no statement and no value that uses this construct.
Program without_construct(Program program, std::string_view construct);

}  // namespace kerndiff
