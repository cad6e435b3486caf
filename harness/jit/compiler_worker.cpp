// kerndiff-compiler NVRTC BUILTINS: holds one release's NVRTC, with nothing compiled, and answers
// each request in a fork.

#include <link.h>
#include <nvrtc.h>

#include "harness/jit/protocol.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

class Nvrtc {
 public:
  // NVRTC asks the loader for its builtins by name. Loading them first settles which copy it gets.
  Nvrtc(const char* library, const char* builtins) : builtins_(builtins), library_(library) {}

  NvrtcReply compile(const NvrtcRequest& request, const std::vector<std::string>& options) const {
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) {
      words.push_back(option.c_str());
    }
    NvrtcReply reply;
    nvrtcProgram program = nullptr;
    nvrtcResult status =
        create_(&program, request.source.c_str(), request.file_name.c_str(), 0, nullptr, nullptr);
    if (status == NVRTC_SUCCESS) {
      status = compile_(program, static_cast<int>(words.size()), words.data());
      reply.log = fetch_text(program, log_size_, log_);
      if (status == NVRTC_SUCCESS) {
        reply.ptx = fetch_text(program, ptx_size_, ptx_);
        reply.cubin = fetch(program, cubin_size_, cubin_);
      }
      destroy_(&program);
    }
    reply.status = status;
    reply.status_name = status_name_(status);
    return reply;
  }

  std::vector<int> archs() const {
    int count = 0;
    arch_count_(&count);
    std::vector<int> numbers(count);
    archs_(numbers.data());
    return numbers;
  }

 private:
  using GetSize = nvrtcResult (*)(nvrtcProgram, std::size_t*);
  using GetBytes = nvrtcResult (*)(nvrtcProgram, char*);

  static std::string fetch(nvrtcProgram program, GetSize get_size, GetBytes get_bytes) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    if (size > 0) {
      get_bytes(program, bytes.data());
    }
    return bytes;
  }

  static std::string fetch_text(nvrtcProgram program, GetSize get_size, GetBytes get_bytes) {
    std::string text = fetch(program, get_size, get_bytes);
    std::erase(text, '\0');
    return text;
  }

  SharedLibrary builtins_;
  SharedLibrary library_;
  decltype(&nvrtcCreateProgram) create_ = KERNDIFF_IMPORT(library_, nvrtcCreateProgram);
  decltype(&nvrtcCompileProgram) compile_ = KERNDIFF_IMPORT(library_, nvrtcCompileProgram);
  decltype(&nvrtcDestroyProgram) destroy_ = KERNDIFF_IMPORT(library_, nvrtcDestroyProgram);
  decltype(&nvrtcGetErrorString) status_name_ = KERNDIFF_IMPORT(library_, nvrtcGetErrorString);
  decltype(&nvrtcGetNumSupportedArchs) arch_count_ =
      KERNDIFF_IMPORT(library_, nvrtcGetNumSupportedArchs);
  decltype(&nvrtcGetSupportedArchs) archs_ = KERNDIFF_IMPORT(library_, nvrtcGetSupportedArchs);
  GetSize log_size_ = KERNDIFF_IMPORT(library_, nvrtcGetProgramLogSize);
  GetBytes log_ = KERNDIFF_IMPORT(library_, nvrtcGetProgramLog);
  GetSize ptx_size_ = KERNDIFF_IMPORT(library_, nvrtcGetPTXSize);
  GetBytes ptx_ = KERNDIFF_IMPORT(library_, nvrtcGetPTX);
  GetSize cubin_size_ = KERNDIFF_IMPORT(library_, nvrtcGetCUBINSize);
  GetBytes cubin_ = KERNDIFF_IMPORT(library_, nvrtcGetCUBIN);
};

/// NVIDIA's libraries among those that the loader has mapped.
std::vector<std::string> loaded_files() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        const std::string name = Path(object->dlpi_name).filename();
        if (name.starts_with("libnv") || name.starts_with("libcuda")) {
          static_cast<std::vector<std::string>*>(list)->push_back(
              std::filesystem::weakly_canonical(object->dlpi_name));
        }
        return 0;
      },
      &files);
  return files;
}

NvrtcReply answer(const Nvrtc& nvrtc, const NvrtcRequest& request) {
  std::filesystem::current_path(request.folder);
  NvrtcReply reply;
  for (const std::vector<std::string>& options : request.compiles) {
    reply = nvrtc.compile(request, options);
  }
  if (request.describe) {
    reply.archs = nvrtc.archs();
    reply.loaded_files = loaded_files();
  }
  return reply;
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  using namespace kerndiff;
  return worker_main(count, 3, [&] {
    const Nvrtc nvrtc(arguments[1], arguments[2]);
    serve_forks([&](std::string request) {
      return to_wire(answer(nvrtc, from_wire<NvrtcRequest>(std::move(request))));
    });
  });
}
