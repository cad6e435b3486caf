#include "harness/device/driver.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/arch.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view system_library = "libcuda.so.1";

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

Driver probe(std::string_view name, const std::string& library) {
  try {
    Driver driver{std::string(name), library};
    driver.device = driver.make_device().start();
    return driver;
  } catch (const Error& error) {
    if (std::string_view(error.what())
            .starts_with(fmt::format("{}: cannot open", system_library))) {
      throw Error("no NVIDIA driver is installed ({} was not found)", system_library);
    }
    throw;
  }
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

std::vector<Driver> by_model(const Driver& driver, std::string_view devices) {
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
    }
  }
  return models;
}

DriverSelection default_driver() {
  try {
    return {{probe("system", library_of("system"))}};
  } catch (const Error& error) {
    return {{open_driver("emulator")}, error.what()};
  }
}

}  // namespace

Device Driver::make_device(std::size_t worker) const {
  return Device(library, emulated_release(name).value_or(""), ordinals[worker % ordinals.size()]);
}

std::string Driver::default_arch() const {
  return device.is_emulator ? std::string(portable_arch) : fmt::format("sm_{}", device.arch);
}

std::optional<Failure> refusal_of_arch(const std::string& arch, const DeviceDescription& device) {
  const int number = arch_number(arch).value_or(0);
  const bool same_family = number / 10 == device.arch / 10;
  const bool fits = arch.ends_with('a')
                        ? number == device.arch
                        : number <= device.arch && (same_family || !arch.ends_with('f'));
  if (fits || device.is_emulator) {
    return std::nullopt;
  }
  return Failure{
      .kind = Failure::Kind::not_applicable,
      .stage = Stage::load,
      .error_class = ErrorClass::load,
      .message = fmt::format("the GPU is sm_{}, and cannot run code for {}", device.arch, arch)};
}

Driver open_driver(std::string_view name) {
  const std::string library = library_of(name);
  try {
    return probe(name, library);
  } catch (const Error& error) {
    throw Error("driver '{}' cannot be used: {}{}", name, error.what(),
                emulated_release(name) ? "" : "; --driver emulator needs no GPU");
  }
}

DriverSelection select_drivers(std::string_view set, std::string_view devices) {
  if (set.empty()) {
    DriverSelection selection = default_driver();
    selection.drivers = by_model(selection.drivers[0], devices);
    return selection;
  }
  DriverSelection selection;
  for (const std::string_view item : split(set, ',')) {
    if (std::ranges::count(selection.drivers, trim(item), &Driver::name) == 0) {
      std::ranges::move(by_model(open_driver(trim(item)), devices),
                        std::back_inserter(selection.drivers));
    }
  }
  return selection;
}

}  // namespace kerndiff
