#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace kerndiff {

/// Memory as a kernel gets it: aligned to 256 bytes, with nothing valid on either side. Guard pages
/// stop an access that is well outside. The slack up to those pages shows a write afterwards.
/// The mapping lasts as long as the process.
class GuardedMemory {
 public:
  /// `label` names it in messages. `other_slack` complements the slack's pattern.
  GuardedMemory(std::string label, std::string_view contents, bool other_slack);

  /// For a variable, which lies where the host build has it, without guards.
  GuardedMemory(std::string label, std::span<char> variable)
      : label_(std::move(label)), mapping_(variable), accessible_(variable), bytes_(variable) {}

  std::span<char> bytes() const { return bytes_; }

  /// Makes it this many zeros, at most as many as it first had. The rest becomes slack.
  void reset(std::size_t size);

  /// Such as "byte 16 of 'out', which has 16 bytes", for an address in or near this memory.
  std::optional<std::string> describe(const void* address) const;

  /// The byte of slack nearest to this memory that was overwritten, or null.
  const char* find_stray_write() const;

 private:
  void fill_slack(std::span<char> slack) const;
  char slack_byte(const char* address) const;

  std::string label_;
  std::span<char> mapping_;
  std::span<char> accessible_;
  std::span<char> bytes_;
  std::uint64_t seed_ = 0;
  bool other_slack_ = false;
};

}  // namespace kerndiff
