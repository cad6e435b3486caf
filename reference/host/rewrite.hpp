#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// A thread-local variable's address tells it from a global one, which `__isShared` needs. Only a
/// static one is guarded by AddressSanitizer.
enum class SharedStorage { thread_local_variable, static_variable };

/// Does to preprocessed CUDA what no macro can: turns `__shared__` declarations into C++, and adds
/// the function `kerndiff_kernel`, which describes the kernel whose PTX symbol is `entry`. With
/// an empty `entry` it adds nothing.
std::string rewrite_for_host(std::string_view preprocessed, const std::string& entry,
                             SharedStorage storage = SharedStorage::thread_local_variable);

}  // namespace kerndiff
