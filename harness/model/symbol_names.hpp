#pragma once

// The C++ names behind the symbols of kernels and variables.

#include <string>

namespace kerndiff {

/// "scale<float>" for the symbol of `void scale<float>(float*)`.
std::string source_name(const std::string& symbol);

/// The same with its ABI tags, by which Numba says how a kernel was compiled.
std::string tagged_name(const std::string& symbol);

/// The same as the source can spell it: without the namespaces that the compiler makes up for what
/// is static or in an unnamed one.
std::string spoken_name(const std::string& symbol);

/// The demangled symbol, parameters and all, without those namespaces.
std::string spoken_signature(const std::string& symbol);

}  // namespace kerndiff
