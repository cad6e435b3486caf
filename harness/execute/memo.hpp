#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace kerndiff {

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Makes each value once, however many threads ask for it, and keeps the `capacity` most recently
/// used. A value that it has dropped lives on for those who still hold it.
template <class Value>
class Memo {
 public:
  explicit Memo(std::size_t capacity = unlimited) : capacity_(capacity) {}

  /// If `make` throws, the next caller tries again.
  std::shared_ptr<const Value> get(const std::string& key, const std::function<Value()>& make) {
    const std::shared_ptr<Slot> slot = slot_for(key);
    const std::lock_guard lock(slot->mutex);
    if (!slot->value) {
      slot->value = make();
    }
    return {slot, &*slot->value};
  }

  /// Drops the values whose keys start so.
  void forget(const std::string& prefix) {
    const std::lock_guard lock(mutex_);
    std::erase_if(slots_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Value> value;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<Slot> slot_for(const std::string& key) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Slot> slot = slots_.try_emplace(key, std::make_shared<Slot>()).first->second;
    slot->last_use = ++uses_;
    if (slots_.size() > capacity_) {
      const auto last_use = [](const auto& entry) { return entry.second->last_use; };
      slots_.erase(std::ranges::min_element(slots_, {}, last_use));
    }
    return slot;
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::uint64_t uses_ = 0;
};

}  // namespace kerndiff
