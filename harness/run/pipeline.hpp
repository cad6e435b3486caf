#pragma once

#include <optional>

#include "harness/device/device.hpp"
#include "harness/run/plan.hpp"
#include "harness/run/reference_cache.hpp"

namespace kerndiff {

/// Takes one job through the stages: compiles it once, and then runs and judges it on each driver.
class Pipeline {
 public:
  Pipeline(const Matrix& matrix, const Job& job, const Compiler& compiler,
           ReferenceCache& references);

  const Compilation& compilation() const { return compilation_; }

  Verdict run_on(const Driver& driver, Device& device);

 private:
  Compilation compile(const Target& target) const;
  Verdict launch(const Driver& driver, Device& device);
  const Compilation& uncontracted();

  const Case& case_;
  const Target& target_;
  const Compiler& compiler_;
  ReferenceCache& references_;
  Limits compile_limits_;
  Limits run_limits_;
  Compilation compilation_;
  std::optional<Compilation> uncontracted_;
};

}  // namespace kerndiff
