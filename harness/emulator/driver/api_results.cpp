// The exports that describe results. In all api files, cuda.h gives each call its versioned name.

#include <cuda.h>
#include <algorithm>
#include <array>

#include "harness/emulator/driver/state.hpp"
#include "harness/emulator/extension.hpp"

using namespace kerndiff::emulator;

namespace {

struct ResultName {
  CUresult code;
  const char* name;
  const char* description;
};

#define KERNDIFF_RESULT(code, description) {code, #code, description}

constexpr auto result_names = std::to_array<ResultName>({
    KERNDIFF_RESULT(CUDA_SUCCESS, "no error"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    KERNDIFF_RESULT(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not been called"),
    KERNDIFF_RESULT(CUDA_ERROR_DEINITIALIZED, "the driver is shutting down"),
    KERNDIFF_RESULT(CUDA_ERROR_PROFILER_DISABLED, "profiling is turned off"),
    KERNDIFF_RESULT(CUDA_ERROR_PROFILER_NOT_INITIALIZED, "the profiler has not been set up"),
    KERNDIFF_RESULT(CUDA_ERROR_PROFILER_ALREADY_STARTED, "the profiler is running already"),
    KERNDIFF_RESULT(CUDA_ERROR_PROFILER_ALREADY_STOPPED, "the profiler is not running"),
    KERNDIFF_RESULT(CUDA_ERROR_STUB_LIBRARY, "the library is a stub, and no driver"),
    KERNDIFF_RESULT(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, "the call needs a newer driver"),
    KERNDIFF_RESULT(CUDA_ERROR_DEVICE_UNAVAILABLE, "the device is busy"),
    KERNDIFF_RESULT(CUDA_ERROR_NO_DEVICE, "there is no device"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_DEVICE, "no such device"),
    KERNDIFF_RESULT(CUDA_ERROR_DEVICE_NOT_LICENSED, "the device has no licence"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_IMAGE, "the image is neither PTX nor machine code"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_CONTEXT, "no valid context"),
    KERNDIFF_RESULT(CUDA_ERROR_CONTEXT_ALREADY_CURRENT, "the context is current already"),
    KERNDIFF_RESULT(CUDA_ERROR_MAP_FAILED, "the memory could not be mapped"),
    KERNDIFF_RESULT(CUDA_ERROR_UNMAP_FAILED, "the memory could not be unmapped"),
    KERNDIFF_RESULT(CUDA_ERROR_ARRAY_IS_MAPPED, "the array is still mapped"),
    KERNDIFF_RESULT(CUDA_ERROR_ALREADY_MAPPED, "the resource is mapped already"),
    KERNDIFF_RESULT(CUDA_ERROR_NO_BINARY_FOR_GPU, "the image has no code for this device"),
    KERNDIFF_RESULT(CUDA_ERROR_ALREADY_ACQUIRED, "the resource has been acquired already"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_MAPPED, "the resource is not mapped"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_MAPPED_AS_ARRAY, "the mapping is not an array"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_MAPPED_AS_POINTER, "the mapping is not a pointer"),
    KERNDIFF_RESULT(CUDA_ERROR_ECC_UNCORRECTABLE, "the device's memory is damaged"),
    KERNDIFF_RESULT(CUDA_ERROR_UNSUPPORTED_LIMIT, "the device has no such limit"),
    KERNDIFF_RESULT(CUDA_ERROR_CONTEXT_ALREADY_IN_USE, "another thread has the context"),
    KERNDIFF_RESULT(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "the devices cannot reach each other"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_PTX, "the PTX is not valid"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_GRAPHICS_CONTEXT, "no valid graphics context"),
    KERNDIFF_RESULT(CUDA_ERROR_NVLINK_UNCORRECTABLE, "a link between devices has failed"),
    KERNDIFF_RESULT(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "the compiler for PTX is missing"),
    KERNDIFF_RESULT(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"),
    KERNDIFF_RESULT(CUDA_ERROR_JIT_COMPILATION_DISABLED, "compiling PTX is turned off"),
    KERNDIFF_RESULT(CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, "the device has no such affinity"),
    KERNDIFF_RESULT(CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC, "a kernel may not synchronise the device"),
    KERNDIFF_RESULT(CUDA_ERROR_CONTAINED, "the device has confined an error"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_SOURCE, "the source is not valid"),
    KERNDIFF_RESULT(CUDA_ERROR_FILE_NOT_FOUND, "no such file"),
    KERNDIFF_RESULT(CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, "a shared object lacks a symbol"),
    KERNDIFF_RESULT(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "a shared object could not start"),
    KERNDIFF_RESULT(CUDA_ERROR_OPERATING_SYSTEM, "a system call failed"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_HANDLE, "invalid handle"),
    KERNDIFF_RESULT(CUDA_ERROR_ILLEGAL_STATE, "the resource is in the wrong state"),
    KERNDIFF_RESULT(CUDA_ERROR_LOSSY_QUERY, "the answer would leave something out"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_FOUND, "no such symbol"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_READY, "the work is not over yet"),
    KERNDIFF_RESULT(CUDA_ERROR_ILLEGAL_ADDRESS, "a thread used an illegal address"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                    "the launch needs more than the device has"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_TIMEOUT, "the kernel cannot finish"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING,
                    "the launch mixes modes of texturing"),
    KERNDIFF_RESULT(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "access to the peer is on already"),
    KERNDIFF_RESULT(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "access to the peer is off"),
    KERNDIFF_RESULT(CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE, "the primary context is in use"),
    KERNDIFF_RESULT(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context no longer exists"),
    KERNDIFF_RESULT(CUDA_ERROR_ASSERT, "a device-side assertion failed"),
    KERNDIFF_RESULT(CUDA_ERROR_TOO_MANY_PEERS, "there is no room for another peer"),
    KERNDIFF_RESULT(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the memory is registered already"),
    KERNDIFF_RESULT(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "the memory is not registered"),
    KERNDIFF_RESULT(CUDA_ERROR_HARDWARE_STACK_ERROR, "a thread damaged or overflowed its stack"),
    KERNDIFF_RESULT(CUDA_ERROR_ILLEGAL_INSTRUCTION, "a thread met an illegal instruction"),
    KERNDIFF_RESULT(CUDA_ERROR_MISALIGNED_ADDRESS, "a thread used a misaligned address"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_ADDRESS_SPACE,
                    "a thread used an address in the wrong space"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_PC, "a thread jumped to where there is no code"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_FAILED, "the kernel trapped"),
    KERNDIFF_RESULT(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "the blocks cannot all run at once"),
    KERNDIFF_RESULT(CUDA_ERROR_TENSOR_MEMORY_LEAK, "the kernel did not free its tensor memory"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_PERMITTED, "the call is not allowed"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_SUPPORTED, "the emulator lacks a feature"),
    KERNDIFF_RESULT(CUDA_ERROR_SYSTEM_NOT_READY, "the system is not ready for work"),
    KERNDIFF_RESULT(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "the parts of the driver differ in version"),
    KERNDIFF_RESULT(CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
                    "the device has no forward compatibility"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_CONNECTION_FAILED, "MPS cannot be reached"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_RPC_FAILURE, "a request to MPS failed"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_SERVER_NOT_READY, "MPS takes no clients yet"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_MAX_CLIENTS_REACHED, "MPS has no room for another client"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED,
                    "MPS has no room for another connection"),
    KERNDIFF_RESULT(CUDA_ERROR_MPS_CLIENT_TERMINATED, "MPS has ended this client"),
    KERNDIFF_RESULT(CUDA_ERROR_CDP_NOT_SUPPORTED, "kernels cannot launch kernels here"),
    KERNDIFF_RESULT(CUDA_ERROR_CDP_VERSION_MISMATCH, "versions of dynamic parallelism are mixed"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the call cannot be captured"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "an earlier error spoiled the capture"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_MERGE, "the call would merge two captures"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began in another stream"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a branch of the capture was not joined"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, "the capture would depend on other work"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                    "the legacy stream would wait for a capture"),
    KERNDIFF_RESULT(CUDA_ERROR_CAPTURED_EVENT, "the event was recorded in a capture"),
    KERNDIFF_RESULT(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread"),
    KERNDIFF_RESULT(CUDA_ERROR_TIMEOUT, "the wait took too long"),
    KERNDIFF_RESULT(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "the graph cannot be updated so"),
    KERNDIFF_RESULT(CUDA_ERROR_EXTERNAL_DEVICE, "a device outside CUDA has failed"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_CLUSTER_SIZE, "the cluster cannot have this shape"),
    KERNDIFF_RESULT(CUDA_ERROR_FUNCTION_NOT_LOADED, "the kernel is not loaded"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_RESOURCE_TYPE, "the resource is of the wrong type"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION,
                    "the resources do not suit the call"),
    KERNDIFF_RESULT(CUDA_ERROR_KEY_ROTATION, "the keys could not be changed"),
    KERNDIFF_RESULT(CUDA_ERROR_UNKNOWN, "the emulator itself failed"),
});

#undef KERNDIFF_RESULT

CUresult describe_result(CUresult code, const char* ResultName::* field, const char** text) {
  if (text == nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  const auto* found = std::ranges::find(result_names, code, &ResultName::code);
  *text = found == result_names.end() ? nullptr : found->*field;
  return *text == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

}  // namespace

void kerndiff_emulator_report(KerndiffEmulatorReport* report) {
  const Outcome& latest = this_thread().latest;
  *report = {latest.message.c_str(),  latest.unspecified.c_str(),
             latest.faulting_threads, latest.approximated,
             latest.fusable,          latest.hazard.c_str(),
             latest.barriers,         latest.overflowed_stack,
             latest.instructions};
}

void kerndiff_emulator_coverage(void* module, void* client,
                                void (*visit)(void*, const KerndiffEmulatorInstruction*)) {
  in_driver([&] {
    const LoadedModule& loaded = driver().code.modules.at(static_cast<CUmodule>(module));
    loaded.coverage.for_each_instruction(
        loaded.image->module().program(),
        [&](const KerndiffEmulatorInstruction& instruction) { visit(client, &instruction); });
  });
}

CUresult cuGetErrorName(CUresult code, const char** name) {
  return describe_result(code, &ResultName::name, name);
}

CUresult cuGetErrorString(CUresult code, const char** description) {
  return describe_result(code, &ResultName::description, description);
}
