// The exports that write a word of memory in a stream, or wait for one.

#include <chrono>
#include <cstring>
#include <thread>
#include <type_traits>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// The caller waits in its stream's place, so only another thread can bring the value.
constexpr std::chrono::seconds longest_wait{10};

template <class Value>
std::byte* place_of_value(CUdeviceptr address) {
  require(address % sizeof(Value) == 0, "the address is misaligned");
  return driver().memory.device_bytes(address, sizeof(Value)).data();
}

template <class Value>
CUresult write_value(CUstream stream, CUdeviceptr address, Value value) {
  return on_stream(stream,
                   [&] { std::memcpy(place_of_value<Value>(address), &value, sizeof value); });
}

template <class Value>
bool ends_wait(Value found, Value value, unsigned flags) {
  switch (flags & ~CU_STREAM_WAIT_VALUE_FLUSH) {
    case CU_STREAM_WAIT_VALUE_GEQ:
      return static_cast<std::make_signed_t<Value>>(found - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ:
      return found == value;
    case CU_STREAM_WAIT_VALUE_AND:
      return (found & value) != 0;
    case CU_STREAM_WAIT_VALUE_NOR:
      return ~(found | value) != 0;
    default:
      throw Error(CUDA_ERROR_INVALID_VALUE, "there is no such condition");
  }
}

template <class Value>
CUresult wait_for_value(CUstream stream, CUdeviceptr address, Value value, unsigned flags) {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  while (true) {
    bool is_over = false;
    const CUresult result = on_stream(stream, [&] {
      Value found = 0;
      std::memcpy(&found, place_of_value<Value>(address), sizeof found);
      is_over = ends_wait(found, value, flags);
      if (!is_over && std::chrono::steady_clock::now() > deadline) {
        throw Unsupported("streams that wait for a value while their thread goes on");
      }
    });
    if (is_over || result != CUDA_SUCCESS) {
      return result;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

CUresult perform(CUstream stream, const CUstreamBatchMemOpParams& operation) {
  const auto& wait = operation.waitValue;
  const auto& write = operation.writeValue;
  switch (operation.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
      return wait_for_value(stream, wait.address, wait.value, wait.flags);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
      return wait_for_value(stream, wait.address, wait.value64, wait.flags);
    case CU_STREAM_MEM_OP_WRITE_VALUE_32:
      return write_value(stream, write.address, write.value);
    case CU_STREAM_MEM_OP_WRITE_VALUE_64:
      return write_value(stream, write.address, write.value64);
    case CU_STREAM_MEM_OP_BARRIER:
    case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
      return CUDA_SUCCESS;
    default:
      return guarded([] { throw Unsupported("this operation on memory in a stream"); });
  }
}

}  // namespace

KERNDIFF_PER_THREAD(_ptsz, cuStreamWriteValue32)
(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned) {
  return write_value(stream, address, value);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamWriteValue64)
(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned) {
  return write_value(stream, address, value);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamWaitValue32)
(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamWaitValue64)
(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamBatchMemOp)
(CUstream stream, unsigned count, CUstreamBatchMemOpParams* operations, unsigned) {
  CUresult result = on_stream(stream, [&] { not_null(operations); });
  for (unsigned index = 0; index < count && result == CUDA_SUCCESS; ++index) {
    result = perform(stream, operations[index]);
  }
  return result;
}
