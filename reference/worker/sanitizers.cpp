#include "reference/worker/sanitizers.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdint>

namespace kerndiff {
namespace {

template <class Result, class... Parameters>
auto find(const char* name) {
  return reinterpret_cast<Result (*)(Parameters...)>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

void trust_own_calls() {
  if (const auto disable = find<void>("__msan_scoped_disable_interceptor_checks")) {
    disable();
  }
}

void mark_initialised(const void* start, std::size_t size) {
  static const auto unpoison = find<void, const void*, std::size_t>("__msan_unpoison");
  if (unpoison != nullptr) {
    unpoison(start, size);
  }
}

void mark_out_of_bounds(std::span<const char> slack) {
  if (const auto poison = find<void, const void*, std::size_t>("__asan_poison_memory_region")) {
    poison(slack.data(), slack.size());
  }
}

void mark_in_bounds(std::span<const char> bytes) {
  if (const auto lift = find<void, const void*, std::size_t>("__asan_unpoison_memory_region")) {
    lift(bytes.data(), bytes.size());
  }
}

void check_initialised(const GuardedMemory& memory, std::string_view ignored_bits) {
  const auto test = find<std::intptr_t, const void*, std::size_t>("__msan_test_shadow");
  const std::span<const char> bytes = memory.bytes();
  for (std::size_t index = 0; test != nullptr && index < ignored_bits.size(); ++index) {
    mark_initialised(&bytes[index], ignored_bits[index] != 0 ? 1 : 0);
  }
  const std::intptr_t offset = test == nullptr ? -1 : test(bytes.data(), bytes.size());
  if (offset >= 0) {
    fmt::print(stderr, "kerndiff: uninitialised: {}\n", *memory.describe(&bytes[offset]));
    find<void, const void*, std::size_t>("__msan_check_mem_is_initialized")(&bytes[offset], 1);
  }
}

}  // namespace kerndiff
