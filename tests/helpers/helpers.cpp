#include "tests/helpers/helpers.hpp"

#include <poll.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "harness/support/error.hpp"

namespace kerndiff {

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

Path InFolder::write(const std::string& name, std::string_view contents) const {
  write_file(folder() / name, contents);
  return folder() / name;
}

Path InFolder::write_script(const std::string& name, const std::string& body) const {
  Path path = write(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), previous_(environment(name)) {
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (previous_) {
    setenv(name_, previous_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

bool eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    if (condition()) {
      return true;
    }
    poll(nullptr, 0, 10);
  }
  return false;
}

std::vector<int> processes_with(const std::string& setting) {
  std::vector<int> found;
  for (const Path& process : find_paths("/proc", "[0-9]*")) {
    std::ostringstream variables;
    variables << std::ifstream(process / "environ").rdbuf();
    if (variables.str().find(setting + '\0') != std::string::npos) {
      found.push_back(std::stoi(process.filename()));
    }
  }
  return found;
}

}  // namespace kerndiff
