#pragma once

#include "harness/model/result.hpp"

namespace kerndiff {

/// Whether two results of one case are taken to show one fault, though releases differ in their
/// wording and in the garbage that they compute. They must be of one kind. Errors must then have
/// one identity or be raised for one line of the case, and wrong values must share an element.
bool shows_same_fault(const Verdict& one, const Verdict& other);

/// Whether the fault came before there was code to load.
bool fails_to_compile(const Verdict& verdict);

/// Whether `verdict` shows that a case gets past the place where it gave `fault`.
bool is_free_of(const Verdict& fault, const Verdict& verdict);

/// Whether a case that was changed still has the original's fault. That is one kind of fault, and
/// the same error but for its line; or a buffer that was wrong before, and in the same way.
bool keeps_fault(const Verdict& original, const Verdict& verdict);

/// Whether all that is wrong are floats that a small tolerance would accept.
bool is_near_miss(const Verdict& verdict);

}  // namespace kerndiff
