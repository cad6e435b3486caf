#pragma once

// What the auditor, which is in every process, hands to the watcher, which it loads on first use.

#include <array>
#include <cstdint>

namespace kerndiff::capture {

/// Each library's calls stand together, and end with the one that destroys a handle.
enum class Watched {
  nvrtc_create,
  nvrtc_add_name,
  nvrtc_compile,
  nvrtc_destroy,
  /// NVRTC's own calls to `fopen`. It has no function that lists the headers that it read.
  nvrtc_open,
  nvvm_add,
  nvvm_add_lazily,
  nvvm_compile,
  nvvm_destroy,
  link_create,
  link_add_data,
  link_add_file,
  link_complete,
  link_destroy,
};

using Word = std::uintptr_t;

/// Each watched function has at most six parameters, all integers or pointers, so one signature
/// carries them all in registers.
using AnyFunction = Word(Word, Word, Word, Word, Word, Word);

struct WatchedCall {
  Watched kind = {};
  /// In the very library that the program meant, of which a process may hold several releases.
  AnyFunction* function = nullptr;
  std::array<Word, 6> words = {};

  Word forward() const {
    return function(words[0], words[1], words[2], words[3], words[4], words[5]);
  }
};

}  // namespace kerndiff::capture

/// Makes the call, and returns its result.
extern "C" kerndiff::capture::Word kerndiff_watch(
    const kerndiff::capture::WatchedCall* call) noexcept;
