#pragma once

// PTX as a list of declarations, which is all that linking needs to know of it.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

struct PtxItem {
  enum class Kind { directive, kernel, function, variable, other };
  enum class Linkage { internal, visible, weak, external };

  Kind kind = Kind::other;
  Linkage linkage = Linkage::internal;
  std::string name;
  /// Without comments.
  std::string text;
  bool is_definition = false;
};

/// The items at the top level of a module. It takes any text, and validates none.
std::vector<PtxItem> split_ptx(std::string_view ptx);

/// Visits each word that may be a symbol. The views point into `text`.
void for_each_symbol(std::string_view text, const std::function<void(std::string_view)>& visit);

/// The functions that a kernel can reach, and that neither the module nor a driver defines.
std::vector<std::string> unresolved_functions(std::string_view ptx);

}  // namespace kerndiff
