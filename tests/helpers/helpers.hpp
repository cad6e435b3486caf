#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <string>

#include "harness/support/files.hpp"

namespace kerndiff {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

/// The text of the Error that `action` throws, or "(no error)".
std::string error_of(const std::function<void()>& action);

/// A test with a folder of its own.
class InFolder : public ::testing::Test {
 protected:
  Path folder() const { return scratch_.path(); }
  Path write(const std::string& name, std::string_view contents) const;
  Path write_script(const std::string& name, const std::string& body) const;

 private:
  ScratchFolder scratch_;
};

/// Sets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

/// Waits up to half a minute for `condition`.
bool eventually(const std::function<bool()>& condition);

/// The live processes that inherited this NAME=VALUE setting.
std::vector<int> processes_with(const std::string& setting);

}  // namespace kerndiff
