#pragma once

// A buffer has one type, though the structs in it may have several, and padding.

#include <functional>

#include "harness/model/case.hpp"
#include "harness/scaffold/slot.hpp"

namespace kerndiff {

/// What a copy of a struct may take along or leave behind.
std::vector<IgnoredPart> padding_of(const Slot& slot);

Buffer without_padding(const Slot& slot, Buffer buffer);

/// The elements of a buffer of floats that hold members of other types.
std::vector<ElementRange> exact_elements_of(const Slot& slot);

/// The numbers in one item. For items of one type, that is one element.
std::vector<Field> fields_of(const Slot& slot);

/// Replaces each number in the buffer, in its own type, with what `change` makes of it.
void for_each_number(const Slot& slot, Buffer& buffer,
                     const std::function<Bits(const Field&, Bits)>& change);

/// Sets one member of every struct to what a generator gives.
void fill_member(const Slot& slot, const Field& field, const Generator& generator, Buffer& buffer);

}  // namespace kerndiff
