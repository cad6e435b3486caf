// The hooks of the calls that hand out functions.

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/exports.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::capture {
namespace {

/// The driver's answer for another version and other flags.
void* look_up_again(Call call, int version, cuuint64_t flags) {
  void* function = nullptr;
  call.replace_argument(1, static_cast<const void*>(&function));
  call.arguments.registers[2] = version;
  call.arguments.registers[3] = flags;
  call.replace_argument(4, nullptr);
  return call.proceed() == CUDA_SUCCESS ? function : nullptr;
}

/// The newest CUDA version that both the driver and the recorder know.
int common_version() {
  int version = 0;
  KERNDIFF_DRIVER(cuDriverGetVersion)(&version);
  return std::min(version, CUDA_VERSION);
}

/// A real driver may hand out other addresses than it exports. Then a hooked function is known by
/// being what the driver gives for the version of CUDA that the export stands for.
bool stands_for(const Export& candidate, void* function, const Call& call) {
  if (!candidate.is_hooked || driver_function(candidate.name) == nullptr) {
    return false;
  }
  constexpr int first_lookup_version = 11030;
  const bool is_first_lookup = std::string_view(candidate.name) == "cuGetProcAddress";
  return function == look_up_again(call, is_first_lookup ? first_lookup_version : common_version(),
                                   is_per_thread(candidate.name)
                                       ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                       : CU_GET_PROC_ADDRESS_LEGACY_STREAM);
}

void* entry_for(void* function, const std::vector<Export>& exports, const Call& call) {
  const bool wants_per_thread =
      (call.argument<cuuint64_t>(3) & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  std::vector<Export> candidates;
  for (const bool per_thread : {wants_per_thread, !wants_per_thread}) {
    std::copy_if(exports.rbegin(), exports.rend(), std::back_inserter(candidates),
                 [&](const Export& each) { return is_per_thread(each.name) == per_thread; });
  }
  auto found = std::ranges::find(candidates, function,
                                 [](const Export& each) { return driver_function(each.name); });
  if (found == candidates.end()) {
    found = std::ranges::find_if(
        candidates, [&](const Export& each) { return stands_for(each, function, call); });
  }
  return found == candidates.end() ? function : found->entry;
}

CUresult get_function(Call& call, const char* name, void** function) {
  const CUresult result = call.proceed();
  if (name == nullptr || (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_FOUND)) {
    return result;
  }
  const std::vector<Export> exports = exports_of(name);
  if (result == CUDA_SUCCESS && *function != nullptr) {
    *function = entry_for(*function, exports, call);
    return result;
  }
  const auto is_there = [](const Export& each) { return driver_function(each.name) != nullptr; };
  if (!is_emulated() || exports.empty() || std::ranges::any_of(exports, is_there)) {
    return result;
  }
  // Clients look up far more than they call, so what the emulator lacks stops them only at a call.
  *function =
      std::ranges::find_if_not(exports.rbegin(), exports.rend(), is_per_thread, &Export::name)
          ->entry;
  auto* const status = call.argument<CUdriverProcAddressQueryResult*>(4);
  if (call.name == "cuGetProcAddress_v2" && status != nullptr) {
    *status = CU_GET_PROC_ADDRESS_SUCCESS;
  }
  return CUDA_SUCCESS;
}

/// The tables are private to NVIDIA's libraries. The compilers carry on without them, and all
/// others would fail with an error that says nothing of the cause.
CUresult get_export_table(Call& call) {
  if (!is_emulated()) {
    return call.proceed();
  }
  Dl_info caller{};
  const bool is_known = dladdr(call.return_address, &caller) != 0 && caller.dli_fname != nullptr;
  const std::string file = is_known ? Path(caller.dli_fname).filename() : "a library";
  constexpr std::array compilers{"libnvrtc", "libnvvm", "libnvJitLink", "libnvfatbin"};
  if (std::ranges::any_of(compilers, [&](const char* each) { return file.starts_with(each); })) {
    return call.proceed();
  }
  stop(
      fmt::format("{} needs a GPU: it calls cuGetExportTable, as NVIDIA's closed libraries and "
                  "NVIDIA's own runtime do; a program that is built under `kerndiff capture` gets "
                  "a runtime that needs none",
                  file));
}

}  // namespace

std::span<const Hook> lookup_hooks() {
  static constexpr std::array hooks{
      hook<get_function>("cuGetProcAddress"),
      hook<get_function>("cuGetProcAddress_v2"),
      hook<get_export_table>("cuGetExportTable"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
