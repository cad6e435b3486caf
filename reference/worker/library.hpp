#pragma once

#include <span>
#include <string>

#include "harness/model/script.hpp"
#include "reference/shim/runtime.hpp"

namespace kerndiff {

/// A case's host build, loaded for the rest of the process. What does not fit is reported as a
/// problem, which ends the process.
class HostLibrary {
 public:
  explicit HostLibrary(const std::string& path);

  /// The step's kernel, once its arguments have been checked against the parameters.
  runtime::Kernel kernel_for(const ScriptStep& step) const;

  /// The part of its variable that the buffer stands for.
  std::span<char> storage_of(const ScriptBuffer& buffer) const;

 private:
  void* find(const std::string& symbol) const;

  void* handle_;
};

}  // namespace kerndiff
