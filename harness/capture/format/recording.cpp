#include "harness/capture/format/recording.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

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

/// Small enough to stay in the processor's cache while it is copied, searched and hashed.
constexpr std::size_t piece_bytes = mebibyte / 4;
constexpr std::size_t page_bytes = 4096;

Descriptor open_to_write(const Path& file, int flags) {
  return Descriptor(checked(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666),
                            "write " + file.string()));
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(write(file.get(), bytes.data(), bytes.size()), "write data"));
  }
}

/// The ledger grows by one byte for each page of data, so its size is a sum that all processes can
/// add to without a lock.
bool reserve(const Path& ledger, std::size_t bytes) {
  const Descriptor file = open_to_write(ledger, O_APPEND);
  const std::size_t pages = (bytes + page_bytes - 1) / page_bytes;
  if (std::filesystem::file_size(ledger) + pages > max_recorded_bytes / page_bytes) {
    return false;
  }
  write_all(file, std::string(pages, '\n'));
  return true;
}

bool is_zero(std::string_view bytes) {
  return bytes.front() == '\0' && bytes.substr(1) == bytes.substr(0, bytes.size() - 1);
}

/// Reads all pieces, and returns the name of the whole.
std::string read_pieces(std::size_t size, const Recording::DataReader& read,
                        const std::function<void(std::string_view)>& use) {
  std::string digests;
  for (std::size_t offset = 0; offset < size; offset += piece_bytes) {
    const std::string_view piece = read(offset, std::min(piece_bytes, size - offset));
    digests += digest(piece);
    use(piece);
  }
  return digest(digests) + ".bytes";
}

Path launch_file(const Path& folder, std::string_view name) {
  return folder / "launches" / (digest(name) + ".record");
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
  return add_data(bytes.size(),
                  [&](std::size_t offset, std::size_t size) { return bytes.substr(offset, size); });
}

std::optional<std::string> Recording::add_data(std::size_t size, const DataReader& read) const {
  const Path folder = folder_ / "data";
  std::string name = read_pieces(size, read, [](std::string_view) {});
  if (std::filesystem::exists(folder / name)) {
    return name;
  }
  const ScratchFolder scratch(folder);
  if (!reserve(folder_ / "ledger", size)) {
    return std::nullopt;
  }
  const Path draft = scratch.path() / "draft";
  const Descriptor file = open_to_write(draft, 0);
  // The name is made again, because another stream may have changed the data meanwhile.
  name = read_pieces(size, read, [&](std::string_view piece) {
    if (is_zero(piece)) {
      checked(lseek(file.get(), std::ssize(piece), SEEK_CUR), "write data");
    } else {
      write_all(file, piece);
    }
  });
  std::filesystem::resize_file(draft, size);
  std::filesystem::rename(draft, folder / name);
  return name;
}

void Recording::put_launch(std::string_view name, const RecordedLaunch& launch) const {
  store_value(launch_file(folder_, name), launch);
}

void Recording::remove_launch(std::string_view name) const {
  std::filesystem::remove(launch_file(folder_, name));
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
