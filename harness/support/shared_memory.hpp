#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "harness/support/descriptor.hpp"

namespace kerndiff {

/// Memory that several processes map. Only the pages that are touched take up room.
class SharedMemory {
 public:
  /// Makes a new region of zeros.
  explicit SharedMemory(std::size_t size);
  /// Maps the region that has this `name()` in another process, which must still hold it.
  explicit SharedMemory(const std::string& name);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::span<std::byte> bytes() const { return bytes_; }
  std::string name() const;

 private:
  void map(std::size_t size);

  Descriptor file_;
  std::span<std::byte> bytes_;
};

}  // namespace kerndiff
