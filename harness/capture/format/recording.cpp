#include "harness/capture/format/recording.hpp"

#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {

using kerndiff::serialize;  // NOLINT(misc-unused-using-decls): cereal finds it by the argument.

namespace {

template <class Value>
std::vector<Value> load_all(const Path& folder) {
  std::vector<Value> values;
  for (const Path& file : find_paths(folder, "*.record")) {
    values.push_back(load_value<Value>(file));
  }
  return values;
}

std::size_t bytes_in(const Path& folder) {
  std::size_t total = 0;
  for (const Path& file : find_paths(folder, "*.bytes")) {
    total += std::filesystem::file_size(file);
  }
  return total;
}

}  // namespace

std::string Recording::add_code(const Code& code) const {
  std::string name = digest(to_wire(code));
  if (const Path file = folder_ / "code" / name; !std::filesystem::exists(file)) {
    store_value(file, code);
  }
  return name;
}

std::optional<std::string> Recording::add_data(std::string_view bytes) const {
  std::string name = digest(bytes) + ".bytes";
  if (const Path file = folder_ / "data" / name; !std::filesystem::exists(file)) {
    if (bytes_in(folder_ / "data") + bytes.size() > max_recorded_bytes) {
      return std::nullopt;
    }
    write_file(file, bytes);
  }
  return name;
}

void Recording::put_launch(std::string_view name, const RecordedLaunch& launch) const {
  store_value(folder_ / "launches" / (digest(name) + ".record"), launch);
}

void Recording::put_seen(std::string_view process, const SeenKernel& seen) const {
  const std::string name = digest(fmt::format("{} {} {}", process, seen.code, seen.kernel));
  store_value(folder_ / "seen" / (name + ".record"), seen);
}

Code Recording::code(const std::string& name) const {
  return load_value<Code>(folder_ / "code" / name);
}

std::string Recording::data(const std::string& name) const {
  return read_file(folder_ / "data" / name, max_launch_bytes);
}

std::vector<RecordedLaunch> Recording::launches() const {
  return load_all<RecordedLaunch>(folder_ / "launches");
}

std::vector<SeenKernel> Recording::seen() const {
  return load_all<SeenKernel>(folder_ / "seen");
}

}  // namespace kerndiff::capture
