#include "harness/emulator/isa/child_launches.hpp"

#include <algorithm>
#include <array>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/access.hpp"
#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

using Values = std::span<const std::uint64_t>;

/// Those of cudaError_t.
enum Status : std::uint8_t {
  success = 0,
  invalid_value = 1,
  memory_allocation = 2,
  invalid_configuration = 9,
  invalid_device_function = 98,
};

/// cudaStreamTailLaunch.
constexpr std::uint64_t tail_stream = 3;
/// All other streams and events have one handle, since work runs in the order of the calls.
constexpr std::uint64_t any_handle = 0x100;
constexpr AddressSpace::Owner parameter_owner = AddressSpace::Owner::device_heap;

DeviceQueue& queue_of(Batch& batch) {
  batch.turn.go_alone();
  return batch.queue();
}

std::uint64_t fail(Batch& batch, Lane lane, Status status) {
  return queue_of(batch).last_errors[{batch.first_block(), lane}] = status;
}

void enqueue(Batch& batch, std::uint64_t stream, ChildWork work) {
  DeviceQueue& queue = queue_of(batch);
  (stream == tail_stream ? queue.tail : queue.work).push_back(std::move(work));
}

void store_pointer(Batch& batch, Lane lane, Address address, std::uint64_t value) {
  Access access(batch, Space::generic, sizeof value, Access::Kind::write);
  if (std::byte* place = access.locate(lane, address)) {
    access.store(place, sizeof value, value);
  }
}

Dimensions dimensions_in(Values pieces) {
  return {static_cast<Word>(pieces[0]), static_cast<Word>(pieces[0] >> 32),
          static_cast<Word>(pieces[1])};
}

std::uint64_t parameter_bytes_of(const Function& kernel) {
  const std::vector<Slot>& slots = kernel.kernel_parameters;
  return slots.empty() ? 0 : slots.back().offset + slots.back().size;
}

/// Takes the kernel, the grid, the block and the bytes of shared memory.
std::uint64_t get_parameter_buffer(Batch& batch, Lane lane, Values values) {
  DeviceQueue& queue = queue_of(batch);
  const std::vector<Function>& functions = batch.program().functions;
  const std::uint64_t index = (values[0] - first_function_address) / function_spacing;
  if (index >= functions.size() || !functions[index].is_kernel || !functions[index].is_defined) {
    fail(batch, lane, invalid_device_function);
    return 0;
  }
  const Function& kernel = functions[index];
  if (!kernel.missing_feature.empty()) {
    throw Unsupported(kernel.missing_feature);
  }
  const Address address = batch.device_memory.global
                              .allocate(std::max<std::uint64_t>(parameter_bytes_of(kernel), 1),
                                        "parameter buffer", parameter_owner)
                              .address;
  queue.prepared[address] = {&kernel,
                             {dimensions_in(values.subspan(1)), dimensions_in(values.subspan(3)),
                              static_cast<Word>(values[5])}};
  return address;
}

std::uint64_t launch_device(Batch& batch, Lane lane, Values values) {
  auto prepared = queue_of(batch).prepared.extract(values[0]);
  if (!prepared) {
    return fail(batch, lane, invalid_value);
  }
  ChildLaunch& child = prepared.mapped();
  AddressSpace& global = batch.device_memory.global;
  const std::byte* const bytes = global.nearest(values[0])->data;
  child.parameters.assign(bytes, bytes + parameter_bytes_of(*child.kernel));
  global.release(values[0], parameter_owner);
  batch.observers.notify(&Observer::freed, values[0]);
  const std::uint64_t threads = child.shape.block.volume();
  if (child.shape.grid.volume() == 0 || threads == 0 ||
      threads > std::min<std::uint64_t>(child.kernel->max_threads.value_or(max_block_threads),
                                        max_block_threads) ||
      child.shape.dynamic_shared_bytes >
          static_cast<std::uint64_t>(emulated_architecture().shared_bytes)) {
    return fail(batch, lane, invalid_configuration);
  }
  child.shape.grid_number = ++batch.device_memory.grids_launched;
  enqueue(batch, values[1], std::move(child));
  return success;
}

std::uint64_t copy_later(Batch& batch, Lane, Values values) {
  if (values[2] != 0) {
    enqueue(batch, values[4], ChildCopy{values[0], values[1], values[2]});
  }
  return success;
}

std::uint64_t create_handle(Batch& batch, Lane lane, Values values) {
  store_pointer(batch, lane, values[0], any_handle);
  return success;
}

std::uint64_t do_nothing(Batch&, Lane, Values) {
  return success;
}

template <bool resets>
std::uint64_t last_error(Batch& batch, Lane lane, Values) {
  auto& errors = queue_of(batch).last_errors;
  const auto found = errors.find({batch.first_block(), lane});
  const std::uint64_t status = found == errors.end() ? 0 : found->second;
  if (resets && status != success) {
    errors.erase(found);
  }
  return status;
}

std::uint64_t device_malloc(Batch& batch, Lane lane, Values values) {
  const Address address = find_runtime_function("malloc")->run(batch, lane, values.subspan(1));
  store_pointer(batch, lane, values[0], address);
  return address == 0 ? fail(batch, lane, memory_allocation) : std::uint64_t{success};
}

std::uint64_t device_free(Batch& batch, Lane lane, Values values) {
  return find_runtime_function("free")->run(batch, lane, values);
}

constexpr auto launch_functions = std::to_array<RuntimeFunction>({
    {"GetParameterBufferV2", 6, get_parameter_buffer},
    {"LaunchDeviceV2", 2, launch_device},
    {"MemcpyAsync", 5, copy_later},
    {"StreamCreateWithFlags", 2, create_handle},
    {"StreamDestroy", 1, do_nothing},
    {"StreamWaitEvent", 3, do_nothing},
    {"EventCreateWithFlags", 2, create_handle},
    {"EventRecord", 2, do_nothing},
    {"EventDestroy", 1, do_nothing},
    {"GetLastError", 0, last_error<true>},
    {"PeekAtLastError", 0, last_error<false>},
    {"Malloc", 2, device_malloc},
    {"Free", 1, device_free},
});

}  // namespace

const RuntimeFunction* find_launch_function(std::string_view name) {
  // The header renames the functions that NVVM IR calls by their plain names.
  for (const std::string_view prefix : {"__cudaCDP2", "cuda"}) {
    if (name.starts_with(prefix)) {
      const std::string_view rest = name.substr(0, name.rfind("_ptsz")).substr(prefix.size());
      const auto* found = std::ranges::find(launch_functions, rest, &RuntimeFunction::name);
      return found == launch_functions.end() ? nullptr : found;
    }
  }
  return nullptr;
}

}  // namespace kerndiff::emulator
