#include "harness/device/driver.hpp"

#include <algorithm>

#include "harness/device/device.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view system_library = "libcuda.so.1";

std::string library_of(std::string_view name) {
  if (name == "emulator") {
    return installed_path("lib/kerndiff/libkerndiff-emulator.so");
  }
  if (name == "system") {
    return std::string(system_library);
  }
  if (!std::filesystem::is_regular_file(name)) {
    throw Error("unknown driver '{}': give emulator, system or the path of a library file", name);
  }
  return std::filesystem::absolute(name);
}

Driver probe(std::string_view name, const std::string& library) {
  try {
    return {std::string(name), library, Device(library).start()};
  } catch (const Error& error) {
    if (std::string_view(error.what())
            .starts_with(fmt::format("{}: cannot open", system_library))) {
      throw Error("no NVIDIA driver is installed ({} was not found)", system_library);
    }
    throw;
  }
}

}  // namespace

std::string Driver::default_arch() const {
  return fmt::format("sm_{}", device.is_emulator ? 80 : device.arch);
}

Driver open_driver(std::string_view name) {
  const std::string library = library_of(name);
  try {
    return probe(name, library);
  } catch (const Error& error) {
    throw Error("driver '{}' cannot be used: {}{}", name, error.what(),
                name == "emulator" ? "" : "; --driver emulator needs no GPU");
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
