#pragma once

// Plain structs in files that only the build that wrote them reads. Include this in sources only.

#include "harness/support/compression.hpp"
#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "harness/support/wire.hpp"

namespace kerndiff {

template <class Value>
void store_value(const Path& file, const Value& value) {
  write_file(file, compress(to_wire(value)));
}

template <class Value>
Value load_value(const Path& file) {
  const std::string frame = read_file(file, 8192 * mebibyte);
  try {
    return from_wire<Value>(decompress(frame));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

}  // namespace kerndiff
