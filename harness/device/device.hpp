#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "harness/device/execution.hpp"
#include "harness/support/process.hpp"

namespace kerndiff {

/// Runs kernels through one driver library, in a worker process. The worker starts on first use,
/// and is replaced after a fault because CUDA's errors are sticky. One thread may use it at a time.
///
/// A crash or hang of the driver comes back as a Failure. Only a device that cannot be set up at
/// all, for want of memory say, throws.
class Device {
 public:
  /// `emulated_release` makes the emulator stand for that CUDA release's driver.
  explicit Device(std::string library, std::string emulated_release = {}, int ordinal = 0)
      : library_(std::move(library)),
        emulated_release_(std::move(emulated_release)),
        ordinal_(ordinal) {}

  /// Starts a new worker.
  DeviceDescription start();

  /// Ends the worker, so that the next use starts another.
  void stop() { worker_.reset(); }

  /// Only loads the code, which makes the driver compile it.
  Execution load(const std::string& image, const Limits& limits);

  /// Loading and launching each get the whole of `limits`.
  Execution run(const ModuleLoad& code, const KernelLaunch& launch, const Limits& limits);

  /// Asks for `code` only if the worker does not hold it yet, and calls `meanwhile` while the
  /// device is at work. The results are in the launch's memory.
  Execution run_chunk(ChunkLaunch launch, const std::function<ModuleLoad()>& code,
                      const Limits& limits, const std::function<void()>& meanwhile);

 private:
  Execution call(const std::string& request, Stage stage, const Limits& limits);
  Execution conclude(Outcome outcome, Stage stage);

  std::string library_;
  std::string emulated_release_;
  int ordinal_;
  std::unique_ptr<Child> worker_;
  /// The identities of the code that the worker keeps for chunks.
  std::set<std::string> kept_;
  std::string kept_family_;
};

}  // namespace kerndiff
