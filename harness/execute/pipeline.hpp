#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/execute/device_job.hpp"
#include "harness/execute/launcher.hpp"
#include "harness/execute/saved_buffers.hpp"
#include "harness/execute/toolkit_reference.hpp"

namespace kerndiff {

/// Whether the toolkit's ptxas gets the case's PTX, because no driver's compiler will.
bool is_assembled(const Case& test_case, Route route, bool on_emulator);

/// Adds what the compilers said about the code, after what a driver said in refusing it.
void add_diagnostics(Verdict& verdict, const Compilation& code);

/// Takes one case through the stages in one setting: compile, assemble, load, launch and judge.
class Pipeline {
 public:
  /// Compiles the case. All the arguments must outlive it.
  Pipeline(const Case& test_case, const Setting& setting, Compilers& compilers,
           ReferenceCache& references);

  /// If `saved` is given, it gets the buffers of the launch that is judged.
  Verdict judge(DevicePool& devices, SavedBuffers* saved = nullptr);

  /// Asks the caches for all that `judge` may need on any driver.
  void prefetch();

  const Compilation& compilation() const { return compilation_; }
  /// The other release whose unoptimised build was the reference, or empty.
  const std::string& fallback_release() const { return fallback_release_; }

 private:
  Verdict judge_on(DevicePool& devices);
  /// For a case of several steps that does not pass.
  void name_step(Verdict& verdict, DevicePool& devices);
  void prefetch_whole();
  /// Nothing unless the toolkit's ptxas refuses the PTX, crashes or hangs.
  std::optional<Verdict> judge_assembly(DevicePool& devices);
  Verdict load_and_launch(DevicePool& devices);
  Verdict launch(DevicePool& devices);
  Verdict launch_against(DevicePool& devices, const Symbols& symbols, const TestVector& vector);
  /// One trial. It runs in a new context of `held` if that is given, and otherwise on any device.
  Verdict try_once(const Trial& trial, const TrialContext& context, const DeviceJob& job,
                   DevicePool& devices, Device* held);
  bool needs_fallback(const TestVector& on_host) const;
  /// The unoptimised build as a reference. Null if it fails, or is what the case itself asks for.
  const Compilation* code_for_fallback();
  /// Null if that build fails, or could tell nothing.
  const Compilation* code_of(Build build);

  const Case& manifest_case_;
  /// With the setting's options.
  Case case_;
  const Setting& setting_;
  Compilers& compilers_;
  ReferenceCache& references_;
  ToolkitReference toolkit_reference_;
  /// Whether the case's reference toolkit would make the very code that is under test.
  bool is_own_reference_;
  Compilation compilation_;
  std::map<Build, Compilation> other_builds_;
  SavedBuffers* saved_ = nullptr;
  std::string fallback_release_;
};

}  // namespace kerndiff
