#pragma once

#include <string>
#include <string_view>

#include "reference/host/exports.hpp"

namespace kerndiff {

/// A thread-local variable's address tells it from a global one, which `__isShared` needs. Only a
/// static one is guarded by AddressSanitizer. Where blocks run at once, each on a thread, the
/// references to dynamic shared memory are thread-local too.
enum class SharedStorage { thread_local_variable, static_variable, for_each_block };

/// Does to preprocessed CUDA what no macro can: turns `__shared__` declarations into C++, and adds
/// a function that describes each export.
std::string rewrite_for_host(std::string_view preprocessed, const Exports& exports,
                             SharedStorage storage = SharedStorage::thread_local_variable);

}  // namespace kerndiff
