#include "harness/emulator/driver/state.hpp"

#include <pthread.h>
#include <atomic>
#include <mutex>
#include <new>
#include <utility>

/// The linker sends here what would destroy this library's static objects at exit. A client's own
/// static destructors may run later, and still load a module or launch a kernel.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) {
  return 0;
}

namespace kerndiff::emulator {
namespace {

std::mutex driver_lock;
std::atomic<bool> is_initialized = false;
/// In a child that was forked while another thread was in a call, and so has half of a change.
std::atomic<bool> is_torn = false;

void check_after_fork() {
  if (driver_lock.try_lock()) {
    driver_lock.unlock();
  } else {
    is_torn = true;
  }
}

void throw_deferred_error(Context& context) {
  if (context.deferred.code == CUDA_ERROR_NOT_SUPPORTED) {
    throw std::exchange(context.deferred, {});
  }
  if (context.deferred.code != CUDA_SUCCESS) {
    throw Outcome(context.deferred);
  }
}

}  // namespace

DriverState& driver() {
  static DriverState state;
  return state;
}

/// The main thread's thread_local objects are destroyed before static ones, but its keys never are.
ThreadState& this_thread() {
  static std::atomic<std::uint64_t> threads = 0;
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* state) { delete static_cast<ThreadState*>(state); });
    return created;
  }();
  auto* state = static_cast<ThreadState*>(pthread_getspecific(key));
  if (state == nullptr) {
    state = new ThreadState{.number = ++threads};
    pthread_setspecific(key, state);
  }
  return *state;
}

void initialize() {
  if (!is_initialized.exchange(true)) {
    pthread_atfork(nullptr, nullptr, check_after_fork);
  }
}

std::uint64_t new_handle() {
  static std::uint64_t latest = 0x0e00'0000'0000;
  return latest += 16;
}

void require(bool condition, const char* complaint, CUresult code) {
  if (!condition) {
    throw Error(code, complaint);
  }
}

CUresult guarded(Action<> action) {
  try {
    action();
    return CUDA_SUCCESS;
  } catch (const Outcome& deferred) {
    this_thread().latest = deferred;
  } catch (const Error& error) {
    this_thread().latest = {error.code(), error.what()};
  } catch (const std::bad_alloc&) {
    this_thread().latest = {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"};
  } catch (const std::exception& error) {
    this_thread().latest = {CUDA_ERROR_UNKNOWN, error.what()};
  }
  return this_thread().latest.code;
}

CUresult on_device(CUdevice device, Action<> action) {
  return guarded([&] {
    require(is_initialized, "cuInit has not been called", CUDA_ERROR_NOT_INITIALIZED);
    require(!is_torn, "the process was forked during a call", CUDA_ERROR_NOT_INITIALIZED);
    require(device == 0, "there is no such device", CUDA_ERROR_INVALID_DEVICE);
    const std::lock_guard lock(driver_lock);
    action();
  });
}

Context& usable_context(CUcontext context) {
  Context* found = nullptr;
  if (context == nullptr) {
    const std::vector<CUcontext>& stack = this_thread().contexts;
    require(!stack.empty(), "no context is current", CUDA_ERROR_INVALID_CONTEXT);
    found = driver().contexts.find(stack.back());
  } else {
    found = &driver().contexts.at(context);
  }
  require(found != nullptr && found->holders > 0, "the context has been destroyed or released",
          CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *found;
}

Stream& find_stream(CUstream stream) {
  if (stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) {
    Context& context = usable_context();
    CUstream& own =
        context.default_streams[stream == CU_STREAM_PER_THREAD ? this_thread().number : 0];
    if (own == nullptr) {
      own = driver().streams.add({.context = context.handle}).handle;
    }
    stream = own;
  }
  return driver().streams.at(stream);
}

CUresult in_context(CUcontext context, Action<Context&> action) {
  return in_driver([&] {
    Context& found = usable_context(context);
    found.is_active = true;
    throw_deferred_error(found);
    action(found);
  });
}

CUresult on_stream(CUstream stream, Action<Stream&, Context&> action) {
  return in_driver([&] {
    Stream& found = find_stream(stream);
    Context& context = usable_context(found.context);
    context.is_active = true;
    throw_deferred_error(context);
    action(found, context);
  });
}

CUresult on_stream(CUstream stream, Action<> action) {
  return on_stream(stream, [&](Stream&, Context&) { action(); });
}

CUresult on_event(CUevent event, Action<Event&> action) {
  return in_driver([&] {
    Event& found = driver().events.at(event);
    throw_deferred_error(usable_context(found.context));
    action(found);
  });
}

}  // namespace kerndiff::emulator
