#include "harness/capture/format/recording.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {

using kerndiff::serialize;  // NOLINT(misc-unused-using-decls): cereal finds it by the argument.

namespace {

/// Small enough to stay in the processor's cache while it is copied, searched and hashed.
constexpr std::size_t piece_bytes = mebibyte / 4;
constexpr std::size_t page_bytes = 4096;

Descriptor open_to_append(const Path& file) {
  std::filesystem::create_directories(file.parent_path());
  return Descriptor(checked(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                            "write " + file.string()));
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(write(file.get(), bytes.data(), bytes.size()), "write data"));
  }
}

/// A file that gets its name once it is whole. Unlike write_file it makes no scratch folder, which
/// would be most of the cost of recording a small launch.
class Draft {
 public:
  explicit Draft(const Path& folder) : path_(folder / ".draft-XXXXXX") {
    std::filesystem::create_directories(folder);
    file_ = Descriptor(checked(mkostemp(path_.data(), O_CLOEXEC), "write in " + folder.string()));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (file_.is_open()) {
      unlink(path_.c_str());
    }
  }

  const Descriptor& file() const { return file_; }

  void finish(const Path& name) {
    std::filesystem::rename(path_, name);
    file_.close();
  }

 private:
  std::string path_;
  Descriptor file_;
};

/// A log is a series of sizes, each followed by that many bytes. A kill may cut the last one short.
std::vector<std::string> entries_of(const Path& log) {
  const std::string whole = read_file(log, max_launch_bytes);
  std::vector<std::string> entries;
  for (std::string_view rest = whole; rest.size() >= sizeof(std::uint64_t);) {
    std::uint64_t size = 0;
    std::memcpy(&size, rest.data(), sizeof size);
    rest.remove_prefix(sizeof size);
    if (size > rest.size()) {
      break;
    }
    entries.emplace_back(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return entries;
}

/// The ledger grows by one byte for each page of data, so its size is a sum that all processes can
/// add to without a lock.
bool reserve(const Path& ledger, std::size_t bytes) {
  const Descriptor file = open_to_append(ledger);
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
  Draft draft(folder);
  if (!reserve(folder_ / "ledger", size)) {
    return std::nullopt;
  }
  const Descriptor& file = draft.file();
  // The name is made again, because another stream may have changed the data meanwhile.
  name = read_pieces(size, read, [&](std::string_view piece) {
    if (is_zero(piece)) {
      checked(lseek(file.get(), std::ssize(piece), SEEK_CUR), "write data");
    } else {
      write_all(file, piece);
    }
  });
  checked(ftruncate(file.get(), static_cast<off_t>(size)), "write data");
  draft.finish(folder / name);
  return name;
}

void Recording::put_launch(std::string_view name, const RecordedLaunch& launch) const {
  Draft draft(folder_ / "launches");
  write_all(draft.file(), to_wire(launch));
  draft.finish(launch_file(folder_, name));
}

void Recording::remove_launch(std::string_view name) const {
  std::filesystem::remove(launch_file(folder_, name));
}

void Recording::put_seen(std::string_view process, const SeenKernel& seen) const {
  const Path log = folder_ / "seen" / (digest(process) + ".log");
  const Descriptor file = open_to_append(log);
  const off_t end = lseek(file.get(), 0, SEEK_END);
  try {
    // A string goes on the wire as its size and its bytes.
    write_all(file, to_wire(to_wire(seen)));
  } catch (const Error&) {
    std::filesystem::resize_file(log, end);
    throw;
  }
}

Code Recording::code(const std::string& name) const {
  return load_value<Code>(folder_ / "code" / name);
}

std::string Recording::data(const std::string& name) const {
  return read_file(folder_ / "data" / name, max_launch_bytes);
}

std::vector<RecordedLaunch> Recording::launches() const {
  std::vector<RecordedLaunch> all;
  for (const Path& file : find_paths(folder_ / "launches", "*.record")) {
    all.push_back(from_wire<RecordedLaunch>(read_file(file)));
  }
  return all;
}

std::vector<SeenKernel> Recording::seen() const {
  std::vector<SeenKernel> all;
  for (const Path& log : find_paths(folder_ / "seen", "*.log")) {
    std::map<std::string, SeenKernel> latest;
    for (std::string& entry : entries_of(log)) {
      const auto kernel = from_wire<SeenKernel>(std::move(entry));
      latest[kernel.code + kernel.kernel] = kernel;
    }
    for (auto& [key, kernel] : latest) {
      all.push_back(std::move(kernel));
    }
  }
  return all;
}

}  // namespace kerndiff::capture
