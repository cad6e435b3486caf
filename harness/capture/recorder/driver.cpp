#include "harness/capture/recorder/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "harness/capture/format/variables.hpp"
#include "harness/emulator/extension.hpp"
#include "harness/support/files.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

Path own_path() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_path), &self);
  return std::filesystem::canonical(self.dli_fname);
}

/// A real driver has the recorder's soname, so only a path can tell the two apart.
const SharedLibrary* load_driver() {
  const Path own = own_path();
  const Path path =
      environment(variable::driver).value_or(own.parent_path() / "libkerndiff-emulator.so");
  if (!path.is_absolute()) {
    throw Error("{} must be an absolute path, and is '{}'", variable::driver, path.string());
  }
  if (std::filesystem::weakly_canonical(path).filename() == own.filename()) {
    throw Error("{} names the recorder itself, and not a driver", variable::driver);
  }
  // By any other spelling, the auditor would give the recorder again.
  return new SharedLibrary(path.parent_path() / "." / path.filename());
}

const SharedLibrary& driver_library() {
  static const SharedLibrary* const library = load_driver();
  return *library;
}

auto* report_function() {
  static auto* const function =
      driver_library().find<decltype(kerndiff_emulator_report)>("kerndiff_emulator_report");
  return function;
}

}  // namespace

void* driver_function(const char* name) {
  return driver_library().find<void>(name);
}

bool is_emulated() {
  return report_function() != nullptr;
}

std::string emulator_message() {
  if (!is_emulated()) {
    return "";
  }
  KerndiffEmulatorReport report{};
  report_function()(&report);
  return report.message;
}

void print_line(std::string_view text) {
  std::fputs(fmt::format("kerndiff: {}\n", printable(text)).c_str(), stderr);
}

void stop(std::string_view text) {
  std::fflush(stdout);
  print_line(text);
  std::fflush(stderr);
  // The program's destructors would call the driver again.
  _exit(EXIT_FAILURE);
}

}  // namespace kerndiff::capture
