// The signatures are spelled out, since nvvm.h comes only in a package of some 60 MB.

#include "harness/jit/worker/libraries.hpp"
#include "harness/support/files.hpp"

namespace kerndiff {

std::string call_nvvm(const SharedLibrary& library, const JitRequest& request,
                      const Options& options, JitReply& reply) {
  using AddModule = int(void*, const char*, std::size_t, const char*);
  std::vector<const char*> words = c_strings(options);
  void* program = nullptr;
  int status = library.get<int(void**)>("nvvmCreateProgram")(&program);
  const auto add = [&](const char* call, const std::string& bytes, const std::string& name) {
    if (status == 0) {
      status = library.get<AddModule>(call)(program, bytes.data(), bytes.size(), name.c_str());
    }
  };
  for (const Module& input : request.inputs) {
    add("nvvmAddModuleToProgram", input.bytes, input.name);
  }
  const std::string libdevice = request.libdevice.empty() ? "" : read_file(request.libdevice);
  if (!request.libdevice.empty()) {
    add("nvvmLazyAddModuleToProgram", libdevice, Path(request.libdevice).filename());
  }
  // The verifier names what it objects to, where the compiler says "unsupported operation".
  std::string log;
  for (const char* call : {"nvvmVerifyProgram", "nvvmCompileProgram"}) {
    if (status == 0) {
      status = library.get<int(void*, int, const char**)>(call)(
          program, static_cast<int>(words.size()), words.data());
      const std::string more =
          fetch(library, program, "nvvmGetProgramLogSize", "nvvmGetProgramLog", true);
      // Both parse the modules, and warn alike while they do.
      log = more.starts_with(log) ? more : log.append("\n").append(more);
    }
  }
  if (status == 0) {
    reply.output = fetch(library, program, "nvvmGetCompiledResultSize", "nvvmGetCompiledResult",
                         request.output == Form::ptx);
  }
  library.get<int(void**)>("nvvmDestroyProgram")(&program);
  reply.status = status;
  const char* name = library.get<const char*(int)>("nvvmGetErrorString")(status);
  reply.status_name = name != nullptr ? name : fmt::format("libNVVM's status {}", status);
  return log;
}

}  // namespace kerndiff
