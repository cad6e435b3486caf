#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "harness/model/compilation.hpp"

namespace kerndiff {

/// Takes each kernel's resources from what ptxas and the linker say when they are verbose. The
/// linker's figures stand, since they include what a kernel calls.
class ResourceReader {
 public:
  void read(std::string_view line);

  const std::map<std::string, KernelResources>& kernels() const { return kernels_; }

 private:
  void read_of_ptxas(const std::string& line);
  void read_of_linker(const std::string& line);

  std::map<std::string, KernelResources> kernels_;
  std::set<std::string> linked_;
  /// The function that the next figures are about.
  std::string subject_;
};

}  // namespace kerndiff
