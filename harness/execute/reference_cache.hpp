#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/execute/executor_options.hpp"
#include "harness/execute/memo.hpp"
#include "harness/jit/signature.hpp"
#include "reference/reference.hpp"

namespace kerndiff {

/// What goes into a case's buffers, and what should come out.
struct TestVector {
  std::vector<Buffer> inputs;
  Expectation expectation;
  /// The verdict in every setting, if a reference toolkit gave no expectation.
  std::optional<Verdict> obstacle;
};

/// The reference that the manifest calls for, if the host can build what it must.
Reference reference_of(const Case& test_case);

/// Puts the manifest's `prints` in the place of what the reference printed.
void apply_stated_prints(const Case& test_case, Expectation& expectation);

/// Works out a case's test vector once for all its toolkits and drivers. Several threads may use it
/// at once. The cases that it is given have their setting's options already.
class ReferenceCache {
 public:
  using Shared = std::shared_ptr<const TestVector>;

  /// `options` must outlive it.
  explicit ReferenceCache(const ExecutorOptions& options);

  /// From the results that the case states, or else from its host build.
  Shared on_cpu(const Case& test_case, const Setting& setting, const Symbols& symbols);

  /// One that is made in another way, by the first to ask for this key.
  Shared get(const std::string& key, const std::function<TestVector()>& make) {
    return vectors_.get(key, make);
  }

  /// `inputs` come from make_inputs.
  Expectation stated(const Case& test_case, const Setting& setting,
                     std::span<const Buffer> inputs) const;
  Expectation on_host(const Case& test_case, const Setting& setting, const Symbols& symbols,
                      std::span<const Buffer> inputs);

  HostSettings host_settings(const Case& test_case, const Setting& setting,
                             const Symbols& symbols) const;

  /// Drops the values whose keys start so.
  void forget(const std::string& prefix);

 private:
  Expectation expect_error(const Case& test_case, const Setting& setting, const Symbols& symbols,
                           std::span<const Buffer> inputs);
  Expectation expect_result(const Case& test_case, const Setting& setting, const Symbols& symbols,
                            std::span<const Buffer> inputs);

  const ExecutorOptions& options_;
  Memo<TestVector> vectors_;
  /// For triage, which examines the host run behind a verdict.
  Memo<Expectation> host_runs_;
};

}  // namespace kerndiff
