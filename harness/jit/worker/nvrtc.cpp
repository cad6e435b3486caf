#include <nvrtc.h>

#include "harness/jit/worker/libraries.hpp"

namespace kerndiff {

std::string call_nvrtc(const SharedLibrary& library, const JitRequest& request,
                       const Options& options, JitReply& reply) {
  const Module& source = request.inputs.at(0);
  const char* expression = request.name_expression.c_str();
  const std::vector<const char*> words = c_strings(options);
  nvrtcProgram program = nullptr;
  const auto get = [&](const std::string& what, bool is_text) {
    return fetch(library, program, "nvrtcGet" + what + "Size", "nvrtcGet" + what, is_text);
  };
  std::string log;
  nvrtcResult status = KERNDIFF_IMPORT(library, nvrtcCreateProgram)(
      &program, source.bytes.c_str(), source.name.c_str(), 0, nullptr, nullptr);
  if (status == NVRTC_SUCCESS && *expression != '\0') {
    status = KERNDIFF_IMPORT(library, nvrtcAddNameExpression)(program, expression);
  }
  if (status == NVRTC_SUCCESS) {
    status = KERNDIFF_IMPORT(library, nvrtcCompileProgram)(program, static_cast<int>(words.size()),
                                                           words.data());
    log = get("ProgramLog", true);
  }
  if (status == NVRTC_SUCCESS) {
    if (request.output == Form::cubin) {
      reply.ptx = get("PTX", true);
      reply.output = get("CUBIN", false);
    } else {
      reply.output = request.output == Form::ptx ? get("PTX", true) : get("LTOIR", false);
    }
  }
  if (status == NVRTC_SUCCESS && *expression != '\0') {
    const char* lowered = "";
    status = KERNDIFF_IMPORT(library, nvrtcGetLoweredName)(program, expression, &lowered);
    reply.lowered_name = lowered;
  }
  KERNDIFF_IMPORT(library, nvrtcDestroyProgram)(&program);
  reply.status = status;
  reply.status_name = KERNDIFF_IMPORT(library, nvrtcGetErrorString)(status);
  return log;
}

std::vector<int> nvrtc_archs(const SharedLibrary& library) {
  int count = 0;
  KERNDIFF_IMPORT(library, nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> numbers(count);
  KERNDIFF_IMPORT(library, nvrtcGetSupportedArchs)(numbers.data());
  return numbers;
}

}  // namespace kerndiff
