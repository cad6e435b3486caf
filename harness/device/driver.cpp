#include "harness/device/driver.hpp"

#include <re2/re2.h>

#include <algorithm>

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

}  // namespace

Device Driver::make_device() const {
  return Device(library, emulated_release(name).value_or(""));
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

DriverSelection select_drivers(std::string_view set) {
  if (set.empty()) {
    try {
      return {{probe("system", library_of("system"))}};
    } catch (const Error& error) {
      return {{open_driver("emulator")}, error.what()};
    }
  }
  DriverSelection selection;
  for (const std::string_view item : split(set, ',')) {
    if (std::ranges::count(selection.drivers, trim(item), &Driver::name) == 0) {
      selection.drivers.push_back(open_driver(trim(item)));
    }
  }
  return selection;
}

}  // namespace kerndiff
