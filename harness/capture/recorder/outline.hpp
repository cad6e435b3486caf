#pragma once

// What the recorder must know of a module's PTX in order to record a launch.

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/ptx/items.hpp"

namespace kerndiff::capture {

struct KernelOutline {
  struct Parameter {
    /// Where it lies when all are packed in one buffer.
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::vector<Parameter> parameters;
  /// Those that the kernel names, or a function or a variable that it reaches does.
  std::set<std::string> variables;
};

/// It points into the text, which must outlast it.
class ModuleOutline {
 public:
  explicit ModuleOutline(std::string_view ptx);

  /// The `__device__` and `__constant__` variables that it defines.
  const std::set<std::string>& variables() const { return variables_; }

  std::optional<KernelOutline> kernel(std::string_view symbol) const;

 private:
  std::set<std::string> variables_reached_from(const ptx::Item& kernel) const;

  std::map<std::string_view, ptx::Item> definitions_;
  std::set<std::string> variables_;
};

}  // namespace kerndiff::capture
