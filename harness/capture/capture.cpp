#include "harness/capture/capture.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <thread>

#include "harness/capture/format/variables.hpp"
#include "harness/capture/jit/watch.hpp"
#include "harness/capture/nvcc/stand_in.hpp"
#include "harness/case/arch.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/support/error.hpp"
#include "harness/support/foreground.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::chrono::milliseconds pause_between_batches{500};

std::vector<std::string> environment_for(const CaptureRequest& request, const Path& recording) {
  const Toolkit toolkit = request.making.toolkit();
  const NvccFacts nvcc = check_nvcc(toolkit, arch_number(portable_arch).value());
  if (nvcc.checkup.health != Health::usable) {
    throw Error("{}", nvcc.checkup.finding).with_remedy(nvcc.checkup.remedy);
  }
  std::vector<std::string> settings = prepare_stand_in(toolkit, nvcc.host_compiler).environment;
  std::ranges::move(jit_watch_environment(), std::back_inserter(settings));
  // The recorder stands in for libcuda, and the driver's own compilers come next.
  for (std::string& setting : settings) {
    if (setting.starts_with("LD_LIBRARY_PATH=") && !request.driver.device.jit_file.empty()) {
      setting =
          setting.substr(0, setting.find(':')) + ':' + library_path_for(request.driver.library);
      setting.erase(setting.find_last_not_of(':') + 1);
    }
  }
  const auto set = [&](std::string_view name, const std::string& value) {
    settings.push_back(fmt::format("{}={}", name, value));
  };
  set(variable::recording, recording);
  // A library that was named by its path may take `cuInit` from another, as a wrapper does.
  const Path library = request.driver.library;
  set(variable::driver, library.has_parent_path() ? std::filesystem::canonical(library)
                                                  : Path(request.driver.device.loaded_file));
  set(variable::arch, request.arch);
  set(variable::kernels, join(request.kernel_globs, "\n"));
  set("KERNDIFF_EMULATOR_ARCH", request.arch);
  // The command may run with another home or in another folder.
  set("KERNDIFF_CACHE", std::filesystem::absolute(cache_folder()));
  return settings;
}

/// A recording that this process answers for, until it ends.
struct HeldRecording {
  Path folder;
  Descriptor lock;
};

HeldRecording new_recording(const Path& parent) {
  std::filesystem::create_directories(parent);
  std::string name = parent / "XXXXXX";
  checked(mkdtemp(name.data()) == nullptr ? -1 : 0, "make a folder in " + parent.string());
  HeldRecording recording{name, try_lock(Path(name) / "lock")};
  // Until this is there, no other capture tries the lock.
  write_file(recording.folder / "held", "");
  return recording;
}

/// Those of captures that were killed.
std::vector<HeldRecording> abandoned_recordings(const Path& parent) {
  std::vector<HeldRecording> found;
  for (const Path& mark : find_paths(parent, "*/held")) {
    if (Descriptor lock = try_lock(mark.parent_path() / "lock"); lock.is_open()) {
      found.push_back({mark.parent_path(), std::move(lock)});
    }
  }
  return found;
}

void make_cases_meanwhile(const std::stop_token& stop, CaseMaker& maker) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  try {
    while (!stop.stop_requested()) {
      maker.make_some(stop);
      std::condition_variable_any().wait_for(lock, stop, pause_between_batches,
                                             [] { return false; });
    }
  } catch (const std::exception&) {
    return;  // The same trouble is met again after the command, and is told then.
  } catch (const Interrupted&) {
    return;
  }
}

void finish(CaseMaker& maker, const Path& recording, const CaptureRequest& request,
            CaptureReport& report) {
  maker.make_rest(request.on_kernel);
  std::ranges::move(maker.reports(), std::back_inserter(report.kernels));
  std::filesystem::remove_all(recording);
}

}  // namespace

CaptureReport capture_command(const CaptureRequest& request) {
  std::error_code failure;
  std::filesystem::create_directories(request.out, failure);
  if (failure || access(request.out.c_str(), W_OK) != 0) {
    throw Error("--out: cannot write in {}: {}", request.out.string(),
                failure ? failure.message() : std::strerror(errno));
  }
  const Path out = std::filesystem::canonical(request.out);
  const Path recordings = out / ".recordings";
  const CaseFolder folder(out, request.writer);
  const HeldRecording own = new_recording(recordings);
  CaseMaker maker(Recording(own.folder), folder, request.making);
  CaptureReport report;
  try {
    const Command command{request.command, environment_for(request, own.folder)};
    const std::jthread meanwhile(make_cases_meanwhile, std::ref(maker));
    report.ending = run_in_foreground(command);
  } catch (const Error&) {
    std::filesystem::remove_all(own.folder);
    std::filesystem::remove(recordings, failure);
    throw;
  }
  finish(maker, own.folder, request, report);
  for (const HeldRecording& abandoned : abandoned_recordings(recordings)) {
    CaseMaker heir(Recording(abandoned.folder), folder, request.making);
    finish(heir, abandoned.folder, request, report);
  }
  std::filesystem::remove(recordings, failure);
  return report;
}

}  // namespace kerndiff::capture
