// The signatures are spelled out, since nvJitLink.h binds each call to the header's own release.

#include <array>

#include "harness/jit/worker/libraries.hpp"

namespace kerndiff {
namespace {

/// The library has no call for these.
std::string name_of_status(int status) {
  constexpr auto errors = std::to_array<const char*>(
      {"UNRECOGNIZED_OPTION", "MISSING_ARCH", "INVALID_INPUT", "PTX_COMPILE", "NVVM_COMPILE",
       "INTERNAL", "THREADPOOL", "UNRECOGNIZED_INPUT", "FINALIZE", "NULL_INPUT",
       "INCOMPATIBLE_OPTIONS", "INCORRECT_INPUT_TYPE", "ARCH_MISMATCH", "OUTDATED_LIBRARY",
       "MISSING_FATBIN", "UNRECOGNIZED_ARCH", "UNSUPPORTED_ARCH", "LTO_NOT_ENABLED"});
  if (status == 0) {
    return "NVJITLINK_SUCCESS";
  }
  return status > 0 && status <= std::ssize(errors)
             ? fmt::format("NVJITLINK_ERROR_{}", errors[status - 1])
             : fmt::format("nvJitLink's status {}", status);
}

}  // namespace

std::string call_nvjitlink(const SharedLibrary& library, const JitRequest& request,
                           const Options& options, JitReply& reply) {
  constexpr int ptx_input = 2;
  constexpr int lto_input = 3;
  const auto symbol = [&](std::string_view call) { return nvjitlink_symbol(library, call); };
  void* linker = nullptr;
  const auto get = [&](const std::string& what, bool is_text) {
    return fetch(library, linker, symbol("Get" + what + "Size"), symbol("Get" + what), is_text);
  };
  std::vector<const char*> words = c_strings(options);
  int status = library.get<int(void**, std::uint32_t, const char**)>(symbol("Create").c_str())(
      &linker, static_cast<std::uint32_t>(words.size()), words.data());
  for (const Module& input : request.inputs) {
    if (status == 0) {
      // PTX is read up to its null.
      const bool is_ptx = input.form == Form::ptx;
      status = library.get<int(void*, int, const void*, std::size_t, const char*)>(
          symbol("AddData").c_str())(linker, is_ptx ? ptx_input : lto_input, input.bytes.c_str(),
                                     input.bytes.size() + (is_ptx ? 1 : 0), input.name.c_str());
    }
  }
  if (status == 0) {
    status = library.get<int(void*)>(symbol("Complete").c_str())(linker);
  }
  // A link that failed has a cubin too.
  if (status == 0) {
    reply.output = request.output == Form::ptx ? get("LinkedPtx", true) : get("LinkedCubin", false);
  }
  reply.status = status;
  reply.status_name = name_of_status(status);
  return linker == nullptr ? "" : get("ErrorLog", true) + get("InfoLog", true);
}

}  // namespace kerndiff
