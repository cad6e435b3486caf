#include "reference/worker/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "reference/worker/sanitizers.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t guard_bytes = 64 * mebibyte;

std::size_t round_up(std::size_t size, std::size_t step) {
  return (size + step - 1) / step * step;
}

}  // namespace

GuardedMemory::GuardedMemory(std::string label, std::string_view contents, bool other_slack)
    : label_(std::move(label)), seed_(short_digest(label_)), other_slack_(other_slack) {
  const std::size_t padded = round_up(contents.size(), alignment);
  const std::size_t paged = round_up(padded, sysconf(_SC_PAGESIZE));
  const std::size_t total = guard_bytes + paged + guard_bytes;
  void* start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  checked(start == MAP_FAILED ? -1 : 0, "map " + label_);
  mapping_ = {static_cast<char*>(start), total};
  accessible_ = mapping_.subspan(guard_bytes, paged);
  checked(mprotect(accessible_.data(), paged, PROT_READ | PROT_WRITE), "map " + label_);

  // Most overruns go past the end, so that is put as close to its guard as the alignment allows.
  bytes_ = accessible_.subspan(paged - padded, contents.size());
  std::ranges::copy(contents, bytes_.begin());
  fill_slack(accessible_.first(paged - padded));
  fill_slack(accessible_.last(padded - bytes_.size()));
  mark_initialised(bytes_.data(), bytes_.size());
}

void GuardedMemory::reset(std::size_t size) {
  const std::span<char> rest = accessible_.subspan(bytes_.data() - accessible_.data());
  mark_in_bounds(rest);
  bytes_ = rest.first(size);
  std::ranges::fill(bytes_, '\0');
  mark_initialised(bytes_.data(), size);
  fill_slack(rest.subspan(size));
}

void GuardedMemory::fill_slack(std::span<char> slack) const {
  for (char& byte : slack) {
    byte = slack_byte(&byte);
  }
  mark_out_of_bounds(slack);
}

std::optional<std::string> GuardedMemory::describe(const void* address) const {
  const auto position = reinterpret_cast<std::uintptr_t>(address);
  if (position - reinterpret_cast<std::uintptr_t>(mapping_.data()) >= mapping_.size()) {
    return std::nullopt;
  }
  return fmt::format("byte {} of {}, which has {}",
                     static_cast<const char*>(address) - bytes_.data(), label_,
                     counted(bytes_.size(), "byte"));
}

const char* GuardedMemory::find_stray_write() const {
  const char* limit = accessible_.data() + accessible_.size();
  for (const char* byte = bytes_.data() + bytes_.size(); byte != limit; ++byte) {
    if (*byte != slack_byte(byte)) {
      return byte;
    }
  }
  for (const char* byte = bytes_.data(); byte != accessible_.data(); --byte) {
    if (byte[-1] != slack_byte(byte - 1)) {
      return byte - 1;
    }
  }
  return nullptr;
}

/// It varies by place and by buffer, so that neither a constant nor a copy of other slack passes
/// for it, and avoids 0x00, 0xff and the poison.
char GuardedMemory::slack_byte(const char* address) const {
  const std::uint64_t mixed = (seed_ + (address - accessible_.data())) * 0x9e3779b97f4a7c15;
  const std::uint64_t byte = 0x81 + (mixed >> 32) % 0x50;
  return static_cast<char>(other_slack_ ? ~byte : byte);
}

}  // namespace kerndiff
