#pragma once

// Neighbouring arguments that are named like "p.count" and "p.data" are the members of one struct,
// which the kernel takes by value. That is how a struct gets mixed types, or a buffer's address.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// The "p" of "p.count", or nothing for an argument that is a whole parameter.
inline std::string_view struct_of(std::string_view name) {
  return name.substr(0, name.find('.') == std::string_view::npos ? 0 : name.find('.'));
}

/// The arguments that make up one parameter, laid out as C does.
struct ParameterLayout {
  /// The position of the first. The others follow it.
  std::size_t first = 0;
  std::vector<std::size_t> offsets;
  std::size_t size = 0;
  bool is_struct = false;
};

/// For a case's arguments, and for those of a launch, which have `contents`.
template <class AnyArgument>
std::vector<ParameterLayout> lay_out_parameters(const std::vector<AnyArgument>& arguments) {
  const auto type_and_count = [](const AnyArgument& argument) {
    if (!argument.by_value) {
      return std::pair(ScalarType::u64, std::size_t{1});
    }
    if constexpr (requires { argument.contents; }) {
      return std::pair(argument.contents.type, argument.contents.size());
    } else {
      return std::pair(argument.type, argument.count);
    }
  };
  const auto aligned = [](std::size_t at, std::size_t step) {
    return (at + step - 1) / step * step;
  };
  std::vector<ParameterLayout> layouts;
  std::size_t end = 0;
  std::size_t alignment = 1;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const std::string_view whole = struct_of(arguments[position].name);
    if (position == 0 || whole.empty() || whole != struct_of(arguments[position - 1].name)) {
      layouts.push_back({.first = position, .is_struct = !whole.empty()});
      end = 0;
      alignment = 1;
    }
    const auto [type, count] = type_and_count(arguments[position]);
    alignment = std::max(alignment, size_of(type));
    end = layouts.back().offsets.emplace_back(aligned(end, size_of(type))) + count * size_of(type);
    layouts.back().size = aligned(end, alignment);
  }
  return layouts;
}

/// The bytes of each parameter of a launch. `addresses` has a place for each argument.
template <class AnyArgument, class Address>
std::vector<std::string> pack_parameters(const std::vector<AnyArgument>& arguments,
                                         const std::vector<Address>& addresses) {
  static_assert(sizeof(Address) == sizeof(std::uint64_t));
  std::vector<std::string> parameters;
  for (const ParameterLayout& layout : lay_out_parameters(arguments)) {
    std::string& bytes = parameters.emplace_back(layout.size, '\0');
    std::size_t position = layout.first;
    for (const std::size_t offset : layout.offsets) {
      if (const AnyArgument& argument = arguments[position]; argument.by_value) {
        argument.contents.bytes.copy(&bytes[offset], argument.contents.bytes.size());
      } else {
        std::memcpy(&bytes[offset], static_cast<const void*>(&addresses[position]),
                    sizeof(Address));
      }
      ++position;
    }
  }
  return parameters;
}

}  // namespace kerndiff
