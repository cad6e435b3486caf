#include "harness/device/driver_names.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/device/start.hpp"
#include "harness/model/result.hpp"
#include "harness/ptx/architecture.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/drivers.hpp"

namespace kerndiff {

std::string_view without_jit_prefix(std::string_view name) {
  return name.substr(name.starts_with(jit_prefix) ? jit_prefix.size() : 0);
}

std::optional<std::string> emulated_release(std::string_view name) {
  static const RE2 pattern(R"(emulator(?::(\d{1,2}\.\d)|:sm_\d+)?)");
  std::string release;
  return RE2::FullMatch(std::string(name), pattern, &release) ? std::optional(release)
                                                              : std::nullopt;
}

std::optional<int> emulated_card(std::string_view name) {
  if (!name.starts_with(card_prefix)) {
    return std::nullopt;
  }
  std::vector<std::string> known;
  for (const ptx::Architecture& card : ptx::architectures) {
    if (name.ends_with(card.name)) {
      return card.number;
    }
    known.emplace_back(card.name);
  }
  throw Error("unknown driver '{}': the emulator's cards are {}", name, join(known, ", "));
}

std::optional<std::string> version_named(std::string_view name) {
  const std::string_view rest = without_jit_prefix(name);
  return is_driver_version(rest) ? std::optional(std::string(rest)) : std::nullopt;
}

std::vector<std::string> driver_names_in(std::string_view set) {
  std::vector<std::string> names;
  const auto add = [&](std::string name) {
    if (std::ranges::count(names, name) == 0) {
      names.push_back(std::move(name));
    }
  };
  for (const std::string_view piece : split(set, ',')) {
    const std::string item(trim(piece));
    if (const std::optional<std::string> versions = version_named(item)) {
      for (const DriverRelease& one : select_driver_releases(*versions, DriverCache().known())) {
        add(item.substr(0, item.size() - versions->size()) + one.version);
      }
    } else {
      add(item);
    }
  }
  return names;
}

std::string library_of(std::string_view name) {
  if (emulated_release(name)) {
    return installed_path("lib/kerndiff/libkerndiff-emulator.so");
  }
  Path place = without_jit_prefix(name);
  if (place == "system") {
    return std::string(system_library);
  }
  if (const std::optional<std::string> version = version_named(name)) {
    const std::optional<Path> folder = DriverCache().find(*version);
    if (!folder) {
      throw Error("not installed: driver {}", *version)
          .with_remedy(
              fmt::format("run `kerndiff drivers install {}`, or add --install", *version));
    }
    place = *folder;
  }
  if (std::filesystem::is_directory(place)) {
    const std::optional<Path> library = find_libcuda(place);
    if (!library) {
      throw Error("driver '{}': that folder has no {}", name, system_library);
    }
    place = *library;
  }
  if (!std::filesystem::is_regular_file(place)) {
    throw Error(
        "unknown driver '{}': give emulator, emulator:12.4, emulator:sm_90, system, a version such "
        "as 590, a folder or a library's path",
        name);
  }
  return std::filesystem::absolute(place);
}

}  // namespace kerndiff
