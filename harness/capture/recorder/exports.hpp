#pragma once

// The recorder's exports, which are those of NVIDIA's driver.

#include <string_view>
#include <vector>

namespace kerndiff::capture {

struct Export {
  const char* name = nullptr;
  /// The recorder's function.
  void* entry = nullptr;
  bool is_hooked = false;
};

/// All versions of a function such as "cuMemAlloc", the oldest first.
std::vector<Export> exports_of(std::string_view function);

bool is_per_thread(std::string_view name);

}  // namespace kerndiff::capture
