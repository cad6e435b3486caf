// The calls that NVIDIA documents as the PTX Compiler API.

#include <array>

#include "harness/jit/worker/libraries.hpp"

namespace kerndiff {
namespace {

/// The library has no call for these.
std::string name_of_ptx_status(int status) {
  constexpr auto errors = std::to_array<const char*>(
      {"INVALID_COMPILER_HANDLE", "INVALID_INPUT", "COMPILATION_FAILURE", "INTERNAL",
       "OUT_OF_MEMORY", "COMPILER_INVOCATION_INCOMPLETE", "UNSUPPORTED_PTX_VERSION"});
  return status > 0 && status <= std::ssize(errors)
             ? fmt::format("NVPTXCOMPILE_ERROR_{}", errors[status - 1])
             : fmt::format("nvPTXCompiler's status {}", status);
}

}  // namespace

std::string call_driver_jit(const SharedLibrary& library, const JitRequest& request,
                            const Options& options, JitReply& reply) {
  const std::string& ptx = request.inputs.at(0).bytes;
  const std::vector<const char*> words = c_strings(options);
  void* compiler = nullptr;
  const auto get = [&](const std::string& what, bool is_text) {
    const std::string call = "nvPTXCompilerGet" + what;
    return fetch(library, compiler, call + "Size", call, is_text);
  };
  int status = library.get<int(void**, std::size_t, const char*)>("nvPTXCompilerCreate")(
      &compiler, ptx.size(), ptx.c_str());
  if (status == 0) {
    status = library.get<int(void*, int, const char* const*)>("nvPTXCompilerCompile")(
        compiler, static_cast<int>(words.size()), words.data());
  }
  if (status == 0) {
    reply.output = get("CompiledProgram", false);
  }
  reply.status = status;
  reply.status_name = name_of_ptx_status(status);
  return compiler == nullptr ? "" : get("ErrorLog", true) + get("InfoLog", true);
}

}  // namespace kerndiff
