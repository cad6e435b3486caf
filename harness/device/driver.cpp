#include "harness/device/driver.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/arch.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// "12.4" for "emulator:12.4", "" for "emulator", and nothing for any other driver.
std::optional<std::string> emulated_release(std::string_view name) {
  static const RE2 pattern(R"(emulator(?::(\d{1,2}\.\d))?)");
  std::string release;
  return RE2::FullMatch(std::string(name), pattern, &release) ? std::optional(release)
                                                              : std::nullopt;
}

std::string library_of(std::string_view name) {
  if (emulated_release(name)) {
    return installed_path("lib/kerndiff/libkerndiff-emulator.so");
  }
  if (name == "system") {
    return std::string(system_library);
  }
  if (!std::filesystem::is_regular_file(name)) {
    throw Error("unknown driver '{}': give emulator, emulator:12.4, system or a library's path",
                name);
  }
  return std::filesystem::absolute(name);
}

Driver probe(std::string_view name, const std::string& library, const WorkerSetUp& set_up) {
  Driver driver{std::string(name), library};
  driver.device = driver.make_device().start(set_up);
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

std::vector<Driver> open_models(std::string_view name, std::string_view devices) {
  try {
    return by_model(name, library_of(name), devices);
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
    return fmt::format("the GPU is sm_{}, and cannot run code for {}", device.arch, arch);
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
  return release ? Device(library, *release)
                 : Device(library, "", ordinals[worker % ordinals.size()]);
}

std::string Driver::default_arch() const {
  return device.is_emulator ? std::string(portable_arch) : fmt::format("sm_{}", device.arch);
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
  std::string reason = device.is_emulator ? "" : why_not_runnable(arch, route, toolkit, device);
  if (reason.empty()) {
    return std::nullopt;
  }
  return Failure{.kind = Failure::Kind::not_applicable,
                 .stage = Stage::load,
                 .error_class = ErrorClass::load,
                 .message = std::move(reason)};
}

Driver open_driver(std::string_view name) {
  return open_models(name, "").at(0);
}

DriverSelection select_drivers(std::string_view set, std::string_view devices) {
  if (set.empty()) {
    return default_drivers(devices);
  }
  DriverSelection selection;
  for (const std::string_view item : split(set, ',')) {
    if (std::ranges::count(selection.drivers, trim(item), &Driver::name) == 0) {
      std::ranges::move(open_models(trim(item), devices), std::back_inserter(selection.drivers));
    }
  }
  return selection;
}

}  // namespace kerndiff
