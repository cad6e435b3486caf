#pragma once

// The C++ names behind the symbols of kernels and variables.

#include <span>
#include <string>
#include <string_view>

namespace kerndiff {

/// "scale<float>" for the symbol of `void scale<float>(float*)`.
std::string source_name(const std::string& symbol);

/// The same with its ABI tags, by which Numba says how a kernel was compiled.
std::string tagged_name(const std::string& symbol);

/// The same as the source can spell it: without the namespaces that the compiler makes up for what
/// is static or in an unnamed one, and those that hold a library's version.
std::string spoken_name(const std::string& symbol);

/// The same with a function's parameters: "scale<float>(float*)".
std::string spoken_signature(const std::string& symbol);

/// Whether a manifest names a kernel so. The source itself must then instantiate it.
bool is_signature(std::string_view name);

/// What a manifest can call a kernel or variable that the source defines, in any folder and on any
/// release: its name if that is enough, or else its signature. `all_symbols` are the module's.
std::string lasting_name(const std::string& symbol, std::span<const std::string> all_symbols);

}  // namespace kerndiff
