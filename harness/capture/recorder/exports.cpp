#include "harness/capture/recorder/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/captured_streams.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/model/symbol_names.hpp"

// Each export is 16 bytes that put its number on the stack, so that one function serves them all
// whatever their parameters are.
asm(R"(
  .pushsection .text
  .macro kerndiff_export name
    .balign 16
    .globl \name
    .type \name, @function
\name:
    endbr64
    movl $kerndiff_export_count, %r11d
    jmp kerndiff_enter
    .size \name, . - \name
    .set kerndiff_export_count, kerndiff_export_count + 1
  .endm

  .set kerndiff_export_count, 0
  .balign 16
  .globl kerndiff_entries
  .hidden kerndiff_entries
kerndiff_entries:
  .cfi_startproc
)"
#define KERNDIFF_FUNCTION(name) "kerndiff_export " #name "\n"
#include "driver_functions.inc"
#undef KERNDIFF_FUNCTION
    R"(
kerndiff_enter:
  pushq %r11
  .cfi_adjust_cfa_offset 8
  call kerndiff_dispatch
  popq %r11
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc
  .popsection
)");

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] char kerndiff_entries[];

namespace kerndiff::capture {
namespace {

constexpr std::size_t entry_bytes = 16;

/// In the order of the entries, which is that of the alphabet.
constexpr auto export_names = std::to_array<const char*>({
#define KERNDIFF_FUNCTION(name) #name,
#include "driver_functions.inc"
#undef KERNDIFF_FUNCTION
});

/// Filled at the export's first call. Threads that meet there store the same values.
struct Binding {
  std::atomic<bool> is_bound;
  std::atomic<void*> function;
  std::atomic<const Hook*> hook;
};

constinit std::array<Binding, export_names.size()> bindings{};

const Hook* find_hook(std::string_view name) {
  if (is_per_thread(name)) {
    name = name.substr(0, name.rfind('_'));
  }
  for (const std::span<const Hook> hooks :
       {allocation_hooks(), handle_hooks(), launch_hooks(), link_hooks(), load_hooks(),
        lookup_hooks(), view_hooks()}) {
    if (const auto found = std::ranges::find(hooks, name, &Hook::name); found != hooks.end()) {
      return &*found;
    }
  }
  return nullptr;
}

const Binding& binding_of(std::size_t index) {
  Binding& binding = bindings[index];
  if (!binding.is_bound) {
    binding.function = driver_function(export_names[index]);
    binding.hook = find_hook(export_names[index]);
    binding.is_bound = true;
  }
  return binding;
}

using Word = std::uint64_t;

/// What lies on the stack when kerndiff_enter calls.
struct EntryFrame {
  Word index;
  const void* return_address;
  decltype(Arguments::stack) stack;
};

}  // namespace

extern "C" [[gnu::visibility("hidden"), gnu::used, gnu::no_sanitize_address]] CUresult
kerndiff_dispatch(Word first, Word second, Word third, Word fourth, Word fifth, Word sixth,
                  double first_float, double second_float, EntryFrame frame) {
  const std::string_view name = export_names[frame.index];
  try {
    const Binding& binding = binding_of(frame.index);
    Call call{
        name,
        binding.function,
        frame.return_address,
        {{first, second, third, fourth, fifth, sixth}, {first_float, second_float}, frame.stack}};
    refuse_captured_stream(call);
    const Hook* const hook = binding.hook;
    return hook != nullptr ? hook->function(call) : call.proceed();
  } catch (const std::exception& error) {
    stop(fmt::format("{}: {}", name, error.what()));
  }
}

CUresult Call::proceed(std::string_view subject) const {
  if (function == nullptr) {
    stop(fmt::format("{} {}", name,
                     is_emulated() ? "needs a GPU: the emulator does not have it"
                                   : "is not in this machine's driver"));
  }
  using Function =
      CUresult(Word, Word, Word, Word, Word, Word, double, double, decltype(Arguments::stack));
  const auto& [words, floats, stack] = arguments;
  const CUresult result = reinterpret_cast<Function*>(function)(
      words[0], words[1], words[2], words[3], words[4], words[5], floats[0], floats[1], stack);
  if (result == CUDA_ERROR_NOT_SUPPORTED) {
    // Without a message it is the answer that a GPU would give too.
    if (const std::string message = emulator_message(); !message.empty()) {
      stop(fmt::format("{}{}{} needs a GPU: {}", name, subject.empty() ? "" : " of ",
                       spoken_name(std::string(subject)), message));
    }
  }
  return result;
}

CUstream Call::explicit_stream(CUstream stream) const {
  return stream == nullptr && is_per_thread(name) ? CU_STREAM_PER_THREAD : stream;
}

std::vector<Export> exports_of(std::string_view function) {
  std::vector<Export> found;
  for (std::size_t index = 0; index < export_names.size(); ++index) {
    const std::string_view name = export_names[index];
    if (name.starts_with(function) && name.substr(0, name.find('_')) == function) {
      found.push_back({export_names[index], kerndiff_entries + index * entry_bytes,
                       find_hook(name) != nullptr});
    }
  }
  return found;
}

bool is_per_thread(std::string_view name) {
  return name.ends_with("_ptsz") || name.ends_with("_ptds");
}

}  // namespace kerndiff::capture
