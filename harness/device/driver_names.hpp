#pragma once

// What the items of `--driver` mean.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// Before a version, a folder or a path: only that driver's JIT compiler, even beside a GPU.
inline constexpr std::string_view jit_prefix = "jit:";

/// The name without that prefix.
std::string_view without_jit_prefix(std::string_view name);

/// "12.4" for "emulator:12.4", "" for the emulator's other names, and nothing for any other driver.
std::optional<std::string> emulated_release(std::string_view name);

/// 90 for "emulator:sm_90". Throws if there is no such card.
std::optional<int> emulated_card(std::string_view name);

/// The items of a comma-separated SET as results name them, each once. A version is spelt in full,
/// and a range becomes its versions. Throws if one of those is unknown.
std::vector<std::string> driver_names_in(std::string_view set);

/// The full version that such a name stands for, if it is one.
std::optional<std::string> version_named(std::string_view name);

/// What the loader is given for such a name. Throws if there is no such library.
std::string library_of(std::string_view name);

}  // namespace kerndiff
