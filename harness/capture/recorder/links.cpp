// The hooks of the driver's linker. A real driver links, and the recorder notes what went into the
// image. The emulator has no linker, so there the image is the joined PTX.

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <array>
#include <chrono>
#include <cstring>
#include <exception>
#include <map>
#include <memory>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/origin.hpp"
#include "harness/capture/recorder/state.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/ptx/link.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::capture {
namespace {

struct Link {
  struct Input {
    std::string name;
    Code code;
  };

  std::vector<Input> inputs;
  bool has_unknown_input = false;
  /// On the emulator: the program's own values, which it keeps until the link is destroyed.
  std::map<CUjit_option, void**> options;
  std::size_t error_log_capacity = 0;
  std::string image;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

using Links = std::map<CUlinkState, std::shared_ptr<Link>>;

std::shared_ptr<Link> link_of(CUlinkState state) {
  const std::lock_guard lock(state_mutex());
  const auto found = lasting<Links>().find(state);
  return found == lasting<Links>().end() ? nullptr : found->second;
}

/// The size option holds the capacity at first, and the log's length afterwards.
void write_log(const Link& link, CUjit_option buffer, CUjit_option size, std::size_t capacity,
               std::string_view text) {
  if (capacity > 0 && link.options.contains(buffer) && *link.options.at(buffer) != nullptr) {
    auto* const log = static_cast<char*>(*link.options.at(buffer));
    const std::size_t length = text.copy(log, capacity - 1);
    log[length] = '\0';
    *link.options.at(size) = reinterpret_cast<void*>(length);
  }
}

std::size_t capacity_in(const Link& link, CUjit_option size) {
  const auto found = link.options.find(size);
  return found == link.options.end()
             ? 0
             : static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(*found->second));
}

CUresult fail_link(const Link& link, CUresult result, std::string_view why) {
  write_log(link, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            link.error_log_capacity, why);
  return result;
}

CUresult create_link(Call& call, unsigned count, const CUjit_option* options, void** values,
                     CUlinkState* state) {
  const auto link = std::make_shared<Link>();
  if (is_emulated()) {
    if (state == nullptr || (count > 0 && (options == nullptr || values == nullptr))) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    for (unsigned index = 0; index < count; ++index) {
      link->options[options[index]] = &values[index];
    }
    link->error_log_capacity = capacity_in(*link, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    fail_link(*link, CUDA_SUCCESS, "");
    write_log(*link, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
              capacity_in(*link, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES), "");
    *state = reinterpret_cast<CUlinkState>(link.get());
  } else if (const CUresult result = call.proceed(); result != CUDA_SUCCESS) {
    return result;
  }
  const std::lock_guard lock(state_mutex());
  lasting<Links>()[*state] = link;
  return CUDA_SUCCESS;
}

CUresult add_input(const Call& call, CUlinkState state, std::string_view image,
                   const std::string& name) {
  const std::shared_ptr<Link> link = link_of(state);
  if (link == nullptr) {
    return is_emulated() ? CUDA_ERROR_INVALID_HANDLE : call.proceed();
  }
  // What can be had of NVIDIA's device runtime is in the emulator, and no case needs its source.
  if (Path(name).filename() == "libcudadevrt.a") {
    return is_emulated() ? CUDA_SUCCESS : call.proceed();
  }
  std::optional<Code> code = origin_of(image);
  if (is_emulated()) {
    if (code && code->arch.empty()) {
      return fail_link(*link, CUDA_ERROR_INVALID_PTX, fmt::format("{} has no .target", name));
    }
    require_ptx(code, fmt::format("{} of {}", call.name, name));
  } else if (const CUresult result = call.proceed(); result != CUDA_SUCCESS) {
    return result;
  }
  if (code && !code->ptx.empty()) {
    link->inputs.push_back({name, std::move(*code)});
  } else {
    link->has_unknown_input = true;
  }
  return CUDA_SUCCESS;
}

CUresult add_link_data(Call& call, CUlinkState state, CUjitInputType type, const char* data,
                       std::size_t size, const char* name) {
  if (data == nullptr || size == 0) {
    return is_emulated() ? CUDA_ERROR_INVALID_VALUE : call.proceed();
  }
  const std::string_view image(data, type == CU_JIT_INPUT_PTX ? strnlen(data, size) : size);
  return add_input(call, state, image, name == nullptr ? "an input" : name);
}

CUresult add_link_file(Call& call, CUlinkState state, CUjitInputType /*type*/, const char* file) {
  const std::optional<std::string> image = file == nullptr ? std::nullopt : read_image(file);
  if (!image) {
    return is_emulated() ? CUDA_ERROR_FILE_NOT_FOUND : call.proceed();
  }
  return add_input(call, state, *image, file);
}

/// Returns why the inputs do not go together, or "".
std::string join_inputs(const Link& link, Code& code) {
  std::vector<NamedPtx> texts;
  for (const Link::Input& input : link.inputs) {
    texts.push_back({input.name, input.code.ptx});
    code.units.insert(code.units.end(), input.code.units.begin(), input.code.units.end());
  }
  if (texts.empty()) {
    return "there is nothing to link";
  }
  JoinedPtx joined = join_ptx(texts);
  code.ptx = std::move(joined.ptx);
  code.arch = target_of(code.ptx);
  return joined.problem;
}

void store_linked(std::string_view image, const Code& code) {
  try {
    store_code(image, code);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The image still runs, as PTX with no other source or as unknown code.
  }
}

CUresult complete_on_emulator(Link& link, void** image, std::size_t* size) {
  Code code;
  if (const std::string problem = join_inputs(link, code); !problem.empty()) {
    return fail_link(link, CUDA_ERROR_INVALID_PTX, problem);
  }
  if (const std::vector<std::string> missing = unresolved_functions(code.ptx); !missing.empty()) {
    return fail_link(link, CUDA_ERROR_NOT_FOUND,
                     fmt::format("no input defines {}", fmt::join(missing, ", ")));
  }
  link.image = code.ptx;
  store_linked(link.image, code);
  *image = link.image.data();
  if (size != nullptr) {
    *size = link.image.size() + 1;
  }
  if (link.options.contains(CU_JIT_WALL_TIME)) {
    const std::chrono::duration<float, std::milli> time =
        std::chrono::steady_clock::now() - link.start;
    const float milliseconds = time.count();
    std::memcpy(static_cast<void*>(link.options.at(CU_JIT_WALL_TIME)), &milliseconds,
                sizeof milliseconds);
  }
  return CUDA_SUCCESS;
}

CUresult complete_link(Call& call, CUlinkState state, void** image, std::size_t* size) {
  const std::shared_ptr<Link> link = link_of(state);
  if (is_emulated()) {
    if (link == nullptr || image == nullptr) {
      return link == nullptr ? CUDA_ERROR_INVALID_HANDLE : CUDA_ERROR_INVALID_VALUE;
    }
    return complete_on_emulator(*link, image, size);
  }
  return call.proceed_then([&] {
    Code code;
    if (link != nullptr && image != nullptr && !link->has_unknown_input &&
        join_inputs(*link, code).empty()) {
      store_linked(image_at(*image), code);
    }
  });
}

CUresult destroy_link(Call& call, CUlinkState state) {
  std::unique_lock lock(state_mutex());
  const bool was_known = lasting<Links>().erase(state) > 0;
  lock.unlock();
  if (!is_emulated()) {
    return call.proceed();
  }
  return was_known ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

}  // namespace

std::span<const Hook> link_hooks() {
  static constexpr std::array hooks{
      hook<create_link>("cuLinkCreate"),     hook<create_link>("cuLinkCreate_v2"),
      hook<add_link_data>("cuLinkAddData"),  hook<add_link_data>("cuLinkAddData_v2"),
      hook<add_link_file>("cuLinkAddFile"),  hook<add_link_file>("cuLinkAddFile_v2"),
      hook<complete_link>("cuLinkComplete"), hook<destroy_link>("cuLinkDestroy"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
