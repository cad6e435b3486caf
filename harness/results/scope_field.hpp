#pragma once

// A scope as matrix files and files of known failures spell it.

#include <initializer_list>
#include <string>
#include <vector>

#include "harness/results/scope.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// The items of a list that is not empty. One item may stand without brackets.
std::vector<JsonField> one_or_more(const JsonField& field);

/// Reads an object that may have `own_keys` too.
Scope read_scope(const JsonField& object, std::initializer_list<std::string_view> own_keys);

/// Its `reason`, which must say something.
std::string read_reason(const JsonField& object);

/// The scope's members, with no braces around them.
std::string spell_scope(const Scope& scope);

}  // namespace kerndiff
