#include "harness/device/driver_status.hpp"

namespace kerndiff {
namespace {

/// A load runs nothing, so a kernel's fault that shows there was left by someone else.
bool refuses_code(CUresult status) {
  switch (status) {
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND:
    case CUDA_ERROR_NOT_FOUND:
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_CDP_VERSION_MISMATCH:
      return true;
    default:
      return false;
  }
}

}  // namespace

std::optional<ErrorClass> class_of(CUresult status, Stage stage) {
  if (stage == Stage::load) {
    return refuses_code(status) ? std::optional(ErrorClass::load) : std::nullopt;
  }
  switch (status) {
    case CUDA_ERROR_ASSERT:
      return ErrorClass::assertion;
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:  // What older drivers make of a trap.
      return ErrorClass::trap;
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
      return ErrorClass::illegal_address;
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      return ErrorClass::misaligned_address;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_INVALID_CLUSTER_SIZE:
      return ErrorClass::launch;
    default:
      return refuses_code(status) ? std::optional(ErrorClass::launch) : std::nullopt;
  }
}

Trouble explain_trouble(CUresult status) {
  switch (status) {
    case CUDA_ERROR_STUB_LIBRARY:
      return {"it is the toolkit's stub, which is only for linking",
              "take its folder out of LD_LIBRARY_PATH, or install NVIDIA's driver"};
    case CUDA_ERROR_NO_DEVICE:
      return {"the driver sees no GPU", "check nvidia-smi and CUDA_VISIBLE_DEVICES"};
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return {"the library and the kernel module are of different versions",
              "a reboot often mends it"};
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return {"it is a forward-compatibility library, which this GPU does not support",
              "take its folder out of LD_LIBRARY_PATH, or update the installed driver"};
    case CUDA_ERROR_SYSTEM_NOT_READY:
      return {"the system is not ready for CUDA", "check that the driver's daemons are running"};
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
      return {"another process has the GPU to itself, or its compute mode allows none",
              "check nvidia-smi, or give another --device"};
    case CUDA_ERROR_OUT_OF_MEMORY:
      return {"the device is out of memory", "see what else uses it, or give a lower --jobs"};
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTAINED:
      return {"the GPU reports a hardware error", "check nvidia-smi -q and the kernel's log"};
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
      return {"the driver cannot find its JIT compiler, libnvidia-ptxjitcompiler",
              "install it, or add its folder to LD_LIBRARY_PATH"};
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
      return {"the driver's JIT compiler is disabled on this machine"};
    case CUDA_ERROR_MPS_CONNECTION_FAILED:
    case CUDA_ERROR_MPS_RPC_FAILURE:
    case CUDA_ERROR_MPS_SERVER_NOT_READY:
    case CUDA_ERROR_MPS_MAX_CLIENTS_REACHED:
    case CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
      return {"the MPS server failed or refused the work", "use a GPU without MPS"};
    default:
      return {};
  }
}

}  // namespace kerndiff
