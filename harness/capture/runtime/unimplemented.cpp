// Every function of the CUDA headers has a weak definition here, which a real one replaces. So a
// program links whatever it mentions, and stops only at a call that cannot work.

#include "harness/capture/runtime/stop.hpp"

#define UNIMPLEMENTED(name)                     \
  extern "C" [[gnu::weak]] void name() {        \
    kerndiff::runtime::stop_unsupported(#name); \
  }

#include "functions.inc"
