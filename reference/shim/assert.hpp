#pragma once

// It is included after the case's own macros, since NDEBUG may be among them.

#include "runtime.hpp"

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                                                                      \
  ((__VA_ARGS__) ? static_cast<void>(0)                                                  \
                 : ::kerndiff::runtime::fail_assertion(#__VA_ARGS__, __FILE__, __LINE__, \
                                                       __PRETTY_FUNCTION__))
#endif
