#include "harness/emulator/driver/state.hpp"

#include <new>

namespace kerndiff::emulator {

DriverState driver;

CUresult guarded(const std::function<void()>& action) {
  try {
    action();
    return CUDA_SUCCESS;
  } catch (const Error& error) {
    driver.latest = {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    driver.latest = {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"};
  } catch (const std::exception& error) {
    driver.latest = {CUDA_ERROR_UNKNOWN, error.what()};
  }
  return driver.latest.code;
}

CUresult on_device(CUdevice device, const std::function<void()>& action) {
  if (!driver.is_initialized) {
    return CUDA_ERROR_NOT_INITIALIZED;
  }
  return device == 0 ? guarded(action) : CUDA_ERROR_INVALID_DEVICE;
}

CUresult in_context(const std::function<void(Context&)>& action) {
  if (driver.stack.empty()) {
    return driver.is_initialized ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_NOT_INITIALIZED;
  }
  Context& context = *driver.stack.back();
  const CUresult deferred = context.take_deferred_error();
  return deferred != CUDA_SUCCESS ? deferred : guarded([&] { action(context); });
}

}  // namespace kerndiff::emulator
