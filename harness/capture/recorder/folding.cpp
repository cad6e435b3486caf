#include "harness/capture/recorder/folding.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"

namespace kerndiff::capture {

using kerndiff::serialize;  // NOLINT(misc-unused-using-decls): cereal finds it by the argument.

namespace {

constexpr std::size_t always_kept = 2;
constexpr std::size_t most_kept = 4;
constexpr std::size_t most_failures = 12;
constexpr std::size_t most_of_one_shape = 4;
constexpr std::size_t most_of_one_kernel = 12;

bool is_near(std::uint64_t first, std::uint64_t second) {
  return first == second || std::max(first, second) / 4 < std::min(first, second);
}

/// A short text that one process at a time reads and changes.
class LockedText {
 public:
  explicit LockedText(const Path& file) : what_("use " + file.string()) {
    std::filesystem::create_directories(file.parent_path());
    file_ = Descriptor(checked(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), what_));
    checked(TEMP_FAILURE_RETRY(flock(file_.get(), LOCK_EX)), what_);
  }
  LockedText(const LockedText&) = delete;
  LockedText& operator=(const LockedText&) = delete;
  /// Closing would not be enough if another thread has forked meanwhile.
  ~LockedText() { flock(file_.get(), LOCK_UN); }

  std::string read() const {
    std::string text(4096, '\0');
    text.resize(checked(pread(file_.get(), text.data(), text.size(), 0), what_));
    return text;
  }

  void write(std::string_view text) const {
    checked(
        ftruncate(file_.get(), checked(pwrite(file_.get(), text.data(), text.size(), 0), what_)),
        what_);
  }

 private:
  std::string what_;
  Descriptor file_;
};

}  // namespace

bool Folding::is_full() const {
  return tried_.size() >= most_kept + failures_ || failures_ >= most_failures;
}

bool Folding::wants(const LaunchSize& size) const {
  const auto is_like = [&](const LaunchSize& other) {
    return other.block == size.block && is_near(other.blocks, size.blocks) &&
           is_near(other.bytes, size.bytes);
  };
  return !is_full() && (tried_.size() < always_kept || std::ranges::none_of(tried_, is_like));
}

void Folding::add(const LaunchSize& size) {
  tried_.push_back(size);
}

void Folding::remove(const LaunchSize& size) {
  const auto found = std::ranges::find_if(tried_, [&](const LaunchSize& other) {
    return other.block == size.block && other.blocks == size.blocks && other.bytes == size.bytes;
  });
  if (found != tried_.end()) {
    tried_.erase(found);
  }
}

LaunchPlace::LaunchPlace(const Recording& recording, const RecordedLaunch& launch)
    : file_(recording.folder() / "places" / digest(launch.code + launch.kernel)) {
  const auto& [grid, block, shared_bytes, cluster, is_cooperative] = launch.launch;
  shape_ =
      fmt::format("{} {} ", block, std::bit_width(std::uint64_t{grid[0]} * grid[1] * grid[2]) / 2);
}

bool LaunchPlace::is_free() const {
  return has_room(LockedText(file_).read());
}

bool LaunchPlace::take(const std::string& name) const {
  const LockedText file(file_);
  const std::string list = file.read();
  if (!has_room(list) || list.find(name) != std::string::npos) {
    return false;
  }
  file.write(list + shape_ + name + '\n');
  return true;
}

void LaunchPlace::give_back(const std::string& name) const {
  const LockedText file(file_);
  file.write(replaced(file.read(), shape_ + name + '\n', ""));
}

bool LaunchPlace::has_room(std::string_view list) const {
  std::vector<std::string_view> lines = split(list, '\n');
  std::erase(lines, "");
  const std::size_t count = lines.size();
  std::erase_if(lines, [&](std::string_view line) { return !line.starts_with(shape_); });
  return count < most_of_one_kernel && lines.size() < most_of_one_shape;
}

std::string name_of_launch(const RecordedLaunch& launch) {
  const auto& [grid, block, shared_bytes, cluster, is_cooperative] = launch.launch;
  std::string text = fmt::format("{} {} {} {} {} {}", launch.code, launch.kernel, grid, block,
                                 shared_bytes, cluster);
  std::vector<std::string> contents;
  for (const RecordedMemory& memory : launch.memory) {
    contents.push_back(memory.variable + " " + memory.before);
  }
  // Allocations are numbered as the parameters first point to them, which tells aliases apart.
  std::vector<std::size_t> order;
  for (std::string bytes : launch.parameters) {
    for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= bytes.size(); offset += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[offset], sizeof word);
      const auto after =
          std::ranges::upper_bound(launch.memory, word, {}, &RecordedMemory::address);
      if (after == launch.memory.begin() || word - (after - 1)->address > (after - 1)->size) {
        continue;
      }
      const std::size_t index = after - 1 - launch.memory.begin();
      order.push_back(index);
      text += fmt::format(" {}:{}+{}", std::ranges::find(order, index) - order.begin(),
                          contents[index], word - (after - 1)->address);
      bytes.replace(offset, sizeof word, sizeof word, '*');
    }
    text += bytes;
  }
  for (const RecordedView& view : launch.views) {
    text += to_wire(view);
  }
  std::ranges::sort(contents);
  return digest(text + join(contents, " "));
}

}  // namespace kerndiff::capture
