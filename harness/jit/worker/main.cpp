// kerndiff-compiler LIBRARY BUILTINS: holds one release's NVRTC, or with empty BUILTINS a driver's
// JIT compiler, with nothing compiled, and answers each request in a fork. A fork that needs
// another of the release's libraries loads it.

#include <link.h>
#include <sys/stat.h>

#include <array>

#include "harness/jit/worker/libraries.hpp"
#include "harness/jit/worker/opened_files.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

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

/// The soname of a library that is loaded, which a change of its file's name leaves as it was.
std::string own_name_of(const char* library) {
  link_map* map = nullptr;
  dlinfo(dlopen(library, RTLD_NOW | RTLD_NOLOAD), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  const char* strings = nullptr;
  std::size_t offset = 0;
  for (const ElfW(Dyn)* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) {
      strings = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    } else if (entry->d_tag == DT_SONAME) {
      offset = entry->d_un.d_val;
    }
  }
  return strings == nullptr ? "" : strings + offset;
}

std::uint64_t output_size() {
  std::fflush(nullptr);
  struct stat state{};
  checked(fstat(STDOUT_FILENO, &state), "measure the compiler's log");
  return state.st_size;
}

void append_to_output(const std::string& log) {
  std::fwrite(log.data(), 1, log.size(), stdout);
  if (!log.empty() && !log.ends_with('\n')) {
    std::fputc('\n', stdout);
  }
  std::fflush(stdout);
  checked(std::ferror(stdout) != 0 ? -1 : 0, "write the compiler's log");
}

JitReply answer(const SharedLibrary& held, const char* builtins, const JitRequest& request) {
  constexpr std::array calls{call_nvrtc, call_nvvm, call_nvjitlink, call_driver_jit};
  std::filesystem::current_path(request.folder);
  const bool is_held = request.library == Library::nvrtc || request.library == Library::driver_jit;
  const SharedLibrary library = is_held ? held : SharedLibrary(request.library_file);
  JitReply reply;
  std::string log;
  for (const Options& options : request.compiles) {
    reply = {.printed_start = output_size()};
    log = calls[static_cast<std::size_t>(request.library)](library, request, options, reply);
  }
  if (request.library == Library::nvrtc) {
    reply.opened_files = opened_files();
  }
  reply.usage = own_usage();
  reply.log_start = output_size();
  append_to_output(log);
  if (request.describe) {
    reply.archs = nvrtc_archs(held);
    reply.loaded_files = loaded_files();
    reply.builtins_name = own_name_of(builtins);
  }
  return reply;
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  using namespace kerndiff;
  return worker_main(count, 3, [&] {
    // NVRTC asks the loader for its builtins by name. Loading them first settles which it gets.
    const auto builtins =
        *arguments[2] == '\0' ? std::nullopt : std::optional(SharedLibrary(arguments[2]));
    const SharedLibrary held(arguments[1]);
    serve_forks([&](std::string request) {
      try {
        return to_wire(answer(held, arguments[2], from_wire<JitRequest>(std::move(request))));
      } catch (const Error& error) {
        return to_wire(JitReply{.problem = error.what()});
      }
    });
  });
}
