// The part of a Context that launches the same code again and again, on shared memory.

#include "harness/device/context.hpp"

namespace kerndiff {

Execution Context::keep(const ChunkLaunch& request) {
  if (request.forgets_other_code) {
    for (const auto& [identity, code] : std::exchange(kept_code_, {})) {
      require(KERNDIFF_DRIVER(cuModuleUnload)(code.module), "unload a module");
    }
  }
  Execution loaded = load(*request.code);
  CUfunction kernel = nullptr;
  if (!loaded.failure) {
    loaded.failure = find_kernel(request.kernel, kernel);
  }
  if (!loaded.failure) {
    kept_code_[request.identity] = {std::exchange(module_, nullptr), kernel};
  }
  return loaded;
}

Execution Context::launch(const ChunkLaunch& request) {
  const std::span<std::byte> memory =
      memories_.try_emplace(request.memory, request.memory).first->second.bytes();
  kept_buffers_.resize(std::max(kept_buffers_.size(), request.buffers.size()));
  std::vector<void*> parameters;
  for (const ChunkBuffer& buffer : request.buffers) {
    // Just the size asked for, so that the emulator still sees an overrun.
    auto& [address, size] = kept_buffers_[parameters.size()];
    if (size != buffer.size) {
      if (size != 0) {
        require(KERNDIFF_DRIVER(cuMemFree_v2)(address), "free a buffer");
      }
      require(KERNDIFF_DRIVER(cuMemAlloc_v2)(&address, buffer.size), "allocate a buffer");
      size = buffer.size;
    }
    require(buffer.is_output
                ? KERNDIFF_DRIVER(cuMemsetD8_v2)(address, poison_byte, size)
                : KERNDIFF_DRIVER(cuMemcpyHtoD_v2)(address, &memory[buffer.offset], size),
            "fill a buffer");
    parameters.push_back(&address);
  }
  Execution execution =
      execute(kept_code_.at(request.identity).kernel, request.shape, parameters.data());
  for (std::size_t index = 0; index < request.buffers.size() && !execution.failure; ++index) {
    if (const ChunkBuffer& buffer = request.buffers[index]; buffer.is_output) {
      require(KERNDIFF_DRIVER(cuMemcpyDtoH_v2)(&memory[buffer.offset], kept_buffers_[index].address,
                                               buffer.size),
              "read a buffer");
    }
  }
  return execution;
}

}  // namespace kerndiff
