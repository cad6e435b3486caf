// Checks the part of the runtime API that its argument names, and prints "ok".

#include <cuda.h>
#include <cuda_profiler_api.h>

#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

__constant__ int factors[4] = {1, 2, 3, 4};
__device__ int total;
__managed__ int shared_count = 5;

__global__ void add(int* data, int amount) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}
__global__ void scale(int* data, int factor) { data[threadIdx.x] *= factor; }
__global__ void sum_factors() { atomicAdd(&total, factors[threadIdx.x]); }
__global__ void count_up() { ++shared_count; }
__global__ void use_shared(int* data) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[32];
  fixed[threadIdx.x] = dynamic[15000 + threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[0] = fixed[31] + dynamic[15030];
}

int* zeros(int count = 32) {
  int* data;
  OK(cudaMalloc(&data, count * sizeof(int)));
  OK(cudaMemset(data, 0, count * sizeof(int)));
  return data;
}

int read(const int* data) {
  int value;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault));
  return value;
}

cudaStream_t new_stream() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  return stream;
}

void increment(void* counter) { ++*static_cast<int*>(counter); }

#include "graphs.cuh"

void devices() {
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  CHECK(properties.warpSize == 32 && properties.maxThreadsDim[2] == 64 && properties.major >= 7);
  CHECK(properties.totalConstMem == 65536 && properties.managedMemory == 1);
  int value;
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  CHECK(properties.sharedMemPerBlockOptin == value);
  OK(cudaChooseDevice(&value, &properties));
  CHECK(value == 0);
  OK(cudaGetDeviceCount(&value));
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(value));
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  unsigned flags;
  OK(cudaGetDeviceFlags(&flags));
  CHECK(flags == (cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  size_t limit;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  CHECK(limit == 16 << 20);
  OK(cudaProfilerStart());
  OK(cudaProfilerStop());
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void memory() {
  alignas(4096) static int registered[1024];
  int *managed, *pinned, *mapped, *ordered, *nothing;
  OK(cudaMalloc(&nothing, 0));
  CHECK(nothing == nullptr);
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&nothing, size_t{1} << 60));
  OK(cudaMallocManaged(&managed, 128));
  OK(cudaMallocHost(&pinned, 128));
  CHECK(type_of(registered) == cudaMemoryTypeUnregistered);
  OK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, registered, 0));
  CHECK(type_of(managed) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);
  CHECK(type_of(zeros() + 1) == cudaMemoryTypeDevice);
  *managed = 1, *pinned = 2, *registered = 3;
  OK(cudaMemPrefetchAsync(managed, 128, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
  for (int* data : {managed, pinned, mapped}) {
    add<<<1, 1>>>(data, 10);
  }
  OK(cudaDeviceSynchronize());
  CHECK(*managed == 11 && *pinned == 12 && *registered == 13);
  OK(cudaMallocAsync(&ordered, 4, 0));
  OK(cudaMemcpyAsync(ordered, pinned, 4, cudaMemcpyHostToDevice));
  CHECK(read(ordered) == 12);
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(ordered, pinned, 4, cudaMemcpyKind(7)));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(zeros(), registered, 4096, cudaMemcpyHostToDevice));
  OK(cudaFreeAsync(ordered, 0));
  OK(cudaHostUnregister(registered));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
  GIVES(cudaErrorInvalidValue, cudaFree(managed));
}

void boxes() {
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, {5, 4, 3}));
  OK(cudaMemset3D(box, '.', {5, 4, 3}));
  OK(cudaMemset2D(box.ptr, box.pitch, 'x', 2, 2));
  char letters[] = "abcdefgh";
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {letters, 2, 2, 2};
  copy.dstPtr = box;
  copy.dstPos = {3, 1, 1};
  copy.extent = {2, 2, 2};
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  std::string seen(60, ' ');
  OK(cudaMemcpy2D(&seen[0], 5, box.ptr, box.pitch, 5, 12, cudaMemcpyDeviceToHost));
  CHECK(seen == "xx...xx............." "........ab...cd....." "........ef...gh.....");
  GIVES(cudaErrorInvalidPitchValue,
        cudaMemcpy2D(&seen[0], 4, box.ptr, box.pitch, 5, 2, cudaMemcpyDeviceToHost));
}

void symbols() {
  int value = 30;
  OK(cudaMemcpyToSymbol(factors, &value, 4, 8));
  sum_factors<<<1, 4>>>();
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  CHECK(value == 37);
  GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(factors, &value, 4, 16));
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(value, &value, 4));
  shared_count += 1;
  count_up<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, shared_count, 4));
  CHECK(value == 7 && shared_count == 7);

  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  CHECK(value == 0 && shared_count == 5);
}

void streams() {
  int least, greatest, priority, calls = 0;
  cudaStream_t first = new_stream(), second;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest));
  OK(cudaStreamGetPriority(second, &priority));
  CHECK(priority == greatest);
  cudaEvent_t start, end;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  int* data = zeros();
  add<<<1, 1, 0, first>>>(data, 2);
  OK(cudaEventRecord(start, first));
  OK(cudaStreamWaitEvent(second, start));
  scale<<<1, 1, 0, second>>>(data, 3);
  OK(cudaLaunchHostFunc(second, increment, &calls));
  OK(cudaStreamAddCallback(
      second, [](cudaStream_t, cudaError_t, void* counter) { increment(counter); }, &calls, 0));
  OK(cudaEventRecord(end, second));
  OK(cudaEventSynchronize(end));
  float milliseconds = -1;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(calls == 2 && milliseconds >= 0 && read(data) == 6);
  OK(cudaStreamDestroy(first));
}

int launch_and_give(int* data) {
  add<<<1, 2>>>(data, 1);
  return 10;
}

void launches() {
  int* data = zeros();
  add<<<2, 4>>>(data, launch_and_give(data));
  CHECK(read(data + 1) == 11 && read(data + 7) == 10 && read(data + 8) == 0);
  const cudaLaunchConfig_t config{1, 1};
  OK(cudaLaunchKernelEx(&config, scale, data, 2));
  int amount = 1;
  void* arguments[] = {&data, &amount};
  OK(cudaLaunchCooperativeKernel(add, 1, 1, arguments));
  CHECK(read(data) == 23);
  GIVES(cudaErrorInvalidConfiguration, cudaLaunchKernel(add, 1, 1025, arguments));
  GIVES(cudaErrorInvalidConfiguration, cudaLaunchKernel(add, 0, 1, arguments));
  GIVES(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(increment, 1, 1, arguments));

  GIVES(cudaErrorInvalidValue, cudaLaunchKernel(use_shared, 1, 32, arguments, 62000));
  OK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 62000));
  use_shared<<<1, 32, 62000>>>(data);
  CHECK(read(data) == 61);
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, use_shared));
  CHECK(attributes.sharedSizeBytes == 128 && attributes.maxDynamicSharedSizeBytes == 62000);
  int grid, block;
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add));
  CHECK(grid > 0 && block >= 32);
}

void errors() {
  CHECK(std::string(cudaGetErrorName(cudaErrorInvalidPitchValue)) == "cudaErrorInvalidPitchValue");
  CHECK(std::string(cudaGetErrorString(cudaErrorInvalidPitchValue)) == "invalid pitch value");
  CHECK(std::string(cudaGetErrorString(cudaErrorECCUncorrectable)) == "ecc uncorrectable");
  add<<<1, 0>>>(nullptr, 1);
  std::thread([] { CHECK(cudaGetLastError() == cudaSuccess); }).join();
  GIVES(cudaErrorInvalidConfiguration, cudaPeekAtLastError());
  CHECK(cudaGetLastError() == cudaSuccess);

  add<<<1, 1>>>(nullptr, 1);
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  int* data;
  GIVES(cudaErrorIllegalAddress, cudaMalloc(&data, 4));
  CHECK(cudaGetLastError() == cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
  data = zeros();
  add<<<1, 1>>>(data, 1);
  CHECK(read(data) == 1);
}

void threads() {
  std::vector<std::thread> workers;
  for (int number = 1; number <= 6; ++number) {
    workers.emplace_back([number] {
      int* data = zeros();
      for (int round = 0; round < 20; ++round) {
        add<<<1, 32, 0, cudaStreamPerThread>>>(data, number);
      }
      CHECK(read(data + 31) == 20 * number);
      OK(cudaFree(data));
    });
  }
  for (std::thread& worker : workers) {
    worker.join();
  }
}

void driver_contexts() {
  CUcontext own, current;
  CHECK(cuInit(0) == CUDA_SUCCESS && cuCtxCreate(&own, nullptr, 0, 0) == CUDA_SUCCESS);
  int* data = zeros();
  int amount = 4;
  void* arguments[] = {&data, &amount};
  cudaFunction_t function;
  OK(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(add)));
  void* launch;
  OK(cudaGetDriverEntryPointByVersion("cuLaunchKernel", &launch, 12000, cudaEnableDefault));
  CHECK(reinterpret_cast<decltype(&cuLaunchKernel)>(launch)(function, 1, 1, 1, 1, 1, 1, 0, nullptr,
                                                            arguments, nullptr) == CUDA_SUCCESS);
  CHECK(read(data) == 4 && cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == own);
  CHECK(cuCtxDestroy(own) == CUDA_SUCCESS);
  data = zeros();
  add<<<1, 1>>>(data, 9);
  CHECK(read(data) == 9);
}

__global__ void sample(int* out, cudaTextureObject_t image, cudaSurfaceObject_t surface) {
  *out = static_cast<int>(tex2D<float>(image, 2, 1.5f));
  surf2Dwrite(-1.f, surface, 2 * sizeof(float), 0);
}

void textures() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaChannelFormatDesc three{32, 32, 32, 0, cudaChannelFormatKindFloat};
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaArray_t& made = resource.res.array.array;
  GIVES(cudaErrorInvalidChannelDescriptor, cudaMallocArray(&made, &three, 4, 2));
  OK(cudaMallocArray(&made, &format, 4, 2, cudaArraySurfaceLoadStore));
  float rows[2][5] = {{0, 1, 2, 3, 99}, {10, 20, 40, 80, 99}};
  OK(cudaMemcpy2DToArray(made, 0, 0, rows, sizeof rows[0], 16, 2, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue,
        cudaMemcpy2DToArray(made, 4, 0, rows, sizeof rows[0], 16, 2, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t image;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &resource));
  int* data = zeros();
  sample<<<1, 1>>>(data, image, surface);
  CHECK(read(data) == 30);
  float pair[2];
  OK(cudaMemcpy2DFromArray(pair, sizeof pair, made, 4, 0, sizeof pair, 1, cudaMemcpyDeviceToHost));
  CHECK(pair[0] == 1 && pair[1] == -1);
  OK(cudaDestroyTextureObject(image));
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(made));
}

void array() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t made;
  cudaMallocMipmappedArray(&made, &format, {4}, 2);
}

void driver_call_in_capture() {
  cudaStream_t stream = new_stream();
  int* data = zeros();
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cuMemsetD8Async(reinterpret_cast<CUdeviceptr>(data), 1, 4, stream);
}

// Made before main, and destroyed after it.
struct Static {
  int* data = nullptr;
  ~Static() {
    if (data != nullptr) {
      CHECK(read(data) == 0);
      OK(cudaFree(data));
    }
  }
} with_destructor;

void static_destructor() { with_destructor.data = zeros(); }

int main(int, char** arguments) {
#define PART(name) {#name, name}
  const std::map<std::string, void (*)()> parts{
      PART(devices),        PART(memory),       PART(boxes),           PART(symbols),
      PART(streams),        PART(launches),     PART(errors),          PART(threads),
      PART(driver_contexts), PART(array),       PART(static_destructor), PART(explicit_graph),
      PART(captured_graph), PART(bad_captures), PART(graph_memory),    PART(user_objects),
      PART(driver_call_in_capture), PART(textures)};
  parts.at(arguments[1])();
  std::puts("ok");
}
