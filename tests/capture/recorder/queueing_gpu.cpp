// A "GPU" for one host thread that behaves as a real driver does where the recorder could go wrong.
// Work waits in its stream until someone asks for it, a wait spoils a graph capture, images are
// machine code, and cuGetProcAddress gives an address for cuLaunchKernel that is no export.

#include <cuda.h>

#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "harness/capture/format/code.hpp"
#include "harness/ptx/link.hpp"
#include "harness/support/shared_library.hpp"
#include "tests/capture/recorder/fat_binary.hpp"

#define EMULATED(function) KERNDIFF_IMPORT(kerndiff::SharedLibrary(EMULATOR), function)

using namespace kerndiff::capture;

namespace {

/// It gives CUDA_ERROR_NOT_READY for as long as it cannot be done.
using Work = std::function<CUresult()>;

auto& queues = *new std::map<CUstream, std::deque<Work>>();
std::optional<CUstream> captured;
bool is_capture_spoiled = false;
CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
std::vector<std::string> link_inputs;
std::string linked_image;

CUresult enqueue(CUstream stream, const Work& work) {
  if (captured != stream) {
    queues[stream == CU_STREAM_LEGACY ? nullptr : stream].push_back(work);
  }
  return CUDA_SUCCESS;
}

/// Does one piece of work at most.
CUresult advance(CUstream stream) {
  if (captured && (captured == stream || capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED)) {
    is_capture_spoiled = true;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  }
  std::deque<Work>& queue = queues[stream == CU_STREAM_LEGACY ? nullptr : stream];
  if (queue.empty()) {
    return EMULATED(cuCtxSynchronize)();
  }
  if (queue.front()() != CUDA_ERROR_NOT_READY) {
    queue.pop_front();
  }
  return CUDA_ERROR_NOT_READY;
}

CUresult drain(CUstream stream) {
  CUresult result = CUDA_ERROR_NOT_READY;
  while (result == CUDA_ERROR_NOT_READY) {
    result = advance(stream);
  }
  return result;
}

/// What nvcc made has its PTX on record, and a test's own fat binary has it inside.
std::string ptx_for(const void* image) {
  const std::optional<Code> code = find_code(image_at(image));
  return code && code->units.at(0).compiler == kerndiff::CudaCompiler::nvcc ? code->ptx
                                                                            : ptx_in(image);
}

CUresult queue_launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      CUstream stream, void** parameters, void** extra) {
  if (block_x * block_y * block_z > 1024) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  std::vector<std::string> values;
  for (std::size_t offset = 0, size = 0;
       EMULATED(cuFuncGetParamInfo)(function, values.size(), &offset, &size) == CUDA_SUCCESS ||
       EMULATED(cuKernelGetParamInfo)(reinterpret_cast<CUkernel>(function), values.size(), &offset,
                                      &size) == CUDA_SUCCESS;) {
    values.emplace_back(extra != nullptr ? static_cast<char*>(extra[1]) + offset
                                         : static_cast<char*>(parameters[values.size()]),
                        size);
  }
  return enqueue(stream, [=]() mutable {
    std::vector<void*> pointers;
    for (std::string& value : values) {
      pointers.push_back(value.data());
    }
    return EMULATED(cuLaunchKernel)(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                    shared_bytes, nullptr, pointers.data(), nullptr);
  });
}

}  // namespace

extern "C" {

// NOLINTBEGIN(readability-identifier-naming)
/// An indirect function is the one way for dlsym to find a name here and yet give null.
void (*resolve_to_nothing())() {
  return nullptr;
}
[[gnu::ifunc("resolve_to_nothing")]] void kerndiff_emulator_report();

CUresult cuLaunchKernel_ptsz(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                             unsigned block_x, unsigned block_y, unsigned block_z,
                             unsigned shared_bytes, CUstream stream, void** parameters,
                             void** extra) {
  return queue_launch(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                      stream == nullptr ? CU_STREAM_PER_THREAD : stream, parameters, extra);
}
// NOLINTEND(readability-identifier-naming)
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  return queue_launch(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                      stream, parameters, extra);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** parameters,
                          void** extra) {
  return queue_launch(function, config->gridDimX, config->gridDimY, config->gridDimZ,
                      config->blockDimX, config->blockDimY, config->blockDimZ,
                      config->sharedMemBytes, config->hStream, parameters, extra);
}

CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  const CUresult result = EMULATED(cuGetProcAddress_v2)(name, function, version, flags, status);
  if (std::string_view(name) == "cuLaunchKernel") {
    *function = reinterpret_cast<void*>(flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                            ? cuLaunchKernel_ptsz
                                            : queue_launch);
  }
  return result;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::snprintf(name, size, "Queueing GPU");
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) {
  return advance(stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return drain(stream);
}

CUresult cuCtxSynchronize() {
  for (const auto& [stream, queue] : queues) {
    drain(stream);
  }
  return EMULATED(cuCtxSynchronize)();
}

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value,
                                unsigned /*flags*/) {
  return enqueue(stream, [=] {
    return *reinterpret_cast<cuuint32_t*>(address) >= value ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return enqueue(stream, [=] { return EMULATED(cuMemsetD32_v2)(to, value, count); });
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return enqueue(stream, [=] { return EMULATED(cuMemcpyDtoH_v2)(to, from, size); });
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t size) {
  drain(nullptr);
  return EMULATED(cuMemcpyDtoH_v2)(to, from, size);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  drain(nullptr);
  return EMULATED(cuMemcpy)(to, from, size);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  std::swap(*mode, capture_mode);
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode /*mode*/) {
  captured = stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  *status = captured == stream ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream /*stream*/, CUgraph* /*graph*/) {
  captured.reset();
  return is_capture_spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return EMULATED(cuModuleLoadData)(module, ptx_for(image).c_str());
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* /*options*/,
                           void** /*values*/, unsigned /*count*/,
                           CUlibraryOption* /*library_options*/, void** /*library_values*/,
                           unsigned /*library_count*/) {
  return EMULATED(cuLibraryLoadData)(library, ptx_for(image).c_str(), nullptr, nullptr, 0, nullptr,
                                     nullptr, 0);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuLinkCreate_v2(unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/,
                         CUlinkState* state) {
  *state = reinterpret_cast<CUlinkState>(&link_inputs);
  return CUDA_SUCCESS;
}

CUresult cuLinkAddData_v2(CUlinkState /*state*/, CUjitInputType /*type*/, void* data,
                          size_t /*size*/, const char* /*name*/, unsigned /*count*/,
                          CUjit_option* /*options*/, void** /*values*/) {
  link_inputs.emplace_back(ptx_in(data));
  return CUDA_SUCCESS;
}

CUresult cuLinkComplete(CUlinkState /*state*/, void** image, size_t* size) {
  std::vector<kerndiff::NamedPtx> texts;
  for (const std::string& text : link_inputs) {
    texts.push_back({"input", text});
  }
  linked_image = fat_binary_of(kerndiff::join_ptx(texts).ptx);
  *image = linked_image.data();
  *size = linked_image.size();
  return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState /*state*/) {
  link_inputs.clear();
  return CUDA_SUCCESS;
}
