#include <algorithm>
#include <optional>
#include <utility>

#include "harness/capture/jit/units.hpp"
#include "harness/capture/jit/watcher.hpp"
#include "harness/jit/worker/libraries.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff::capture {
namespace {

using NvvmProgram = std::vector<IrModule>;

std::string result_of(const SharedLibrary& nvvm, void* program, bool is_text) {
  return fetch(nvvm, program, "nvvmGetCompiledResultSize", "nvvmGetCompiledResult", is_text);
}

/// Compiles the program once more, apart from the caller's own, and returns its PTX.
std::string compile_plainly(const SharedLibrary& nvvm, const NvvmProgram& program,
                            const SortedOptions& options) {
  void* twin = nullptr;
  nvvm.get<int(void**)>("nvvmCreateProgram")(&twin);
  for (const auto& [name, text, is_lazy] : program) {
    nvvm.get<int(void*, const char*, std::size_t, const char*)>(
        is_lazy ? "nvvmLazyAddModuleToProgram" : "nvvmAddModuleToProgram")(
        twin, text.data(), text.size(), name.c_str());
  }
  std::vector<const char*> words = c_strings(options.plain);
  const int status = nvvm.get<int(void*, int, const char**)>("nvvmCompileProgram")(
      twin, static_cast<int>(words.size()), words.data());
  std::string ptx = status == 0 ? result_of(nvvm, twin, true) : "";
  nvvm.get<int(void**)>("nvvmDestroyProgram")(&twin);
  return ptx;
}

void store_result(const WatchedCall& call) {
  const SharedLibrary nvvm = library_of(call);
  void* const handle = argument<void*>(call, 0);
  const NvvmProgram& program = Handles<NvvmProgram>::all()[handle];
  const SortedOptions options = sort_options(options_of(call));
  const std::string image = result_of(nvvm, handle, !options.is_lto);
  std::optional<std::vector<Unit>> units = units_of(program, options);
  if (!units || units->empty()) {
    // PTX can be its own source, and needs no record for that.
    if (options.is_lto) {
      store_code(image, code_of_ptx(compile_plainly(nvvm, program, options)));
    }
    return;
  }
  Code code = {.units = std::move(*units), .arch = options.arch};
  if (!options.is_lto) {
    code.ptx = image;
    code.arch = target_of(image);
  } else if (std::ranges::none_of(code.units, may_have_kernel)) {
    code.ptx = compile_plainly(nvvm, program, options);
  }
  store_code(image, code);
}

}  // namespace

Word watch_nvvm(const WatchedCall& call) {
  if (call.kind == Watched::nvvm_destroy) {
    return Handles<NvvmProgram>::all().destroy(call);
  }
  const Word result = call.forward();
  if (succeeded(result) && call.kind == Watched::nvvm_compile) {
    attempt("libNVVM", [&] { store_result(call); });
  } else if (succeeded(result)) {
    NvvmProgram& program = Handles<NvvmProgram>::all()[argument<void*>(call, 0)];
    program.push_back({text_or_empty(argument<const char*>(call, 3)),
                       std::string(argument<const char*>(call, 1), argument<std::size_t>(call, 2)),
                       call.kind == Watched::nvvm_add_lazily});
  }
  return result;
}

}  // namespace kerndiff::capture
