#include <algorithm>

#include "harness/capture/runtime/arrays.hpp"
#include "harness/capture/runtime/releases.hpp"
#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

/// Gives work to the default stream and waits for it.
template <typename Work>
cudaError_t synchronously(const Work& work) {
  return in_context([&] {
    forbid_capture(default_stream);
    work(default_stream);
    DRIVER(cuStreamSynchronize)(default_stream);
  });
}

Copy copy_of_rows(void* destination, size_t destination_pitch, const void* source,
                  size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return checked(Copy{.srcPtr = {const_cast<void*>(source), source_pitch, width, height},
                      .dstPtr = {destination, destination_pitch, width, height},
                      .extent = {width, height, 1},
                      .kind = kind});
}

/// `x` counts bytes.
Copy copy_to_array(cudaArray_const_t array, size_t x, size_t y, const cudaPitchedPtr& rows,
                   cudaMemcpyKind kind) {
  const size_t texel = texel_bytes_of(array);
  require(x % texel == 0 && rows.xsize % texel == 0);
  return checked(Copy{.srcPtr = rows,
                      .dstArray = const_cast<cudaArray_t>(array),
                      .dstPos = {x / texel, y, 0},
                      .extent = {rows.xsize / texel, rows.ysize, 1},
                      .kind = kind});
}

Copy reversed(const Copy& copy) {
  return {copy.dstArray, copy.dstPos, copy.dstPtr, copy.srcArray,
          copy.srcPos,   copy.srcPtr, copy.extent, copy.kind};
}

/// Bytes without gaps, as a part of one of an array's rows or as whole ones.
cudaPitchedPtr rows_for(cudaArray_const_t array, const void* memory, size_t count) {
  const size_t row = description_of(array).Width * texel_bytes_of(array);
  if (count > row && count % row != 0) {
    stop_unsupported("a copy of an array that ends within a later row");
  }
  return {const_cast<void*>(memory), row, std::min(count, row), (count + row - 1) / row};
}

/// With unified addresses, the devices only have to exist.
cudaMemcpyKind between_devices(int source, int destination) {
  device_at(source);
  device_at(destination);
  return cudaMemcpyDeviceToDevice;
}

Copy peer_copy(const cudaMemcpy3DPeerParms& copy) {
  return checked(Copy{copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray, copy.dstPos,
                      copy.dstPtr, copy.extent, between_devices(copy.srcDevice, copy.dstDevice)});
}

Fill fill_of_rows(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return checked(Fill{pointer, pitch, static_cast<unsigned char>(value), 1, width, height});
}

void fill_box(const cudaPitchedPtr& memory, int value, const cudaExtent& extent, CUstream stream) {
  require(extent.depth <= 1 || extent.height <= memory.ysize);
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    char* first = static_cast<char*>(memory.ptr) + slice * memory.ysize * memory.pitch;
    submit(fill_of_rows(first, memory.pitch, value, extent.width, extent.height), stream);
  }
}

}  // namespace

cudaError_t copy_batch(void* const* destinations, const void* const* sources, const size_t* sizes,
                       size_t count, cudaMemcpyAttributes* attributes,
                       size_t* /*attribute_indices*/, size_t attribute_count, cudaStream_t stream) {
  return in_context([&] {
    require(destinations != nullptr && sources != nullptr && sizes != nullptr &&
            attributes != nullptr && attribute_count > 0);
    forbid_capture(resolved(stream));
    for (size_t index = 0; index < count; ++index) {
      perform(linear_copy(destinations[index], sources[index], sizes[index], cudaMemcpyDefault),
              resolved(stream));
    }
    // Waiting satisfies every order of access that the attributes can ask for.
    DRIVER(cuStreamSynchronize)(resolved(stream));
  });
}

extern "C" {

cudaError_t cudaMemcpy(void* destination, const void* source, size_t count, cudaMemcpyKind kind) {
  return synchronously(
      [&](CUstream stream) { submit(linear_copy(destination, source, count, kind), stream); });
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, size_t count,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context(
      [&] { submit(linear_copy(destination, source, count, kind), resolved(stream)); });
}

cudaError_t cudaMemcpy2D(void* destination, size_t destination_pitch, const void* source,
                         size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(copy_of_rows(destination, destination_pitch, source, source_pitch, width, height, kind),
           stream);
  });
}

cudaError_t cudaMemcpy2DAsync(void* destination, size_t destination_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return in_context([&] {
    submit(copy_of_rows(destination, destination_pitch, source, source_pitch, width, height, kind),
           resolved(stream));
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return synchronously([&](CUstream stream) { submit(checked(required(copy)), stream); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return in_context([&] { submit(checked(required(copy)), resolved(stream)); });
}

cudaError_t cudaMemcpyPeer(void* destination, int destination_device, const void* source,
                           int source_device, size_t count) {
  return synchronously([&](CUstream stream) {
    submit(
        linear_copy(destination, source, count, between_devices(source_device, destination_device)),
        stream);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* destination, int destination_device, const void* source,
                                int source_device, size_t count, cudaStream_t stream) {
  return in_context([&] {
    submit(
        linear_copy(destination, source, count, between_devices(source_device, destination_device)),
        resolved(stream));
  });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return synchronously([&](CUstream stream) { submit(peer_copy(required(copy)), stream); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return in_context([&] { submit(peer_copy(required(copy)), resolved(stream)); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(copy_to_symbol(symbol, source, count, offset, kind), stream);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context(
      [&] { submit(copy_to_symbol(symbol, source, count, offset, kind), resolved(stream)); });
}

cudaError_t cudaMemcpyFromSymbol(void* destination, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(copy_from_symbol(destination, symbol, count, offset, kind), stream);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* destination, const void* symbol, size_t count,
                                      size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] {
    submit(copy_from_symbol(destination, symbol, count, offset, kind), resolved(stream));
  });
}

cudaError_t cudaMemset(void* pointer, int value, size_t count) {
  return synchronously(
      [&](CUstream stream) { submit(fill_of_rows(pointer, count, value, count, 1), stream); });
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t count, cudaStream_t stream) {
  return in_context(
      [&] { submit(fill_of_rows(pointer, count, value, count, 1), resolved(stream)); });
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return synchronously(
      [&](CUstream stream) { submit(fill_of_rows(pointer, pitch, value, width, height), stream); });
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return in_context(
      [&] { submit(fill_of_rows(pointer, pitch, value, width, height), resolved(stream)); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return synchronously([&](CUstream stream) { fill_box(memory, value, extent, stream); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return in_context([&] { fill_box(memory, value, extent, resolved(stream)); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(copy_to_array(array, x, y, {const_cast<void*>(source), pitch, width, height}, kind),
           stream);
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* source,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return in_context([&] {
    submit(copy_to_array(array, x, y, {const_cast<void*>(source), pitch, width, height}, kind),
           resolved(stream));
  });
}

cudaError_t cudaMemcpy2DFromArray(void* destination, size_t pitch, cudaArray_const_t array,
                                  size_t x, size_t y, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(reversed(copy_to_array(array, x, y, {destination, pitch, width, height}, kind)), stream);
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* destination, size_t pitch, cudaArray_const_t array,
                                       size_t x, size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] {
    submit(reversed(copy_to_array(array, x, y, {destination, pitch, width, height}, kind)),
           resolved(stream));
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y, const void* source,
                              size_t count, cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(copy_to_array(array, x, y, rows_for(array, source, count), kind), stream);
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* source,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] {
    submit(copy_to_array(array, x, y, rows_for(array, source, count), kind), resolved(stream));
  });
}

cudaError_t cudaMemcpyFromArray(void* destination, cudaArray_const_t array, size_t x, size_t y,
                                size_t count, cudaMemcpyKind kind) {
  return synchronously([&](CUstream stream) {
    submit(reversed(copy_to_array(array, x, y, rows_for(array, destination, count), kind)), stream);
  });
}

cudaError_t cudaMemcpyFromArrayAsync(void* destination, cudaArray_const_t array, size_t x, size_t y,
                                     size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] {
    submit(reversed(copy_to_array(array, x, y, rows_for(array, destination, count), kind)),
           resolved(stream));
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
