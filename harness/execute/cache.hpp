#pragma once

// The keys of an executor's caches, and their form on disk. A key digests all that its value
// depends on, so an edited case never meets a stale value. It is also a relative path, and its
// start tells whose value it is.

#include <functional>
#include <optional>
#include <string>

#include "harness/execute/setting.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

/// What the keys of one case and option set start with, but for code that it shares.
std::string case_prefix(const Case& test_case, const Setting& setting);

/// What the keys of its code for one toolkit and target start with. The cases of one nvcc program
/// share that code, since such a file often has dozens of kernels and takes seconds to compile.
std::string code_prefix(const Case& test_case, const Setting& setting);

/// It stays the same when only buffers or launch shapes change, which needs no new compile.
std::string code_key(const Case& test_case, const Setting& setting, Build build);

/// It is the same for all toolkits, targets and drivers. `detail` adds what else matters.
std::string reference_key(const Case& test_case, const Setting& setting, const std::string& detail);

/// A case's code from another release than the one under test.
struct OtherRelease {
  std::string version;
  Compilation code;
};

/// A folder for all that needs no device. One machine fills it, so that another can do without
/// compilers. Several threads may use it at once.
struct DiskCache {
  /// If empty, nothing is kept.
  Path folder;
  /// If so, nothing is ever made, and a value that is missing or damaged throws.
  bool is_complete = false;

  /// The stored value, or else what `make` gives, which is then stored. `Value` is a Compilation,
  /// an Expectation or an optional OtherRelease.
  template <class Value>
  Value get(const std::string& key, const std::function<Value()>& make) const;
};

}  // namespace kerndiff
