// The part of a Context that runs a case's script on the loaded module.

#include <algorithm>
#include <cstring>

#include "harness/device/context.hpp"
#include "harness/device/output_tap.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr char guard_byte = '\xc5';

/// A variable lies where the module has it, so it has no guards.
std::size_t guard_bytes_of(const Script& script, const ScriptBuffer& buffer) {
  return buffer.variable.empty() ? script.guard_bytes : 0;
}

/// `bytes` are a buffer's with the guards on both sides.
std::optional<Failure> damage_to_guards(const std::string& bytes, const ScriptBuffer& buffer,
                                        std::size_t guard_bytes) {
  const std::size_t size = buffer.contents.bytes.size();
  std::size_t damaged = bytes.find_first_not_of(guard_byte);
  if (damaged >= guard_bytes) {
    damaged = bytes.find_first_not_of(guard_byte, guard_bytes + size);
  }
  if (damaged == std::string::npos) {
    return std::nullopt;
  }
  return Failure{
      .stage = Stage::execute,
      .error_class = ErrorClass::illegal_address,
      .message = fmt::format("the kernel wrote to byte {} of '{}', which has {}",
                             static_cast<std::ptrdiff_t>(damaged - guard_bytes), buffer.name,
                             counted(size, "byte")),
  };
}

/// The emulator knows a buffer only by its address.
std::string with_buffer_names(std::string message, const Script& script,
                              const AddressTable& table) {
  for (std::size_t index = 0; index < script.buffers.size() && !message.empty(); ++index) {
    message = replaced(message, fmt::format("buffer at {:#x}", table.address_of(index)),
                       fmt::format("buffer '{}'", script.buffers[index].name));
  }
  return message;
}

/// Adds what one step showed to what those before it did. The first finding of each kind stays.
void add_step(Execution& all, Execution step) {
  all.failure = std::move(step.failure);
  all.overflowed_stack = step.overflowed_stack;
  all.approximated |= step.approximated;
  all.fusable |= step.fusable;
  all.barriers += step.barriers;
  all.instructions += step.instructions;
  all.kernel_microseconds += step.kernel_microseconds;
  if (all.unspecified.empty()) {
    all.unspecified = std::move(step.unspecified);
  }
  if (all.hazard.empty()) {
    all.hazard = std::move(step.hazard);
  }
}

/// Copies move any other type as unsigned integers of its size.
CUtensorMapDataType tensor_type_of(ScalarType type) {
  switch (type) {
    case ScalarType::i32:
      return CU_TENSOR_MAP_DATA_TYPE_INT32;
    case ScalarType::i64:
      return CU_TENSOR_MAP_DATA_TYPE_INT64;
    case ScalarType::f16:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case ScalarType::bf16:
      return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
    case ScalarType::f32:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    case ScalarType::f64:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    case ScalarType::u64:
      return CU_TENSOR_MAP_DATA_TYPE_UINT64;
    default:
      return static_cast<CUtensorMapDataType>(size_of(type) / 2);
  }
}

}  // namespace

CUresult Context::encode_tensor_map(const ScriptBuffer& buffer, CUdeviceptr address,
                                    CUtensorMap& encoded) const {
  TensorMap map = buffer.tensor_map.value();
  for (std::uint64_t& stride : map.strides) {
    stride *= size_of(buffer.contents.type);
  }
  // A driver wants an array even for one dimension.
  map.strides.push_back(0);
  const std::vector<std::uint32_t> steps(map.box.size(), 1);
  return KERNDIFF_DRIVER(cuTensorMapEncodeTiled)(
      &encoded, tensor_type_of(buffer.contents.type), static_cast<unsigned>(map.box.size()),
      reinterpret_cast<void*>(address), map.extents.data(), map.strides.data(), map.box.data(),
      steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
      static_cast<CUtensorMapSwizzle>(std::bit_width(map.swizzle_bytes / 32)),
      CU_TENSOR_MAP_L2_PROMOTION_NONE, static_cast<CUtensorMapFloatOOBfill>(map.fills_with_nan));
}

std::optional<Failure> Context::put_descriptors(const Script& script, const AddressTable& table,
                                                const ScriptTextures& textures,
                                                PackedArgument& argument) const {
  for (const std::size_t at : argument.descriptors) {
    char* const place = &argument.contents.bytes[at];
    const PortableAddress start = argument.target_at(at);
    const ScriptBuffer& buffer = script.buffers.at(start.buffer);
    if (buffer.texture) {
      const std::uint64_t handle = textures.handle_of(start.buffer);
      std::memcpy(place, &handle, sizeof handle);
      continue;
    }
    CUtensorMap encoded{};
    const CUresult status =
        encode_tensor_map(buffer, table.address_of(start.buffer) + start.offset, encoded);
    if (status != CUDA_SUCCESS) {
      return failure(status, Stage::launch);
    }
    std::memcpy(place, &encoded, sizeof encoded);
  }
  return std::nullopt;
}

std::optional<Failure> Context::place(const Script& script, AddressTable& table) const {
  std::vector<CUdeviceptr> addresses(script.buffers.size());
  // The variables go first, so that nothing is allocated if one of them is not found.
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    if (const std::string& symbol = script.buffers[index].variable; !symbol.empty()) {
      std::size_t size = 0;
      const CUresult status =
          KERNDIFF_DRIVER(cuModuleGetGlobal_v2)(&addresses[index], &size, module_, symbol.c_str());
      if (status != CUDA_SUCCESS) {
        return failure(status, Stage::load);
      }
    }
  }
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    const ScriptBuffer& buffer = script.buffers[index];
    const std::size_t size = buffer.contents.bytes.size();
    if (!buffer.by_value && buffer.variable.empty()) {
      require(KERNDIFF_DRIVER(cuMemAlloc_v2)(&addresses[index], size + 2 * script.guard_bytes),
              "allocate a buffer");
      addresses[index] += script.guard_bytes;
    }
    table.add(addresses[index], size);
  }
  return std::nullopt;
}

void Context::upload(const Script& script, const AddressTable& table) const {
  for (std::size_t index = 0; index < script.buffers.size(); ++index) {
    const ScriptBuffer& buffer = script.buffers[index];
    if (buffer.by_value || buffer.keeps_initial_value) {
      continue;
    }
    const std::string guard(guard_bytes_of(script, buffer), guard_byte);
    std::string bytes = guard;
    bytes.append(buffer.contents.bytes).append(guard);
    table.to_real(std::span(bytes).subspan(guard.size()), buffer.pointers);
    require(KERNDIFF_DRIVER(cuMemcpyHtoD_v2)(table.address_of(index) - guard.size(), bytes.data(),
                                             bytes.size()),
            "fill a buffer");
  }
}

std::optional<Failure> Context::download(Script& script, const AddressTable& table) const {
  for (std::size_t index = 0; index < script.buffers.size(); ++index) {
    ScriptBuffer& buffer = script.buffers[index];
    if (buffer.by_value) {
      continue;
    }
    const std::size_t guard_bytes = guard_bytes_of(script, buffer);
    const std::size_t size = buffer.contents.bytes.size();
    std::string bytes(size + 2 * guard_bytes, '\0');
    const CUdeviceptr start = table.address_of(index) - guard_bytes;
    require(KERNDIFF_DRIVER(cuMemcpyDtoH_v2)(bytes.data(), start, bytes.size()), "read a buffer");
    if (buffer.variable.empty()) {
      require(KERNDIFF_DRIVER(cuMemFree_v2)(start), "free a buffer");
    }
    if (std::optional<Failure> damage = damage_to_guards(bytes, buffer, guard_bytes)) {
      return damage;
    }
    buffer.contents.bytes.assign(bytes, guard_bytes, size);
    table.to_portable(buffer.contents.bytes, buffer.pointers);
  }
  return std::nullopt;
}

Execution Context::run(Script script, const std::function<void()>& between_steps) const {
  std::vector<CUfunction> kernels(script.steps.size());
  for (std::size_t step = 0; step < kernels.size(); ++step) {
    if (std::optional<Failure> absent = find_kernel(script.steps[step].kernel, kernels[step])) {
      return {.failure = std::move(absent)};
    }
  }
  AddressTable table;
  if (std::optional<Failure> absent = place(script, table)) {
    return {.failure = std::move(absent)};
  }
  upload(script, table);
  ScriptTextures textures(library_);
  if (const CUresult status = textures.make(script, table); status != CUDA_SUCCESS) {
    return {.failure = failure(status, Stage::launch)};
  }

  Execution execution{.may_drop_prints = !is_emulator()};
  execution.assertions.is_complete = is_emulator();
  OutputTap tap;
  for (std::size_t step = 0; step < kernels.size() && !execution.failure; ++step) {
    if (step > 0) {
      between_steps();
    }
    std::vector<void*> parameters;
    for (PackedArgument& argument : script.steps[step].arguments) {
      table.to_real(argument.contents.bytes, argument.pointers);
      if (std::optional<Failure> refusal = put_descriptors(script, table, textures, argument)) {
        refusal->step = step;
        return {.failure = std::move(refusal)};
      }
      parameters.push_back(argument.contents.bytes.data());
    }
    Execution one = execute(kernels[step], script.steps[step].launch, parameters.data());
    if (one.failure) {
      one.failure->step = step;
    }
    if (!one.hazard.empty() && kernels.size() > 1) {
      one.hazard += fmt::format(", in step {}", step + 1);
    }
    add_step(execution, std::move(one));
  }
  execution.printout = tap.finish();
  execution.hazard = with_buffer_names(execution.hazard, script, table);
  if (execution.failure) {
    execution.failure->message = with_buffer_names(execution.failure->message, script, table);
  } else {
    require(textures.finish(), "read a surface");
    execution.failure = download(script, table);
    add_coverage(execution);
  }
  for (std::size_t index = 0; index < script.buffers.size() && !execution.failure; ++index) {
    execution.buffers.push_back(std::move(script.buffers[index].contents));
  }
  return execution;
}

}  // namespace kerndiff
