// The loader's auditor (rtld-audit(7)) in every process of a captured command. Unlike a preloaded
// library it sees `dlsym` and libraries that are opened by path, and it changes no order of lookup.
// It needs only the C library, and does nothing until a program calls one of NVIDIA's compilers.

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "harness/capture/jit/static_tls.hpp"
#include "harness/capture/jit/watched_call.hpp"

namespace kerndiff::capture {
namespace {

struct WatchedName {
  const char* symbol;
  Watched kind;
};

constexpr auto watched_names = std::to_array<WatchedName>({
    {"nvrtcCreateProgram", Watched::nvrtc_create},
    {"nvrtcAddNameExpression", Watched::nvrtc_add_name},
    {"nvrtcCompileProgram", Watched::nvrtc_compile},
    {"nvrtcDestroyProgram", Watched::nvrtc_destroy},
    {"nvvmAddModuleToProgram", Watched::nvvm_add},
    {"nvvmLazyAddModuleToProgram", Watched::nvvm_add_lazily},
    {"nvvmCompileProgram", Watched::nvvm_compile},
    {"nvvmDestroyProgram", Watched::nvvm_destroy},
    {"nvJitLinkCreate", Watched::link_create},
    {"nvJitLinkAddData", Watched::link_add_data},
    {"nvJitLinkAddFile", Watched::link_add_file},
    {"nvJitLinkComplete", Watched::link_complete},
    {"nvJitLinkDestroy", Watched::link_destroy},
});

/// One function of one library. A call reaches it through the hook of the same index.
struct Binding {
  std::atomic<AnyFunction*> function;
  Watched kind;
};

constexpr std::size_t binding_limit = 256;
std::array<Binding, binding_limit> bindings;
std::atomic<std::size_t> binding_count;

using PathBuffer = std::array<char, PATH_MAX>;
PathBuffer watcher_path;
PathBuffer recorder_path;
std::atomic<decltype(&dlopen)> program_dlopen;
bool has_started = false;

bool starts_with(const char* text, const char* start) {
  return std::strncmp(text, start, std::strlen(start)) == 0;
}

const char* file_name(const char* path) {
  const char* const slash = std::strrchr(path, '/');
  return slash == nullptr ? path : slash + 1;
}

bool is_driver_name(const char* path) {
  return std::strcmp(file_name(path), "libcuda.so") == 0 ||
         starts_with(file_name(path), "libcuda.so.");
}

void name_neighbour(PathBuffer& path, const char* name) {
  Dl_info own = {};
  dladdr(&bindings, &own);
  const auto folder_size = static_cast<int>(file_name(own.dli_fname) - own.dli_fname);
  std::snprintf(path.data(), path.size(), "%.*s%s", folder_size, own.dli_fname, name);
}

Word hand_over(const WatchedCall& call) {
  static std::atomic<decltype(&kerndiff_watch)> watch;
  if (watch == nullptr && call.kind == Watched::nvrtc_open) {
    // This may be NVRTC's initialiser, inside the loader, and no compile is under way.
    return call.forward();
  }
  if (watch == nullptr) {
    // An auditor has a namespace of its own, and the watcher belongs in the program's.
    void* const watcher = dlmopen(LM_ID_BASE, watcher_path.data(), RTLD_NOW | RTLD_LOCAL);
    if (watcher == nullptr) {
      std::fprintf(stderr, "kerndiff: cannot record a compile: %s\n", dlerror());
      std::_Exit(EXIT_FAILURE);
    }
    watch = reinterpret_cast<decltype(&kerndiff_watch)>(dlsym(watcher, "kerndiff_watch"));
  }
  return watch.load()(&call);
}

template <std::size_t Index>
Word hook(Word a, Word b, Word c, Word d, Word e, Word f) {
  return hand_over({bindings[Index].kind, bindings[Index].function, {a, b, c, d, e, f}});
}

constexpr auto hooks = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&hook<Index>...};
}(std::make_index_sequence<binding_limit>());

/// Two threads may each take a hook for one function, which does no harm.
Word hook_for(Watched kind, Word address) {
  auto* const function = reinterpret_cast<AnyFunction*>(address);
  for (std::size_t index = 0; index < binding_limit; ++index) {
    if (bindings[index].function == function && bindings[index].kind == kind) {
      return reinterpret_cast<Word>(hooks[index]);
    }
  }
  const std::size_t index = binding_count++;
  if (index >= binding_limit) {
    return address;
  }
  bindings[index].kind = kind;
  bindings[index].function = function;
  return reinterpret_cast<Word>(hooks[index]);
}

const char* name_of_object(const std::uintptr_t* cookie) {
  return file_name(reinterpret_cast<const link_map*>(*cookie)->l_name);
}

/// The compilers ask the driver for a table that is not public, and through it keep a cache whose
/// hits read no header. They work without a driver, so they find none. The last call must be a
/// jump, since `dlopen` searches by the path and in the namespace of its caller.
void* open_all_but_driver(const char* path, int flags) {
  const bool is_driver = path != nullptr && is_driver_name(path);
  return program_dlopen.load()(is_driver ? "/dev/null/no-driver" : path, flags);
}

Word address_for(const char* symbol, Word address, const std::uintptr_t* user) {
  if (std::strcmp(symbol, "dlopen") == 0 && (starts_with(name_of_object(user), "libnvrtc") ||
                                             starts_with(name_of_object(user), "libnvJitLink"))) {
    program_dlopen = reinterpret_cast<decltype(&dlopen)>(address);
    return reinterpret_cast<Word>(&open_all_but_driver);
  }
  if (std::strcmp(symbol, "fopen") == 0 || std::strcmp(symbol, "fopen64") == 0) {
    const bool is_nvrtc = starts_with(name_of_object(user), "libnvrtc");
    return is_nvrtc ? hook_for(Watched::nvrtc_open, address) : address;
  }
  // nvJitLink's header calls names with a release in them, such as __nvJitLinkCreate_13_0.
  const bool has_release = starts_with(symbol, "__nvJitLink");
  const char* const name = has_release ? symbol + 2 : symbol;
  if (starts_with(name, "nv")) {
    for (const auto& [watched, kind] : watched_names) {
      if (starts_with(name, watched) && name[std::strlen(watched)] == (has_release ? '_' : '\0')) {
        return hook_for(kind, address);
      }
    }
  }
  return address;
}

}  // namespace

extern "C" {

unsigned la_version(unsigned version) {
  name_neighbour(watcher_path, "libkerndiff-watcher.so");
  name_neighbour(recorder_path, "libkerndiff-recorder.so");
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

char* la_objsearch(const char* name, std::uintptr_t* /*cookie*/, unsigned flag) {
  // The recorder asks for the real driver as FOLDER/./NAME. The cookie could not tell who asks,
  // since under a sanitizer every `dlopen` comes from the sanitizer.
  const bool is_redirected =
      flag == LA_SER_ORIG && is_driver_name(name) && std::strstr(name, "/./libcuda.") == nullptr;
  return is_redirected ? recorder_path.data() : const_cast<char*>(name);
}

void la_activity(std::uintptr_t* /*cookie*/, unsigned flag) {
  has_started = has_started || flag == LA_ACT_CONSISTENT;
}

unsigned la_objopen(link_map* map, Lmid_t /*lmid*/, std::uintptr_t* /*cookie*/) {
  if (!has_started) {
    make_room_for_tls(map->l_name);
  }
  return LA_FLG_BINDFROM | LA_FLG_BINDTO;
}

std::uintptr_t la_symbind64(Elf64_Sym* sym, unsigned /*ndx*/, std::uintptr_t* refcook,
                            std::uintptr_t* /*defcook*/, unsigned* /*flags*/, const char* symname) {
  return address_for(symname, sym->st_value, refcook);
}

}  // extern "C"

}  // namespace kerndiff::capture
