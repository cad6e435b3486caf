#pragma once

#include "../cooperative_groups.h"
#include "../copies.hpp"

namespace cooperative_groups {

inline void memcpy_async(const thread_group& group, void* to, const void* from, size_t bytes) {
  kerndiff::shim::copy_share(group, to, from, bytes);
}

/// This form counts elements, and copies as many as both sides have.
template <class Element>
void memcpy_async(const thread_group& group, Element* to, size_t room, const Element* from,
                  size_t count) {
  memcpy_async(group, to, from, min(room, count) * sizeof(Element));
}

inline void wait(const thread_group& group) {
  group.sync();
}

template <unsigned Stages>
void wait_prior(const thread_group& group) {
  group.sync();
}

}  // namespace cooperative_groups
