#pragma once

// The calls into NVIDIA's libraries. Each fills in the reply, and returns the library's log.

#include <cstddef>
#include <string>
#include <vector>

#include "harness/jit/protocol.hpp"
#include "harness/support/shared_library.hpp"

namespace kerndiff {

std::string call_nvrtc(const SharedLibrary& library, const JitRequest& request,
                       const Options& options, JitReply& reply);
std::string call_nvvm(const SharedLibrary& library, const JitRequest& request,
                      const Options& options, JitReply& reply);
std::string call_nvjitlink(const SharedLibrary& library, const JitRequest& request,
                           const Options& options, JitReply& reply);
std::string call_driver_jit(const SharedLibrary& library, const JitRequest& request,
                            const Options& options, JitReply& reply);

std::vector<int> nvrtc_archs(const SharedLibrary& library);

inline std::vector<const char*> c_strings(const Options& options) {
  std::vector<const char*> words;
  for (const std::string& option : options) {
    words.push_back(option.c_str());
  }
  return words;
}

/// nvJitLink's name for a call such as "Create". Before 12.3 there are only names with a version.
inline std::string nvjitlink_symbol(const SharedLibrary& library, std::string_view call) {
  return library.find<void()>("nvJitLinkCreate") != nullptr
             ? fmt::format("nvJitLink{}", call)
             : fmt::format("__nvJitLink{}_12_0", call);
}

/// All the libraries hand bytes over in two calls: one for the size, and one to fill a buffer.
inline std::string fetch(const SharedLibrary& library, void* handle, const std::string& size_call,
                         const std::string& fill_call, bool is_text) {
  std::size_t size = 0;
  library.get<int(void*, std::size_t*)>(size_call.c_str())(handle, &size);
  // Not every size counts the null at the end.
  std::string bytes(size + 1, '\0');
  if (size > 0) {
    library.get<int(void*, char*)>(fill_call.c_str())(handle, bytes.data());
  }
  bytes.resize(size);
  if (is_text) {
    std::erase(bytes, '\0');
  }
  return bytes;
}

}  // namespace kerndiff
