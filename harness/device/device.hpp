#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "harness/device/start.hpp"
#include "harness/support/process.hpp"

namespace kerndiff {

/// The LD_LIBRARY_PATH under which a driver, which opens its compilers by their bare names, gets
/// those in its own folder.
std::string library_path_for(const std::string& library);

/// Runs kernels through one driver library, in a worker process. The worker starts on first use,
/// and is replaced after a fault because CUDA's errors are sticky. One thread may use it at a time.
/// On a GPU in exclusive-process mode, all the Devices of this process take turns, and each ends
/// the worker of the one before.
///
/// A crash or hang of the driver comes back as a Failure. The machine's trouble throws: a GPU that
/// is out of memory, broken or taken, or a worker that someone killed.
class Device {
 public:
  /// `emulated_release` makes the emulator stand for that CUDA release's driver. `gpu` is the
  /// ordinal, and the emulator has none.
  explicit Device(std::string library, std::string emulated_release = {},
                  std::optional<int> gpu = {});

  /// Starts a new worker. Throws CannotStart.
  DeviceDescription start(const WorkerSetUp& set_up = {});

  /// Starts a worker unless there is one.
  void prepare();

  /// Ends the worker, so that the next use starts another.
  void stop();

  /// While the lock lives, no other Device takes an exclusive GPU. Each call below holds one.
  std::unique_lock<std::recursive_mutex> take_turn() const;

  int ordinal() const { return ordinal_; }

  /// Only loads the code, which makes the driver compile it.
  Execution load(const std::string& image, const Limits& limits);

  /// Loading and each step get the whole of `limits`.
  Execution run(const ModuleLoad& code, const Script& script, const Limits& limits);

  /// Asks for `code` only if the worker does not hold it yet, and calls `meanwhile` while the
  /// device is at work. The results are in the launch's memory.
  Execution run_chunk(ChunkLaunch launch, const std::function<ModuleLoad()>& code,
                      const Limits& limits, const std::function<void()>& meanwhile);

 private:
  struct Gpu;
  using Worker = std::unique_ptr<Child>;

  Greeting start_worker();
  Execution call(const std::string& request, Stage stage, const Limits& limits);
  Execution conclude(Outcome outcome, Stage stage);

  std::string library_;
  std::string emulated_release_;
  int ordinal_;
  std::shared_ptr<Gpu> gpu_;
  /// Shared, so that the next Device on an exclusive GPU can end the worker.
  std::shared_ptr<Worker> worker_ = std::make_shared<Worker>();
  WorkerSetUp set_up_;
  /// The identities of the code that the worker keeps for chunks.
  std::set<std::string> kept_;
  std::string kept_family_;
};

}  // namespace kerndiff
