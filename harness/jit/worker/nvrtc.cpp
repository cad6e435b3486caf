#include <nvrtc.h>

#include "harness/jit/worker/libraries.hpp"

namespace kerndiff {

std::string call_nvrtc(const SharedLibrary& library, const JitRequest& request,
                       const Options& options, JitReply& reply) {
  const Module& source = request.inputs.at(0);
  const std::vector<const char*> words = c_strings(options);
  nvrtcProgram program = nullptr;
  const auto get = [&](const std::string& what, bool is_text) {
    return fetch(library, program, "nvrtcGet" + what + "Size", "nvrtcGet" + what, is_text);
  };
  std::string log;
  nvrtcResult status = KERNDIFF_IMPORT(library, nvrtcCreateProgram)(
      &program, source.bytes.c_str(), source.name.c_str(), 0, nullptr, nullptr);
  for (const std::string& expression : request.name_expressions) {
    if (status == NVRTC_SUCCESS) {
      status = KERNDIFF_IMPORT(library, nvrtcAddNameExpression)(program, expression.c_str());
    }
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
  for (const std::string& expression : request.name_expressions) {
    if (const char* lowered = ""; status == NVRTC_SUCCESS) {
      status = KERNDIFF_IMPORT(library, nvrtcGetLoweredName)(program, expression.c_str(), &lowered);
      reply.lowered_names[expression] = lowered;
    }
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
