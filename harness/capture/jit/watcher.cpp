#include "harness/capture/jit/watched_call.hpp"

kerndiff::capture::Word kerndiff_watch(const kerndiff::capture::WatchedCall* call) {
  return call->forward();
}
