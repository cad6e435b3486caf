#include <nvrtc.h>

#include <utility>

#include "harness/capture/jit/units.hpp"
#include "harness/capture/jit/watcher.hpp"
#include "harness/jit/worker/libraries.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff::capture {
namespace {

using Programs = Handles<NvrtcProgram>;

/// NVRTC reads headers on the thread that asked for the compile.
thread_local std::vector<std::string>* opened_by_compile = nullptr;

void note_program(const WatchedCall& call) {
  NvrtcProgram program = {.source = {text_or_empty(argument<const char*>(call, 2)),
                                     text_or_empty(argument<const char*>(call, 1))}};
  for (int index = 0; index < argument<int>(call, 3); ++index) {
    program.headers.push_back({text_or_empty(argument<const char* const*>(call, 5)[index]),
                               text_or_empty(argument<const char* const*>(call, 4)[index])});
  }
  Programs::all()[*argument<void**>(call, 0)] = std::move(program);
}

std::string output_of(const SharedLibrary& nvrtc, void* program, const std::string& what) {
  const std::string name = "nvrtcGet" + what;
  return nvrtc.find<void()>(name.c_str()) == nullptr
             ? ""
             : fetch(nvrtc, program, name + "Size", name, what == "PTX");
}

/// Compiles the program once more, apart from the caller's own, and returns its PTX.
std::string compile_plainly(const SharedLibrary& nvrtc, const NvrtcProgram& program,
                            const SortedOptions& sorted) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const RecordedFile& header : program.headers) {
    names.push_back(header.path.c_str());
    texts.push_back(header.text.c_str());
  }
  std::vector<const char*> words = c_strings(sorted.plain);
  if (sorted.is_lto && !sorted.is_relocatable) {
    words.push_back("-rdc=true");
  }
  nvrtcProgram twin = nullptr;
  KERNDIFF_IMPORT(nvrtc, nvrtcCreateProgram)
  (&twin, program.source.text.c_str(), program.source.path.c_str(), static_cast<int>(names.size()),
   texts.data(), names.data());
  for (const std::string& expression : program.name_expressions) {
    KERNDIFF_IMPORT(nvrtc, nvrtcAddNameExpression)(twin, expression.c_str());
  }
  KERNDIFF_IMPORT(nvrtc, nvrtcCompileProgram)(twin, static_cast<int>(words.size()), words.data());
  std::string ptx = output_of(nvrtc, twin, "PTX");
  KERNDIFF_IMPORT(nvrtc, nvrtcDestroyProgram)(&twin);
  return ptx;
}

void store_outputs(const WatchedCall& call, std::vector<std::string>& opened) {
  const SharedLibrary nvrtc = library_of(call);
  void* const handle = argument<void*>(call, 0);
  const SortedOptions options = sort_options(options_of(call));
  const NvrtcProgram& program = Programs::all()[handle];
  if (program.source.text.empty()) {
    return;
  }
  if (options.uses_precompiled_headers) {
    // They hide the headers that they were made from.
    opened.clear();
    compile_plainly(nvrtc, program, options);
  }
  Code code = {.units = {unit_of(program, options, opened)}, .arch = options.arch};
  if (!options.is_lto) {
    code.ptx = output_of(nvrtc, handle, "PTX");
    code.arch = target_of(code.ptx);
  } else if (!may_have_kernel(code.units[0])) {
    code.ptx = compile_plainly(nvrtc, program, options);
  }
  // Before CUDA 12, LTO IR is called NVVM.
  const char* const lto_ir = nvrtc.find<void()>("nvrtcGetLTOIR") != nullptr ? "LTOIR" : "NVVM";
  for (const char* what : options.is_lto ? std::vector{lto_ir} : std::vector{"PTX", "CUBIN"}) {
    if (const std::string image = output_of(nvrtc, handle, what); !image.empty()) {
      store_code(image, code);
    }
  }
}

Word compile(const WatchedCall& call) {
  std::vector<std::string> opened;
  opened_by_compile = &opened;
  const Word result = call.forward();
  if (succeeded(result)) {
    attempt("NVRTC", [&] { store_outputs(call, opened); });
  }
  opened_by_compile = nullptr;
  return result;
}

}  // namespace

Word watch_nvrtc(const WatchedCall& call) {
  if (call.kind == Watched::nvrtc_compile) {
    return compile(call);
  }
  if (call.kind == Watched::nvrtc_destroy) {
    return Programs::all().destroy(call);
  }
  const Word result = call.forward();
  if (succeeded(result) && call.kind == Watched::nvrtc_create) {
    note_program(call);
  } else if (succeeded(result)) {
    Programs::all()[argument<void*>(call, 0)].name_expressions.push_back(
        text_or_empty(argument<const char*>(call, 1)));
  }
  return result;
}

Word watch_open(const WatchedCall& call) {
  const Word file = call.forward();
  if (file != 0 && opened_by_compile != nullptr && argument<const char*>(call, 1)[0] == 'r') {
    opened_by_compile->emplace_back(argument<const char*>(call, 0));
  }
  return file;
}

}  // namespace kerndiff::capture
