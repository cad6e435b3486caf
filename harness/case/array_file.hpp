#pragma once

// The arrays that a manifest names. A suite may name more of them than fit in memory, so a case
// holds only what identifies each, and its elements are read when they are needed.

#include <map>

#include "harness/case/npy.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

/// The files of one manifest. Each is checked and digested once, however many cases name it.
class ArrayFolder {
 public:
  explicit ArrayFolder(Path folder) : folder_(std::move(folder)) {}

  /// These throw "FILE: CAUSE", as read_npy does.
  ScalarType type_in(const std::string& name) const { return type_in_npy(folder_ / name); }
  const ArrayFile& open(const std::string& name, ScalarType type, std::size_t size_limit);

 private:
  Path folder_;
  std::map<std::pair<std::string, ScalarType>, ArrayFile> opened_;
};

/// Throws if the file no longer holds what it did, since the case's hash would then be untrue.
Buffer read_array(const ArrayFile& file);

/// Those that the case's arguments name.
std::vector<ArrayFile*> array_files_in(Case& test_case);

/// For one case that is to be tried again and again, or edited.
Case with_arrays_read(Case test_case);

}  // namespace kerndiff
