#include "harness/device/driver.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/arch.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

Driver probe(std::string_view name, const std::string& library, const WorkerSetUp& set_up) {
  Driver driver{std::string(name), library};
  driver.device = driver.make_device().start(set_up);
  if (const std::optional<int> card = emulated_card(name)) {
    driver.device.arch = *card;
    driver.device.is_chosen_card = true;
  }
  return driver;
}

Error unusable(std::string_view name, const DriverProblem& problem) {
  return Error("driver '{}' cannot be used: {}", name, problem.detail)
      .with_remedy(problem.remedy)
      .with_remedy(emulated_release(name) ? "" : "--driver emulator needs no GPU");
}

std::set<int> ordinals_in(std::string_view set, const Driver& driver) {
  static const RE2 number(R"((\d{1,6}))");
  const int count = driver.device.device_count;
  std::set<int> ordinals;
  for (const std::string_view item : split(set, ',')) {
    int ordinal = 0;
    if (trim(item) == "all") {
      for (; ordinal < count; ++ordinal) {
        ordinals.insert(ordinal);
      }
    } else if (!RE2::FullMatch(std::string(trim(item)), number, &ordinal)) {
      throw Error("'{}' is not a device: give its number, from 0, or all", item);
    } else if (ordinal >= count && !driver.device.is_emulator) {
      throw Error("there is no device {}: driver '{}' has {}, numbered from 0", ordinal,
                  driver.name, counted(count, "device"));
    } else {
      ordinals.insert(ordinal);
    }
  }
  return ordinals;
}

std::vector<Driver> by_model(std::string_view name, const std::string& library,
                             std::string_view devices) {
  // The first device may be none of those that are asked for, and taken by someone else.
  const Driver driver = probe(name, library, {.has_primary_context = devices.empty()});
  const std::set<int> ordinals = devices.empty() ? std::set<int>{} : ordinals_in(devices, driver);
  if (ordinals.empty() || driver.device.is_emulator) {
    return {driver};
  }
  std::vector<Driver> models;
  for (const int ordinal : ordinals) {
    Driver one{driver.name, driver.library, {}, {ordinal}};
    one.device = one.make_device().start();
    const auto same = std::ranges::find_if(
        models, [&](const Driver& model) { return model.device.name == one.device.name; });
    if (same == models.end()) {
      models.push_back(std::move(one));
    } else {
      same->ordinals.push_back(ordinal);
      same->device.is_exclusive = same->device.is_exclusive || one.device.is_exclusive;
    }
  }
  return models;
}

/// Where its own is missing, the loader gives a driver the system's.
void require_own_jit(std::string_view name, const DeviceDescription& device) {
  const std::string of_jit = driver_version_in(device.jit_file);
  if (name != "system" && !device.driver_version.empty() && !of_jit.empty() &&
      of_jit != device.driver_version) {
    throw Error("driver '{}' cannot be used: it is {}, but would get the JIT compiler of {}", name,
                device.driver_version, of_jit)
        .with_remedy(fmt::format("put libnvidia-ptxjitcompiler.so.{} beside {}",
                                 device.driver_version, device.loaded_file));
  }
}

Driver jit_and_emulator(std::string_view name, const std::string& library) {
  const DeviceDescription own = Device(library).start({.only_identifies = true});
  if (!own.has_jit_calls) {
    throw Error("driver '{}' cannot be used without a GPU: {}", name,
                own.jit_file.empty()
                    ? "there is no libnvidia-ptxjitcompiler that loads beside " + own.loaded_file
                    : own.jit_file + " does not export the nvPTXCompiler calls");
  }
  require_own_jit(name, own);
  Driver driver = probe("emulator", library_of("emulator"), {});
  const DeviceDescription emulator = std::exchange(driver.device, own);
  driver.name = name;
  driver.device.name = emulator.name;
  driver.device.arch = emulator.arch;
  driver.device.is_emulator = true;
  return driver;
}

std::vector<Driver> open_on_gpu_or_emulator(std::string_view name, std::string_view devices) {
  const std::string library = library_of(name);
  if (name.starts_with(jit_prefix)) {
    return {jit_and_emulator(name, library)};
  }
  // The system's driver, and a library by its path, are asked for in order to have a GPU.
  const bool may_lack_gpu = version_named(name) || std::filesystem::is_directory(name);
  try {
    std::vector<Driver> models = by_model(name, library, devices);
    require_own_jit(name, models[0].device);
    return models;
  } catch (const CannotStart& error) {
    if (!may_lack_gpu) {
      throw;
    }
    if (error.problem.kind != DriverProblem::Kind::no_gpu) {
      throw Error("driver '{}' cannot be used: {}", name, error.problem.detail)
          .with_remedy(fmt::format("--driver {}{} uses only its JIT compiler", jit_prefix, name));
    }
  }
  return {jit_and_emulator(name, library)};
}

std::vector<Driver> open_models(std::string_view name, std::string_view devices) {
  try {
    return open_on_gpu_or_emulator(name, devices);
  } catch (const CannotStart& error) {
    throw unusable(name, error.problem);
  }
}

DriverSelection default_drivers(std::string_view devices) {
  using enum DriverProblem::Kind;
  try {
    return {by_model("system", library_of("system"), devices)};
  } catch (const CannotStart& error) {
    if (error.problem.kind == gpu_in_use || error.problem.kind == unusable_gpu) {
      throw unusable("system", error.problem);
    }
    return {open_models("emulator", devices), error.problem};
  }
}

std::string why_not_runnable(const std::string& arch, Route route, const Version& toolkit,
                             const DeviceDescription& device) {
  const int number = arch_number(arch).value_or(0);
  const bool same_family = number / 10 == device.arch / 10;
  const bool fits = arch.ends_with('a')
                        ? number == device.arch
                        : number <= device.arch && (same_family || !arch.ends_with('f'));
  if (!fits) {
    return fmt::format("the {} is sm_{}, and cannot run code for {}",
                       device.is_emulator ? "emulated card" : "GPU", device.arch, arch);
  }
  if (route == Route::ptx) {
    return {};
  }
  if (!same_family) {
    return "the cubin is for another arch than the GPU's";
  }
  // NVIDIA's minor-version compatibility ends at the next major release.
  return toolkit.parts.at(0) > device.cuda_version / 1000
             ? "the cubin is from a later major release than the driver"
             : "";
}

}  // namespace

Device Driver::make_device(std::size_t worker) const {
  const std::optional<std::string> release = emulated_release(name);
  return release || device.is_emulator ? Device(library, release.value_or(""))
                                       : Device(library, "", ordinals[worker % ordinals.size()]);
}

std::string Driver::default_arch() const {
  // Cards are compared on the same code, if they can all run it.
  const bool is_portable =
      device.is_emulator && (!device.is_chosen_card || device.arch >= arch_number(portable_arch));
  return is_portable ? std::string(portable_arch) : fmt::format("sm_{}", device.arch);
}

std::string Driver::default_arch(std::span<const int> toolkit_archs, Route route) const {
  if (device.is_emulator || std::ranges::count(toolkit_archs, device.arch) > 0) {
    return default_arch();
  }
  // The first arch of a generation is the one that all its chips are compatible with.
  const int oldest = route == Route::ptx ? 0 : device.arch / 10 * 10;
  int latest = 0;
  for (const int arch : toolkit_archs) {
    if (arch % 10 == 0 && oldest <= arch && arch < device.arch) {
      latest = std::max(latest, arch);
    }
  }
  return latest == 0 ? default_arch() : fmt::format("sm_{}", latest);
}

std::optional<Failure> refusal_of(const std::string& arch, Route route, const Version& toolkit,
                                  const DeviceDescription& device) {
  std::string reason = device.is_chosen_card ? why_not_runnable(arch, Route::ptx, toolkit, device)
                       : device.is_emulator  ? ""
                                             : why_not_runnable(arch, route, toolkit, device);
  if (reason.empty()) {
    return std::nullopt;
  }
  return Failure{.kind = Failure::Kind::not_applicable,
                 .stage = Stage::load,
                 .error_class = ErrorClass::load,
                 .message = std::move(reason)};
}

Driver open_driver(std::string_view name) {
  return open_models(driver_names_in(name).at(0), "").at(0);
}

DriverSelection select_drivers(std::string_view set, std::string_view devices) {
  if (set.empty()) {
    return default_drivers(devices);
  }
  DriverSelection selection;
  for (const std::string& name : driver_names_in(set)) {
    std::ranges::move(open_models(name, devices), std::back_inserter(selection.drivers));
  }
  return selection;
}

}  // namespace kerndiff
