// The exports that describe the driver and the device.

#include <cuda.h>
#include <algorithm>
#include <cstdio>
#include <string_view>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

// Their header comes in a package of its own.
extern "C" CUresult cuProfilerStart();
extern "C" CUresult cuProfilerStop();

namespace {

constexpr std::string_view device_uuid = "kerndiff-emulate";
constexpr const char* pci_address = "0000:01:00.0";

}  // namespace

CUresult cuInit(unsigned flags) {
  return guarded([&] {
    require(flags == 0, "cuInit takes no flags");
    initialize();
  });
}

CUresult cuDriverGetVersion(int* version) {
  return guarded([&] { *not_null(version) = Settings::from_environment().cuda_version; });
}

CUresult cuDeviceGetCount(int* count) {
  return in_driver([&] { *not_null(count) = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return on_device(ordinal, [&] { *not_null(device) = ordinal; });
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
  return on_device(device,
                   [&] { std::snprintf(not_null(name), std::max(capacity, 0), "emulator"); });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  static_assert(device_uuid.size() == sizeof uuid->bytes);
  return on_device(device, [&] { device_uuid.copy(not_null(uuid)->bytes, device_uuid.size()); });
}

CUresult cuDeviceGetPCIBusId(char* text, int capacity, CUdevice device) {
  return on_device(
      device, [&] { std::snprintf(not_null(text), std::max(capacity, 0), "%s", pci_address); });
}

/// The domain, or else the function, may be left out.
CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* text) {
  return in_driver([&] {
    unsigned domain = 0;
    unsigned bus = 0;
    unsigned slot = 0;
    unsigned function = 0;
    if (std::sscanf(not_null(text), "%x:%x:%x.%x", &domain, &bus, &slot, &function) < 3) {
      domain = 0;
      require(std::sscanf(text, "%x:%x.%x", &bus, &slot, &function) == 3, "this is no PCI address");
    }
    require(domain == 0 && bus == 1 && slot == 0 && function == 0, "there is no such device",
            CUDA_ERROR_INVALID_DEVICE);
    *not_null(device) = 0;
  });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  return on_device(device, [&] { *not_null(bytes) = device_memory_bytes; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return on_device(device, [&] { *not_null(value) = device_attribute(attribute); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return on_device(device, [&] {
    *not_null(major) = device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    *not_null(minor) = device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  });
}

CUresult cuDeviceGetExecAffinitySupport(int* is_supported, CUexecAffinityType, CUdevice device) {
  return on_device(device, [&] { *not_null(is_supported) = 0; });
}

/// A device is not its own peer.
CUresult cuDeviceCanAccessPeer(int* can_access, CUdevice device, CUdevice peer) {
  return on_device(device | peer, [&] { *not_null(can_access) = 0; });
}

CUresult cuDeviceGetP2PAttribute(int*, CUdevice_P2PAttribute, CUdevice, CUdevice) {
  return in_driver([] { throw Error(CUDA_ERROR_INVALID_DEVICE, "there is only one device"); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned) {
  return in_context([&](Context&) {
    driver().contexts.at(peer);
    throw Error(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "there is only one device");
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return in_context([&](Context&) {
    driver().contexts.at(peer);
    throw Error(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "there is only one device");
  });
}

/// As on a GPU with no profiler attached, these do nothing.
CUresult cuProfilerStart() {
  return cuCtxSynchronize();
}

CUresult cuProfilerStop() {
  return cuCtxSynchronize();
}
