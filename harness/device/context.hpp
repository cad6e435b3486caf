#pragma once

#include <cuda.h>

#include <functional>
#include <map>
#include <string>

#include "harness/device/start.hpp"
#include "harness/device/textures.hpp"
#include "harness/emulator/extension.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/shared_memory.hpp"

// cuda.h renames some calls to their current version by macro. A Context spells those out, so that
// the symbol looked up is the one whose type is used.
#define KERNDIFF_DRIVER(function) KERNDIFF_IMPORT(library_, function)

namespace kerndiff {

/// One device of one driver library, inside the worker process. A GPU and the emulator take the
/// same path through it. What the code causes is a Failure, and the machine's trouble throws.
class Context {
 public:
  /// Throws CannotStart if the library is missing, is a stub, or has no device to be used.
  Context(const std::string& library, int ordinal, const WorkerSetUp& set_up);

  DeviceDescription describe() const;

  /// Replaces the module that was loaded before.
  Execution load(const ModuleLoad& request);

  /// Runs a script on the loaded module. After a failure the context is of no more use.
  Execution run(Script script, const std::function<void()>& between_steps) const;

  /// Loads the request's code, and keeps it under its identity.
  Execution keep(const ChunkLaunch& request);

  /// Runs code that was kept. The device's buffers are kept too, for the next launch.
  Execution launch(const ChunkLaunch& request);

 private:
  struct KeptCode {
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
  };
  struct KeptBuffer {
    CUdeviceptr address = 0;
    std::size_t size = 0;
  };

  /// Throws if a call that no case can make fail has failed.
  void require(CUresult status, std::string_view what) const;
  DriverProblem trouble(DriverProblem::Kind kind, CUresult status, std::string_view what) const;
  std::string name_of(CUresult status) const;
  bool is_emulator() const;
  KerndiffEmulatorReport report() const;
  Failure failure(CUresult status, Stage stage, std::string_view log = {}) const;

  /// Nothing on the emulator, or if the driver is too old to know it.
  std::optional<int> gpu_attribute(CUdevice_attribute which) const;
  CUresult enter_primary_context() const;
  void set_limits() const;
  std::optional<Failure> renew();

  std::optional<Failure> find_kernel(const std::string& symbol, CUfunction& kernel) const;
  /// Finds the script's variables and allocates its other buffers.
  std::optional<Failure> place(const Script& script, AddressTable& table) const;
  void upload(const Script& script, const AddressTable& table) const;
  /// Reads the buffers back and frees them. Returns the damage to their guards, if there is any.
  std::optional<Failure> download(Script& script, const AddressTable& table) const;
  void add_coverage(Execution& execution) const;
  CUresult encode_tensor_map(const ScriptBuffer& buffer, CUdeviceptr address,
                             CUtensorMap& encoded) const;
  std::optional<Failure> put_descriptors(const Script& script, const AddressTable& table,
                                         const ScriptTextures& textures,
                                         PackedArgument& argument) const;
  CUresult start(CUfunction kernel, const Launch& shape, void** parameters) const;
  /// Null on the emulator, and if the driver has no events.
  CUevent record_event() const;
  /// Destroys the two events. Zero if either is null.
  double microseconds_between(CUevent start, CUevent end) const;
  Execution execute(CUfunction kernel, const Launch& shape, void** parameters) const;

  SharedLibrary library_;
  DeviceLimits limits_;
  CUdevice device_ = 0;
  /// Null while the primary context is in use.
  CUcontext own_context_ = nullptr;
  CUmodule module_ = nullptr;
  std::map<std::string, KeptCode> kept_code_;
  std::vector<KeptBuffer> kept_buffers_;
  std::map<std::string, SharedMemory> memories_;
};

}  // namespace kerndiff
