#pragma once

#include <span>
#include <string>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"
#include "harness/model/script.hpp"
#include "harness/support/ending.hpp"

namespace kerndiff {

/// What the host build needs beyond the case.
struct HostSettings {
  /// As the PTX has them, mangled or not.
  Symbols symbols;
  /// Such as "sm_80". It sets __CUDA_ARCH__.
  std::string arch;
  /// For running the kernel.
  Limits limits;
  /// If empty, the usual one.
  Path compiler;
  /// Where builds are kept. If empty, in the user's cache.
  Path cache;
};

/// Throws, naming manifest, key, column and cause, if a `reference` expression is not valid.
/// It evaluates nothing.
void check_references(const Case& test_case);

/// Whether the host build decides this case, which is so if no buffer states its result.
/// Otherwise HostSettings are ignored.
bool needs_host_build(const Case& test_case);

/// Without the results that it states, and without its reference toolkit.
Case with_host_as_reference(Case test_case);

/// What the kernel should do with `inputs`, which come from make_inputs. Several threads may call
/// it at once. Throws only for a broken set-up, such as a missing host compiler.
Expectation make_expectation(const Case& test_case, std::span<const Buffer> inputs,
                             const HostSettings& settings);

}  // namespace kerndiff
