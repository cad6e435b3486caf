#pragma once

#include <cuda.h>
#include <array>

namespace kerndiff::emulator {

struct ResultName {
  CUresult code;
  const char* name;
  const char* description;
};

#define KERNDIFF_RESULT(code, description) {code, #code, description}

/// Every result that the emulator returns.
inline constexpr auto result_names = std::to_array<ResultName>({
    KERNDIFF_RESULT(CUDA_SUCCESS, "no error"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    KERNDIFF_RESULT(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not been called"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_DEVICE, "no such device"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_IMAGE, "the image is neither PTX nor machine code"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_CONTEXT, "no valid context"),
    KERNDIFF_RESULT(CUDA_ERROR_NO_BINARY_FOR_GPU, "the image has no code for this device"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_PTX, "the PTX is not valid"),
    KERNDIFF_RESULT(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_HANDLE, "invalid handle"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_FOUND, "no such symbol"),
    KERNDIFF_RESULT(CUDA_ERROR_ILLEGAL_ADDRESS, "a thread used an illegal address"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_TIMEOUT, "the kernel cannot finish"),
    KERNDIFF_RESULT(CUDA_ERROR_ASSERT, "a device-side assertion failed"),
    KERNDIFF_RESULT(CUDA_ERROR_ILLEGAL_INSTRUCTION, "a thread met an illegal instruction"),
    KERNDIFF_RESULT(CUDA_ERROR_MISALIGNED_ADDRESS, "a thread used a misaligned address"),
    KERNDIFF_RESULT(CUDA_ERROR_INVALID_PC, "a thread jumped to where there is no code"),
    KERNDIFF_RESULT(CUDA_ERROR_LAUNCH_FAILED, "the kernel trapped"),
    KERNDIFF_RESULT(CUDA_ERROR_NOT_SUPPORTED, "the emulator lacks a feature"),
    KERNDIFF_RESULT(CUDA_ERROR_UNKNOWN, "the emulator itself failed"),
});

#undef KERNDIFF_RESULT

}  // namespace kerndiff::emulator
