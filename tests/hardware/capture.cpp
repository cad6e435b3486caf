// The part `capture`: a program that was built through the stand-in runs behind the recorder.

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <map>

#include "harness/capture/format/recording.hpp"
#include "harness/capture/format/variables.hpp"
#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/comparison.hpp"

namespace kerndiff::hardware {
namespace {

using capture::RecordedLaunch;
using capture::RecordedMemory;

/// The recorder takes a driver only by its path.
Path path_of(const std::string& library) {
  link_map* loaded = nullptr;
  void* const handle = dlopen(library.c_str(), RTLD_LAZY);
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
    throw Error("{}", dlerror());
  }
  return std::filesystem::absolute(loaded->l_name);
}

/// Digests by a name that is the same on both sides.
using Contents = std::map<std::string, std::string>;

std::string label_of(const RecordedMemory& memory) {
  return memory.variable.empty() ? fmt::format("{} bytes", memory.size) : memory.variable;
}

/// Pointers count by what they point to, since addresses differ between drivers.
std::string digest_without_addresses(std::string bytes, const RecordedLaunch& launch) {
  std::string targets;
  for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= bytes.size(); offset += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    for (const RecordedMemory& memory : launch.memory) {
      if (word - memory.address < memory.size) {
        targets += fmt::format("{}+{} ", label_of(memory), word - memory.address);
        bytes.replace(offset, sizeof word, sizeof word, '*');
      }
    }
  }
  return digest(bytes + targets);
}

struct Side {
  /// By kernel and ordinal, as they were before the launch, and after it.
  std::map<std::pair<std::string, std::uint64_t>, Contents> before;
  std::map<std::string, Contents> after_first;
  bool is_gpu = false;
};

Side read_side(const Path& folder) {
  const capture::Recording recording(folder / "recording");
  Side side;
  for (const RecordedLaunch& launch : recording.launches()) {
    side.is_gpu = !launch.gpu.empty();
    Contents& before = side.before[{launch.kernel, launch.ordinal}];
    before["parameters"] = digest_without_addresses(join(launch.parameters, ""), launch);
    for (const RecordedMemory& memory : launch.memory) {
      before[label_of(memory)] = digest_without_addresses(recording.data(memory.before), launch);
      if (launch.ordinal == 0 && !memory.after.empty()) {
        side.after_first[launch.kernel][label_of(memory)] =
            digest_without_addresses(recording.data(memory.after), launch);
      }
    }
  }
  return side;
}

void compare_contents(Comparison& comparison, const std::string& subject, Contents driver,
                      const Contents& emulator) {
  ++comparison.compared;
  std::vector<std::string> names;
  for (const auto& [name, expected] : emulator) {
    const auto found = driver.extract(name);
    if (!found || found.mapped() != expected) {
      names.push_back(found ? name : name + " (missing)");
    }
  }
  for (const auto& [name, unexpected] : driver) {
    names.push_back(name + " (only on the driver)");
  }
  if (!names.empty()) {
    comparison.disagreements.push_back({Cause::digest, subject, join(names, ", ")});
  }
}

void compare_checks(Comparison& comparison, const char* side, const Path& folder) {
  const std::string output = read_file(folder / "output.txt");
  for (const std::string_view line : split(trim(output), '\n')) {
    ++comparison.compared;
    if (!line.ends_with(": 0 wrong")) {
      comparison.disagreements.push_back(
          {Cause::status, fmt::format("the program on the {}", side), printable(line)});
    }
  }
}

}  // namespace

void record_capture(const Driver& driver, const Path& folder) {
  const Path libraries = installed_path("lib/kerndiff");
  const ScratchFolder links;
  std::filesystem::create_symlink(libraries / "libkerndiff-recorder.so",
                                  links.path() / "libcuda.so.1");
  std::filesystem::create_symlink(libraries / "libkerndiff-runtime.so",
                                  links.path() / "libcudart.so");
  const auto setting = [](const char* name, const Path& path) {
    return fmt::format("{}={}", name, std::filesystem::absolute(path).string());
  };
  const Outcome outcome = run_program(
      {{installed_path("capture/program")},
       {fmt::format("LD_LIBRARY_PATH={}:{}:{}", links.path().string(), libraries.string(),
                    environment("LD_LIBRARY_PATH").value_or(libraries)),
        setting("KERNDIFF_CACHE", installed_path("capture/cache")),
        setting(capture::variable::recording, folder / "recording"),
        setting(capture::variable::driver, path_of(driver.library))}});
  write_file(folder / "output.txt",
             outcome.out + outcome.err +
                 (outcome.ending.succeeded() ? "" : "it " + describe(outcome.ending) + "\n"));
}

Comparison compare_captures(const Path& driver_folder, const Path& emulator_folder) {
  Comparison comparison;
  compare_checks(comparison, "driver", driver_folder);
  compare_checks(comparison, "emulator", emulator_folder);
  Side driver = read_side(driver_folder);
  const Side emulator = read_side(emulator_folder);
  if (emulator.before.empty()) {
    throw Error("no launch was recorded on the emulator: {}",
                printable(read_file(emulator_folder / "output.txt")));
  }
  for (auto [key, contents] : emulator.before) {
    const auto& [kernel, ordinal] = key;
    compare_contents(comparison, fmt::format("{} before launch {}", kernel, ordinal),
                     driver.before[key], contents);
    if (ordinal == 1 && driver.is_gpu) {
      contents.erase("parameters");
      compare_contents(comparison, kernel + " after launch 0", driver.after_first[kernel],
                       contents);
    }
  }
  return comparison;
}

}  // namespace kerndiff::hardware
