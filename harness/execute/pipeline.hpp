#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/execute/assembly.hpp"
#include "harness/execute/built_code.hpp"
#include "harness/execute/device_job.hpp"
#include "harness/execute/launch_cache.hpp"
#include "harness/execute/launcher.hpp"
#include "harness/execute/saved_buffers.hpp"
#include "harness/execute/toolkit_reference.hpp"

namespace kerndiff {

/// Adds what the compilers said about the code, after what a driver said in refusing it.
void add_diagnostics(Verdict& verdict, const Compilation& code);

/// Takes one case through the stages in one setting: compile, assemble, load, launch and judge.
class Pipeline {
 public:
  /// Compiles the case. All the arguments must outlive it.
  Pipeline(const Case& test_case, const Setting& setting, Compilers& compilers,
           ReferenceCache& references);

  /// If `saved` is given, it gets the buffers of the launch that is judged. With `launches`,
  /// that launch is shared with the toolkits that make the same code.
  Verdict judge(DevicePool& devices, SavedBuffers* saved = nullptr,
                LaunchCache* launches = nullptr);

  /// Only the first part of that. Nothing if the case compiles and assembles.
  std::optional<Verdict> judge_build(DevicePool& devices);

  /// Assembles the case, and gives the result its digests and the measurements of its code.
  void measure_code(Result& result);
  /// After `judge`, adds those of the launch, and its coverage.
  void measure_launch(Result& result) const;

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
  /// The first call also adds ptxas's log and warnings to the compilation.
  BuiltCode built();
  /// For PTX that the toolkit's ptxas refuses, or on which it crashes or hangs.
  Verdict judge_refused_assembly(DevicePool& devices);
  /// Puts the root cause first. What only the emulator refuses is no failure of a driver's.
  Failure read_failure(const Failure& failure) const;
  Execution load_on(DevicePool& devices, const std::string& image) const;
  Verdict load_and_launch(DevicePool& devices);
  Verdict launch(DevicePool& devices);
  Verdict launch_against(DevicePool& devices, const Symbols& symbols, const TestVector& vector);
  /// One trial. It runs in a new context of `held` if that is given, and otherwise on any device.
  Verdict try_once(const Trial& trial, const TrialContext& context, const Symbols& symbols,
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
  Assembler assembler_;
  std::optional<Compilation> assembly_;
  std::map<Build, Compilation> other_builds_;
  /// What the emulator is to answer in the place of a GPU.
  std::optional<Failure> refused_launch_;
  /// Whether a result is being made, and not only a verdict.
  bool is_measured_ = false;
  Measurements of_launch_;
  std::optional<Coverage> coverage_;
  SavedBuffers* saved_ = nullptr;
  LaunchCache* launches_ = nullptr;
  std::string fallback_release_;
};

}  // namespace kerndiff
