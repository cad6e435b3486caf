#include "harness/capture/recorder/folding.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::size_t always_kept = 2;
constexpr std::size_t most_kept = 4;
constexpr std::size_t most_failures = 12;
constexpr int most_of_one_shape = 4;
constexpr int most_of_one_kernel = 12;

bool is_near(std::uint64_t first, std::uint64_t second) {
  return first == second || std::max(first, second) / 4 < std::min(first, second);
}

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

Path LaunchPlace::Quota::link(int number) const {
  return fmt::format("{}-{}", prefix.string(), number);
}

LaunchPlace::LaunchPlace(const Recording& recording, const RecordedLaunch& launch) {
  const auto& [grid, block, shared_bytes] = launch.launch;
  const Path kernel = recording.folder() / "places" / digest(launch.code + launch.kernel);
  const auto magnitude = std::bit_width(std::uint64_t{grid[0]} * grid[1] * grid[2]) / 2;
  quotas_ = {Quota{fmt::format("{}-{}-{}", kernel.string(), fmt::join(block, "x"), magnitude),
                   most_of_one_shape},
             Quota{kernel, most_of_one_kernel}};
}

LaunchPlace::~LaunchPlace() {
  if (!is_kept_) {
    for (const Path& link : taken_) {
      std::error_code ignored;
      std::filesystem::remove(link, ignored);
    }
  }
}

bool LaunchPlace::may_be_free() const {
  return std::ranges::none_of(quotas_, [](const Quota& quota) {
    return std::filesystem::is_symlink(quota.link(quota.count - 1));
  });
}

bool LaunchPlace::take(const std::string& name) {
  std::filesystem::create_directories(quotas_[0].prefix.parent_path());
  return take_from(quotas_[0], name) && take_from(quotas_[1], name);
}

bool LaunchPlace::take_from(const Quota& quota, const std::string& name) {
  for (int number = 0; number < quota.count; ++number) {
    const Path link = quota.link(number);
    std::error_code failure;
    std::filesystem::create_symlink(name, link, failure);
    if (!failure) {
      taken_.push_back(link);
      return true;
    }
    if (failure != std::errc::file_exists) {
      throw std::filesystem::filesystem_error("cannot make a link", link, failure);
    }
    if (std::filesystem::read_symlink(link, failure) == name) {
      return false;
    }
  }
  return false;
}

std::string name_of_launch(const RecordedLaunch& launch) {
  const auto& [grid, block, shared_bytes] = launch.launch;
  std::string text =
      fmt::format("{} {} {} {} {}", launch.code, launch.kernel, grid, block, shared_bytes);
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
  std::ranges::sort(contents);
  return digest(text + join(contents, " "));
}

}  // namespace kerndiff::capture
