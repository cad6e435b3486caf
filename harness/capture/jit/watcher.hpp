#pragma once

// The watcher's parts, one for each library. A function that takes a call makes it, and returns its
// result. What they do besides goes through `attempt`.

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "harness/capture/jit/watched_call.hpp"
#include "harness/support/shared_library.hpp"

namespace kerndiff::capture {

Word watch_nvrtc(const WatchedCall& call);
Word watch_open(const WatchedCall& call);
Word watch_nvvm(const WatchedCall& call);
Word watch_nvjitlink(const WatchedCall& call);

/// If `work` throws, says in one line that the call was not recorded. The program goes on, since
/// its own call has worked.
void attempt(const char* library, const std::function<void()>& work) noexcept;

/// The library that the call goes to.
SharedLibrary library_of(const WatchedCall& call);

template <class Value>
Value argument(const WatchedCall& call, std::size_t index) {
  if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<Value>(call.words[index]);
  } else {
    return static_cast<Value>(call.words[index]);
  }
}

/// All three libraries return an `int`, which is 0 for success.
inline bool succeeded(Word result) {
  return static_cast<int>(result) == 0;
}

inline std::string text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

/// The count at argument 1 and the array at argument 2, where all three libraries have options.
std::vector<std::string> options_of(const WatchedCall& call);

/// What is known of a library's live handles. A handle is used by one thread at a time.
template <class State>
class Handles {
 public:
  /// It is never destroyed, since programs compile in static destructors too.
  static Handles& all() {
    static auto* const handles = new Handles;
    return *handles;
  }

  State& operator[](const void* handle) {
    const std::lock_guard lock(mutex_);
    return states_[handle];
  }

  /// For the calls that destroy the handle to which their argument points.
  Word destroy(const WatchedCall& call) {
    if (const auto* const handle = argument<void**>(call, 0)) {
      const std::lock_guard lock(mutex_);
      states_.erase(*handle);
    }
    return call.forward();
  }

 private:
  std::mutex mutex_;
  std::map<const void*, State> states_;
};

}  // namespace kerndiff::capture
