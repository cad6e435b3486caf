#pragma once

#include "harness/model/scalar.hpp"

namespace kerndiff {

/// The type as CUDA C++ spells it.
constexpr std::string_view cuda_name(ScalarType type) {
  constexpr auto names = std::to_array<std::string_view>(
      {"signed char", "short", "int", "long long", "unsigned char", "unsigned short", "unsigned",
       "unsigned long long", "__half", "__nv_bfloat16", "float", "double"});
  return names[static_cast<std::size_t>(type)];
}

}  // namespace kerndiff
