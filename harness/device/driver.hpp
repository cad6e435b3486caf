#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/device/device.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

/// The arch for code that is not meant for one GPU.
inline constexpr std::string_view portable_arch = "sm_80";

/// A driver library that has been seen to work.
struct Driver {
  /// As results name it: "emulator", "emulator:12.4", "system", "590.48.01" or the path given.
  std::string name;
  /// For the loader. It is the emulator if the driver only compiles.
  std::string library;
  DeviceDescription device;

  /// The driver's devices that share the work. They are all of one model.
  std::vector<int> ordinals{0};

  /// Whether it is a real driver without a GPU: its JIT compiler gets the PTX, and then the
  /// emulator runs that PTX. The device is then the emulator, with the driver's versions and files.
  bool only_compiles() const { return device.is_emulator && device.has_jit_calls; }
  bool is_plain_emulator() const { return device.is_emulator && !device.has_jit_calls; }

  /// Workers go round the ordinals.
  Device make_device(std::size_t worker = 0) const;

  /// The arch of a case that names none: the GPU's own, and sm_80 on the emulator.
  std::string default_arch() const;

  /// The same for a toolkit that has these archs. If the GPU is newer than the toolkit, it is the
  /// latest generation whose code for this route the GPU runs.
  std::string default_arch(std::span<const int> toolkit_archs, Route route) const;
};

/// Why a device cannot run a toolkit's code for this arch and route, if it cannot. A driver answers
/// such code as it answers bad code, so this is decided beforehand.
std::optional<Failure> refusal_of(const std::string& arch, Route route, const Version& toolkit,
                                  const DeviceDescription& device);

/// Opens a driver once, by any name that results give it. Throws a plain explanation if it is
/// missing, is a stub or has no device. A version or a folder needs none.
Driver open_driver(std::string_view name);

struct DriverSelection {
  std::vector<Driver> drivers;
  /// Why the GPU was passed over, if the default fell to the emulator.
  std::optional<DriverProblem> gpu_problem;

  /// The same in words, or "".
  std::string fallback_reason() const { return gpu_problem ? gpu_problem->as_error().what() : ""; }
};

/// The drivers of a comma-separated SET. An empty one means the GPU where there is one, else the
/// emulator; a GPU that is there and cannot be used throws. `devices` is a SET of ordinals, or
/// "all", or empty for the first. A driver stands in the list once for each model among them.
DriverSelection select_drivers(std::string_view set, std::string_view devices = {});

}  // namespace kerndiff
