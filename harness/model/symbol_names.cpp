#include "harness/model/symbol_names.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <boost/core/demangle.hpp>

namespace kerndiff {
namespace {

std::string demangled(std::string symbol) {
  // For separate compilation, nvcc puts its unit's name and that name's length before what is
  // static.
  static const RE2 prefix(R"(^(__nv_static_(\d{1,4})_))");
  std::string start;
  if (std::size_t length = 0; RE2::PartialMatch(symbol, prefix, &start, &length)) {
    symbol.erase(0, start.size() + length + 1);
  }
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string without_made_up_namespaces(std::string name) {
  static const RE2 made_up(R"(\(anonymous namespace\)::|_INTERNAL_\w+::)", RE2::Latin1);
  // The libraries' inline namespaces hold their version and the archs of the build.
  static const RE2 versioned(
      R"(\b(cuda|std|cooperative_groups|cub|thrust)::(?:__v?\d+|(?:CUB|THRUST|_V)_\d\w*)::)",
      RE2::Latin1);
  RE2::GlobalReplace(&name, made_up, "");
  RE2::GlobalReplace(&name, versioned, R"(\1::)");
  return name;
}

/// Only a template's symbol has one.
std::string without_return_type(const std::string& name) {
  return name.starts_with("void ") ? name.substr(5) : name;
}

}  // namespace

std::string tagged_name(const std::string& symbol) {
  std::string name = demangled(symbol);
  int depth = 0;
  while (!name.empty() && (name.back() == ')' || depth > 0)) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    name.pop_back();
  }
  return without_return_type(name);
}

std::string source_name(const std::string& symbol) {
  static const RE2 tag(R"(\[abi:[^]]*\])", RE2::Latin1);
  std::string name = tagged_name(symbol);
  RE2::GlobalReplace(&name, tag, "");
  return name;
}

std::string spoken_name(const std::string& symbol) {
  return without_made_up_namespaces(source_name(symbol));
}

std::string spoken_signature(const std::string& symbol) {
  return without_return_type(without_made_up_namespaces(demangled(symbol)));
}

bool is_signature(std::string_view name) {
  // An expression may end in a bracket too.
  return name.ends_with(')') && !name.starts_with('(') && name.find("_cast<") == std::string::npos;
}

std::string lasting_name(const std::string& symbol, std::span<const std::string> all_symbols) {
  const auto is_unique = [&](std::string (*name_for)(const std::string&)) {
    const std::string own = name_for(symbol);
    return std::ranges::none_of(all_symbols, [&](const std::string& other) {
      return other != symbol && name_for(other) == own;
    });
  };
  if (spoken_name(symbol).find('<') == std::string::npos && is_unique(spoken_name)) {
    return spoken_name(symbol);
  }
  return is_unique(spoken_signature) ? spoken_signature(symbol) : symbol;
}

}  // namespace kerndiff
