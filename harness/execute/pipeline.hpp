#pragma once

#include <map>
#include <optional>
#include <utility>

#include "harness/device/device_pool.hpp"
#include "harness/execute/reference_cache.hpp"
#include "harness/execute/saved_buffers.hpp"
#include "harness/execute/toolkit_reference.hpp"

namespace kerndiff {

/// The case's launch with these contents, and with guards where the device needs them.
KernelLaunch launch_of(const Case& test_case, std::span<const Buffer> inputs, const Driver& driver);

/// Adds what the compilers said about the code, after what a driver said in refusing it.
void add_diagnostics(Verdict& verdict, const Compilation& code);

/// Takes one job through the stages: compiles it once, and then runs and judges it on each driver.
class Pipeline {
 public:
  Pipeline(const Matrix& matrix, const Job& job, const Supplier& supplier,
           ReferenceCache& references);

  const Compilation& compilation() const { return compilation_; }

  Verdict run_on(DevicePool& devices);

  /// Those of the launch that run_on last judged, if the matrix saves them.
  SavedBuffers take_buffers() { return std::exchange(buffers_, {}); }

  /// The other release whose unoptimised build was that launch's reference, or empty.
  const std::string& fallback_release() const { return fallback_release_; }

  /// Asks the supplier for all that run_on may need to reach a status, and uses no device.
  void rehearse();

 private:
  /// Whether the case needs a device at all.
  bool reaches_device() const;
  bool reaches_launch() const;
  /// Whether the case brings PTX for which the driver is the only compiler that there is.
  bool has_unchecked_ptx() const;
  Verdict judge_on(DevicePool& devices);
  Verdict load_and_launch(DevicePool& devices);
  Verdict launch(DevicePool& devices);
  Verdict launch_against(DevicePool& devices, const std::string& symbol, const Prepared& prepared);
  /// Whether the PTX is the toolkit's to assemble, where no driver's compiler sees it.
  bool is_worth_assembling() const;
  /// Nothing unless the toolkit's ptxas refuses the PTX, crashes or hangs.
  std::optional<Verdict> judge_assembly(DevicePool& devices);
  bool needs_fallback(const Prepared& on_host) const;
  /// The unoptimised build as a reference. Null if it fails, or is what the case itself asks for.
  const Compilation* code_for_fallback();
  ToolkitReference toolkit_reference() const {
    return {case_, job_, supplier_, references_, limits_};
  }
  /// Null if that build is not to be had.
  const Compilation* code_of(Build build);

  const Case& case_;
  const Job& job_;
  Version toolkit_;
  const Supplier& supplier_;
  ReferenceCache& references_;
  Limits limits_;
  /// Whether the case's reference toolkit would make the very code that is under test.
  bool is_own_reference_;
  bool saves_buffers_;
  SavedBuffers buffers_;
  Compilation compilation_;
  std::map<Build, std::optional<Compilation>> other_builds_;
  std::optional<Compilation> assembly_;
  std::string fallback_release_;
};

}  // namespace kerndiff
