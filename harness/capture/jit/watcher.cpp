#include "harness/capture/jit/watcher.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <exception>

#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

Word dispatch(const WatchedCall& call) {
  if (call.kind <= Watched::nvrtc_destroy) {
    return watch_nvrtc(call);
  }
  return call.kind <= Watched::nvvm_destroy ? watch_nvvm(call) : watch_nvjitlink(call);
}

}  // namespace

void attempt(const char* library, const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kerndiff: %s's input was not recorded: %s\n", library,
                 printable(error.what()).c_str());
  }
}

SharedLibrary library_of(const WatchedCall& call) {
  Dl_info found = {};
  dladdr(reinterpret_cast<void*>(call.function), &found);
  return SharedLibrary(text_or_empty(found.dli_fname));
}

std::vector<std::string> options_of(const WatchedCall& call) {
  const auto* const words = argument<const char* const*>(call, 2);
  std::vector<std::string> options;
  for (int index = 0; words != nullptr && index < argument<int>(call, 1); ++index) {
    options.push_back(text_or_empty(words[index]));
  }
  return options;
}

}  // namespace kerndiff::capture

kerndiff::capture::Word kerndiff_watch(const kerndiff::capture::WatchedCall* call) noexcept {
  using namespace kerndiff::capture;
  if (call->kind == Watched::nvrtc_open) {
    return watch_open(*call);
  }
  // The watcher's own calls come here too, as do those of a library to itself.
  thread_local bool is_inside = false;
  if (is_inside) {
    return call->forward();
  }
  is_inside = true;
  const Word result = dispatch(*call);
  is_inside = false;
  return result;
}
