#include "harness/doctor/doctor.hpp"

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/device/driver.hpp"
#include "harness/jit/compiler.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/driver_jit.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

constexpr Limits limits{.seconds = 120};
constexpr Bits probe_input = 14;
constexpr Bits probe_result = 42;

/// Each once. An empty SET has one empty item.
std::vector<std::string> items_of(std::string_view set) {
  std::vector<std::string> items;
  for (const std::string_view item : split(set, ',')) {
    if (std::ranges::count(items, trim(item)) == 0) {
      items.emplace_back(trim(item));
    }
  }
  return items;
}

Checkup checkup_of(std::string part, const Error& error, std::string_view usual_remedy) {
  return {std::move(part), Health::broken, std::string(error.cause()),
          std::string(error.remedy().empty() ? usual_remedy : error.remedy())};
}

Checkup checkup_of(const Driver& driver) {
  const DeviceDescription& device = driver.device;
  std::vector files{device.loaded_file, device.jit_file};
  std::erase(files, "");
  return {.part = "driver",
          .finding = fmt::format(
              "{}, {}CUDA {}",
              driver.only_compiles() ? "its JIT compiler and the emulator" : device.name,
              device.driver_version.empty() ? "" : "version " + device.driver_version + ", ",
              device.cuda_release()),
          .loaded_files = std::move(files)};
}

Checkup lacking_arch(const Compiler& compiler, const std::string& arch) {
  const std::vector<int>& archs = compiler.archs();
  const bool is_dropped = arch_number(arch) < archs.front();
  return {arch, Health::broken,
          fmt::format("the toolkit {} {}: its archs run from sm_{} to sm_{}",
                      is_dropped ? "has dropped" : "lacks", arch, archs.front(), archs.back()),
          fmt::format("use {} toolkit, or another --arch", is_dropped ? "an older" : "a newer")};
}

Checkup newer_than_driver(const Compilation& code, const Toolkit& toolkit, const Driver& driver) {
  const std::string release = driver.device.cuda_release();
  const bool same_major = toolkit.version.parts[0] == driver.device.cuda_version / 1000;
  return {
      .health = Health::broken,
      .finding = fmt::format("the PTX is newer than the driver: the toolkit gives PTX {}, and "
                             "the driver is for CUDA {}",
                             ptx_version_of(code.ptx), release),
      .remedy = fmt::format("update the driver, or use a toolkit up to {}{}", release,
                            same_major && !driver.device.is_emulator ? ", or --route cubin" : "")};
}

Checkup try_on(const Compilation& code, const Toolkit& toolkit, const Driver& driver,
               Device& device) {
  Buffer cell{ScalarType::i32, std::string(sizeof(std::int32_t), '\0')};
  cell.set(0, probe_input);
  Execution execution;
  try {
    if (driver.only_compiles()) {
      execution.failure =
          DriverJit(driver.device.jit_file).assemble(code.ptx, target_of(code.ptx), limits).failure;
    }
    if (!execution.failure) {
      execution =
          device.run({code.ptx}, Script::on_one_buffer("probe", {}, {"x", false, cell}), limits);
    }
  } catch (const Error& error) {
    return checkup_of("", error, "check the GPU with nvidia-smi");
  }
  if (execution.failure && execution.failure->code_name == "CUDA_ERROR_UNSUPPORTED_PTX_VERSION") {
    return newer_than_driver(code, toolkit, driver);
  }
  if (!execution.failure && execution.buffers[0][0] == probe_result) {
    return {.finding = "a tiny kernel runs, and gives the right value"};
  }
  return {.health = Health::broken,
          .finding = execution.failure ? "a tiny kernel fails: " +
                                             with_driver_log_read(*execution.failure).message
                                       : "a tiny kernel gives a wrong value",
          .remedy = "try another toolkit on this driver, and this one on --driver emulator"};
}

class Examination {
 public:
  explicit Examination(std::vector<std::string> archs) : archs_(std::move(archs)) {}

  void add_drivers(const std::string& name) {
    try {
      const DriverSelection selection = select_drivers(name);
      if (const std::optional<DriverProblem>& problem = selection.gpu_problem) {
        // A machine without a GPU is fine. One whose driver does not start is not.
        Checkup passed_over =
            checkup_of("driver", problem->as_error(), "install NVIDIA's driver to use a GPU");
        if (problem->kind != DriverProblem::Kind::broken_driver) {
          passed_over.health = Health::absent;
        }
        findings_.push_back({"", "system", passed_over});
      }
      for (const Driver& driver : selection.drivers) {
        devices_.push_back(drivers_.emplace_back(driver).make_device());
        findings_.push_back({"", driver.name, checkup_of(driver)});
      }
    } catch (const Error& error) {
      findings_.push_back({"", name, checkup_of("driver", error, "give another --driver")});
    }
  }

  void add_toolkits(const std::string& item) {
    try {
      for (const Toolkit& toolkit : select_toolkits(item, built_in_catalogue(), ToolkitCache())) {
        add_toolkit(toolkit);
      }
    } catch (const Error& error) {
      findings_.push_back(
          {item, "",
           checkup_of("toolkit", error, "`kerndiff toolkits list` shows those to be had")});
    }
  }

  std::vector<Diagnosis> findings() && { return std::move(findings_); }

 private:
  void add_toolkit(const Toolkit& toolkit) {
    const std::string version = toolkit.version.text();
    try {
      const Compiler compiler(toolkit);
      for (Checkup& checkup : compiler.check_all()) {
        findings_.push_back({version, "", std::move(checkup)});
      }
      for (const std::string& arch : all_archs(compiler)) {
        add_arch(compiler, arch);
      }
    } catch (const BrokenToolkit& error) {
      findings_.push_back({version, "", error.checkup});
    }
  }

  std::vector<std::string> all_archs(const Compiler& compiler) const {
    std::vector<std::string> archs = archs_;
    for (const Driver& driver : drivers_) {
      const std::string arch = driver.default_arch(compiler.archs(), Route::ptx);
      if (archs_.empty() && std::ranges::count(archs, arch) == 0) {
        archs.push_back(arch);
      }
    }
    return archs;
  }

  void add_arch(const Compiler& compiler, const std::string& arch) {
    const std::string version = compiler.toolkit().version.text();
    const Case probe{
        .program = {{{"/probe.cu", R"(extern "C" __global__ void probe(int* x) { *x *= 3; })"}}}};
    const Compilation code = compiler.compile(probe, {arch}, limits);
    if (code.failure) {
      findings_.push_back(
          {version, "",
           code.failure->kind == Failure::Kind::not_applicable
               ? lacking_arch(compiler, arch)
               : Checkup{arch, Health::broken, code.failure->message, "use another toolkit"}});
      return;
    }
    for (std::size_t index = 0; index < drivers_.size(); ++index) {
      const Driver& driver = drivers_[index];
      if (archs_.empty() && arch != driver.default_arch(compiler.archs(), Route::ptx)) {
        continue;
      }
      const bool fits = !refusal_of(arch, Route::ptx, compiler.toolkit().version, driver.device);
      Checkup checkup = fits ? try_on(code, compiler.toolkit(), driver, devices_[index])
                             : Checkup{.health = Health::absent,
                                       .finding = fmt::format("it compiles, but the GPU is {}",
                                                              driver.default_arch())};
      checkup.part = arch;
      findings_.push_back({version, driver.name, std::move(checkup)});
    }
  }

  std::vector<std::string> archs_;
  std::vector<Driver> drivers_;
  std::vector<Device> devices_;
  std::vector<Diagnosis> findings_;
};

}  // namespace

std::vector<Diagnosis> examine(const SetUp& set_up) {
  const auto archs = set_up.archs.empty() ? std::vector<std::string>{} : items_of(set_up.archs);
  for (const std::string& arch : archs) {
    if (!arch_number(arch)) {
      throw Error("--arch: '{}' is not an arch such as sm_80 or sm_90a", arch);
    }
  }
  Examination examination(archs);
  for (const std::string& name : items_of(set_up.drivers)) {
    examination.add_drivers(name);
  }
  for (const std::string& item : items_of(set_up.toolkits)) {
    examination.add_toolkits(item);
  }
  return std::move(examination).findings();
}

}  // namespace kerndiff
