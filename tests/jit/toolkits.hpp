#pragma once

#include "harness/case/manifest.hpp"
#include "harness/case/suite.hpp"
#include "harness/jit/compiler.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {

inline constexpr Limits generous{120, 4096 * mebibyte};

inline Toolkit installed(std::string_view version) {
  return ToolkitCache().find(Version::parse(version).value()).value();
}

inline Case built_in(const std::string& name) {
  return read_case(built_in_suite() / (name + ".json"));
}

inline Compilation compile(std::string_view version, const Case& test_case,
                           const Target& target = {"sm_80"}, const Limits& limits = generous) {
  return Compiler(installed(version)).compile(test_case, target, limits);
}

}  // namespace kerndiff
