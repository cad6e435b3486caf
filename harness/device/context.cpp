#include "harness/device/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/device/driver_status.hpp"
#include "harness/device/identification.hpp"
#include "harness/ptx/architecture.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr const char* report_symbol = "kerndiff_emulator_report";
constexpr std::size_t log_size = 16384;

std::string_view purpose_of(Stage stage) {
  return stage == Stage::load     ? "load the code"
         : stage == Stage::launch ? "launch the kernel"
                                  : "run the kernel";
}

void apply(const Emulation& emulation) {
  constexpr std::array biases{"", "low", "high"};
  constexpr std::array orders{"", "upward", "downward"};
  setenv(emulator::variable::bias, biases[static_cast<std::size_t>(emulation.bias)], 1);
  setenv(emulator::variable::fuse, emulation.fused ? "1" : "", 1);
  setenv(emulator::variable::hazards, emulation.finds_hazards ? "1" : "", 1);
  setenv(emulator::variable::coverage, emulation.measures_coverage ? "1" : "", 1);
  setenv(emulator::variable::order, orders[static_cast<std::size_t>(emulation.order)], 1);
  setenv(emulator::variable::rn, emulation.ignores_rn ? "ignored" : "", 1);
  setenv(emulator::variable::blocks, emulation.reverses_blocks ? "backward" : "", 1);
  setenv(emulator::variable::shared, emulation.zeroes_shared ? "zero" : "", 1);
  const auto* card =
      std::ranges::find(ptx::architectures, emulation.card, &ptx::Architecture::number);
  setenv(emulator::variable::arch,
         std::string(card == ptx::architectures.end() ? "" : card->name).c_str(), 1);
  setenv(emulator::variable::open, std::to_string(emulation.open).c_str(), 1);
}

}  // namespace

Context::Context(const std::string& library, int ordinal, const WorkerSetUp& set_up)
    : library_(open_driver_library(library)), limits_(set_up.limits) {
  using enum DriverProblem::Kind;
  if (const CUresult status = KERNDIFF_DRIVER(cuInit)(0); status != CUDA_SUCCESS) {
    const auto kind = status == CUDA_ERROR_NO_DEVICE ? no_gpu : broken_driver;
    const auto [cause, remedy] = explain_trouble(status);
    if (cause.empty()) {
      throw CannotStart(trouble(kind, status, "start the driver"));
    }
    // A stub cannot even name its status.
    throw CannotStart({kind, fmt::format("{} (cuInit gave {})", cause, static_cast<int>(status)),
                       std::string(remedy)});
  }
  require(KERNDIFF_DRIVER(cuDeviceGet)(&device_, ordinal), fmt::format("open device {}", ordinal));
  if (gpu_attribute(CU_DEVICE_ATTRIBUTE_MPS_ENABLED) == 1) {
    throw CannotStart({unusable_gpu,
                       "the GPU is shared through MPS, where a device fault ends the work of every "
                       "client, and some cases cause one on purpose",
                       "use a GPU without MPS"});
  }
  if (const CUresult status = set_up.has_primary_context ? enter_primary_context() : CUDA_SUCCESS;
      status != CUDA_SUCCESS) {
    const bool is_in_use =
        status == CUDA_ERROR_DEVICE_UNAVAILABLE || status == CUDA_ERROR_OUT_OF_MEMORY;
    throw CannotStart(trouble(is_in_use ? gpu_in_use : unusable_gpu, status, "create a context"));
  }
}

std::optional<int> Context::gpu_attribute(CUdevice_attribute which) const {
  int value = 0;
  const bool is_known = !is_emulator() && KERNDIFF_DRIVER(cuDeviceGetAttribute)(
                                              &value, which, device_) == CUDA_SUCCESS;
  return is_known ? std::optional(value) : std::nullopt;
}

CUresult Context::enter_primary_context() const {
  CUcontext context = nullptr;
  const CUresult status = KERNDIFF_DRIVER(cuDevicePrimaryCtxRetain)(&context, device_);
  if (status == CUDA_SUCCESS) {
    require(KERNDIFF_DRIVER(cuCtxSetCurrent)(context), "enter the context");
    set_limits();
  }
  return status;
}

void Context::set_limits() const {
  if (const auto set_limit = library_.find<decltype(cuCtxSetLimit)>("cuCtxSetLimit")) {
    require(set_limit(CU_LIMIT_PRINTF_FIFO_SIZE, print_buffer_size), "make room for printf");
  }
  if (const auto bytes = limits_.stack_bytes) {
    require(KERNDIFF_DRIVER(cuCtxSetLimit)(CU_LIMIT_STACK_SIZE, *bytes),
            fmt::format("set stack_bytes to {}", *bytes));
  }
  if (const auto bytes = limits_.heap_bytes) {
    require(KERNDIFF_DRIVER(cuCtxSetLimit)(CU_LIMIT_MALLOC_HEAP_SIZE, *bytes),
            fmt::format("set heap_bytes to {}", *bytes));
  }
}

std::optional<Failure> Context::renew() {
  if (own_context_ != nullptr) {
    require(KERNDIFF_DRIVER(cuCtxDestroy_v2)(std::exchange(own_context_, nullptr)),
            "destroy a context");
  }
  // Every driver has this version, which the header of CUDA 13 no longer declares.
  const auto create = library_.get<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2");
  const CUresult status = create(&own_context_, 0, device_);
  // If the primary context is to be had, it is not another process that stands in the way.
  if (status == CUDA_ERROR_DEVICE_UNAVAILABLE && enter_primary_context() == CUDA_SUCCESS) {
    return Failure{.kind = Failure::Kind::not_applicable,
                   .stage = Stage::load,
                   .error_class = ErrorClass::load,
                   .message = "the GPU allows no context but its primary one"};
  }
  require(status, "create a context");
  set_limits();
  return std::nullopt;
}

std::string Context::name_of(CUresult status) const {
  const char* name = nullptr;
  KERNDIFF_DRIVER(cuGetErrorName)(status, &name);
  return name != nullptr ? name : fmt::format("status {}", static_cast<int>(status));
}

DriverProblem Context::trouble(DriverProblem::Kind kind, CUresult status,
                               std::string_view what) const {
  const std::string_view story = report().message;
  const auto [cause, remedy] = story.empty() ? explain_trouble(status) : Trouble{story};
  return {kind,
          fmt::format("cannot {}: {}{}{}", what, name_of(status), cause.empty() ? "" : ": ", cause),
          std::string(remedy)};
}

void Context::require(CUresult status, std::string_view what) const {
  if (status != CUDA_SUCCESS) {
    throw trouble(DriverProblem::Kind::unusable_gpu, status, what).as_error();
  }
}

KerndiffEmulatorReport Context::report() const {
  KerndiffEmulatorReport story{.message = "", .unspecified = "", .hazard = ""};
  if (const auto tell = library_.find<decltype(kerndiff_emulator_report)>(report_symbol)) {
    tell(&story);
  }
  return story;
}

DeviceDescription Context::describe() const {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    require(KERNDIFF_DRIVER(cuDeviceGetAttribute)(&value, which, device_), "query the device");
    return value;
  };
  std::array<char, 256> name{};
  require(KERNDIFF_DRIVER(cuDeviceGetName)(name.data(), name.size() - 1, device_),
          "query the device");
  DeviceDescription description = identify(library_, is_emulator());
  description.name = name.data();
  description.arch = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                     attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  description.is_exclusive =
      gpu_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
  if (const auto count = library_.find<decltype(cuDeviceGetCount)>("cuDeviceGetCount")) {
    require(count(&description.device_count), "count the devices");
  }
  return description;
}

bool Context::is_emulator() const {
  return library_.find<decltype(kerndiff_emulator_report)>(report_symbol) != nullptr;
}

Failure Context::failure(CUresult status, Stage stage, std::string_view log) const {
  const std::optional<ErrorClass> error_class = class_of(status, stage);
  if (!error_class) {
    throw trouble(DriverProblem::Kind::unusable_gpu, status, purpose_of(stage)).as_error();
  }
  const KerndiffEmulatorReport story = report();
  if (status == CUDA_ERROR_LAUNCH_TIMEOUT && (!is_emulator() || story.faulting_threads > 0)) {
    // It is the same hang, whatever ends it.
    Failure hang = failure_of({Ending::Kind::timed_out}, Stage::execute, "", "");
    hang.message =
        is_emulator() ? story.message : "the kernel ran past the limit of the GPU's watchdog";
    return hang;
  }
  Failure failure{.stage = stage,
                  .error_class = *error_class,
                  .code = status,
                  .message = story.message,
                  .count = std::max<std::uint64_t>(story.faulting_threads, 1)};
  failure.code_name = name_of(status);
  for (const std::string_view line : split(log, '\n')) {
    if (!line.empty()) {
      (failure.message.empty() ? failure.message : failure.further_messages.emplace_back()) = line;
    }
  }
  if (failure.message.empty()) {
    const char* text = "the driver gave no reason";
    KERNDIFF_DRIVER(cuGetErrorString)(status, &text);
    failure.message = text != nullptr ? text : failure.code_name;
  }
  if (status == CUDA_ERROR_NOT_SUPPORTED && is_emulator()) {
    failure.kind = Failure::Kind::unsupported;
  } else if (status == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE && is_emulator()) {
    failure.kind = Failure::Kind::unsupported;
    failure.message = "the emulator lacks room for all blocks of this cooperative launch at once";
  } else if (status == CUDA_ERROR_NO_BINARY_FOR_GPU) {
    failure.kind = Failure::Kind::not_applicable;
    failure.message = is_emulator() ? "the emulator cannot run a cubin"
                                    : "the cubin is for another arch than the GPU's";
  } else if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
    failure.kind = Failure::Kind::not_applicable;
    failure.further_messages.push_back(std::move(failure.message));
    failure.message = "the PTX is newer than the driver";
  }
  return failure;
}

Execution Context::load(const ModuleLoad& request) {
  if (module_ != nullptr) {
    require(KERNDIFF_DRIVER(cuModuleUnload)(std::exchange(module_, nullptr)), "unload a module");
  }
  if (std::optional<Failure> refusal = request.in_new_context ? renew() : std::nullopt) {
    return {.failure = std::move(refusal)};
  }
  if (is_emulator()) {
    apply(request.emulation);
  }
  std::array<char, log_size> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log_size - 1)};
  CUmodule loaded = nullptr;
  const CUresult status = KERNDIFF_DRIVER(cuModuleLoadDataEx)(
      &loaded, request.image.c_str(), options.size(), options.data(), values.data());
  if (status != CUDA_SUCCESS) {
    return {.failure = failure(status, Stage::load, log.data())};
  }
  module_ = loaded;
  return {};
}

std::optional<Failure> Context::find_kernel(const std::string& symbol, CUfunction& kernel) const {
  const CUresult status = KERNDIFF_DRIVER(cuModuleGetFunction)(&kernel, module_, symbol.c_str());
  return status == CUDA_SUCCESS ? std::nullopt : std::optional(failure(status, Stage::load));
}

CUevent Context::record_event() const {
  CUevent event = nullptr;
  const auto create = library_.find<decltype(cuEventCreate)>("cuEventCreate");
  if (!is_emulator() && create != nullptr && create(&event, CU_EVENT_DEFAULT) == CUDA_SUCCESS) {
    KERNDIFF_DRIVER(cuEventRecord)(event, nullptr);
  }
  return event;
}

double Context::microseconds_between(CUevent start, CUevent end) const {
  float milliseconds = 0;
  // Every driver has this version, which the header of CUDA 13 no longer declares.
  if (start != nullptr && end != nullptr &&
      library_.get<CUresult(float*, CUevent, CUevent)>("cuEventElapsedTime")(&milliseconds, start,
                                                                             end) != CUDA_SUCCESS) {
    milliseconds = 0;
  }
  for (CUevent event : {start, end}) {
    if (event != nullptr) {
      KERNDIFF_DRIVER(cuEventDestroy_v2)(event);
    }
  }
  return 1000.0 * milliseconds;
}

CUresult Context::start(CUfunction kernel, const Launch& shape, void** parameters) const {
  const auto& [grid, block, shared_bytes, cluster, is_cooperative] = shape;
  std::vector<CUlaunchAttribute> attributes;
  if (shape.has_clusters()) {
    KERNDIFF_DRIVER(cuFuncSetAttribute)(kernel, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                        1);
    attributes.push_back({.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                          .value = {.clusterDim = {cluster[0], cluster[1], cluster[2]}}});
  }
  if (is_cooperative) {
    attributes.push_back({.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}});
  }
  if (attributes.empty()) {
    return KERNDIFF_DRIVER(cuLaunchKernel)(kernel, grid[0], grid[1], grid[2], block[0], block[1],
                                           block[2], shared_bytes, nullptr, parameters, nullptr);
  }
  const CUlaunchConfig config{
      grid[0],  grid[1],      grid[2], block[0],          block[1],
      block[2], shared_bytes, nullptr, attributes.data(), static_cast<unsigned>(attributes.size())};
  return KERNDIFF_DRIVER(cuLaunchKernelEx)(&config, kernel, parameters, nullptr);
}

Execution Context::execute(CUfunction kernel, const Launch& shape, void** parameters) const {
  if (shape.shared_bytes > 0) {
    // Static and dynamic memory share the default limit. If the device has less than is asked for,
    // it is the launch that reports it.
    KERNDIFF_DRIVER(cuFuncSetAttribute)(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        static_cast<int>(shape.shared_bytes));
  }
  CUevent begin = record_event();
  CUresult status = start(kernel, shape, parameters);
  if (status != CUDA_SUCCESS) {
    return {.failure = failure(status, Stage::launch)};
  }
  CUevent end = record_event();
  status = KERNDIFF_DRIVER(cuCtxSynchronize)();
  Execution execution;
  if (status != CUDA_SUCCESS) {
    execution.failure = failure(status, Stage::execute);
  } else {
    execution.kernel_microseconds = microseconds_between(begin, end);
  }
  const KerndiffEmulatorReport story = report();
  execution.approximated = story.approximated;
  execution.unspecified = story.unspecified;
  execution.fusable = story.fusable;
  execution.hazard = story.hazard;
  execution.barriers = story.barriers;
  execution.overflowed_stack = story.overflowed_stack;
  execution.instructions = story.instructions;
  return execution;
}

}  // namespace kerndiff
