#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "harness/support/files.hpp"

namespace kerndiff {

/// All that the compilers said about one case. It may be of any size, and is never in memory whole.
class LogFile {
 public:
  /// A new one. It has no name, so that nothing is left of it however the process ends.
  LogFile();
  /// One that `copy_to` made.
  explicit LogFile(const Path& path);

  /// Every write to it appends.
  const Descriptor& descriptor() const { return file_; }
  std::uint64_t size() const;
  std::string read(std::uint64_t start, std::size_t most) const;
  void append(std::string_view text) const;

  /// Visits the lines between two positions. Of a very long line it gives only the start.
  void for_each_line(std::uint64_t start, std::uint64_t end,
                     const std::function<void(std::string_view)>& visit) const;

  /// Makes the file's folder too. Several threads may call it at once.
  void copy_to(const Path& path) const;

 private:
  Descriptor file_;
};

}  // namespace kerndiff
