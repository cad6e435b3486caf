#pragma once

#include "harness/model/result.hpp"

namespace kerndiff {

/// Whether two results of one case are taken to show one fault, though releases differ in their
/// wording and in the garbage that they compute. They must be of one kind. Errors must then have
/// one identity or be raised for one line of the case, and wrong values must share an element.
bool shows_same_fault(const Verdict& one, const Verdict& other);

/// Whether the fault came before there was code to load.
bool fails_to_compile(const Verdict& verdict);

}  // namespace kerndiff
