// The exports that find other exports.

#include <cuda.h>
#include <dlfcn.h>
#include <array>
#include <string>
#include <string_view>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// A call has one for each form that it has had. The first goes by its bare name, and the later
/// ones end in _v2, _v3 and so on.
struct CallForm {
  std::string_view name;
  int since;
};

/// The build reads these from cudaTypedefs.h.
constexpr auto signatures = std::to_array<CallForm>({
#include "signatures.inc"
});

/// Which form of a call a client of this CUDA version means, from 1. It is 0 if there was none yet.
int form_for(std::string_view name, int cuda_version) {
  bool is_listed = false;
  int form = 0;
  for (const CallForm& signature : signatures) {
    if (signature.name == name) {
      is_listed = true;
      form += signature.since <= cuda_version ? 1 : 0;
    }
  }
  return is_listed ? form : 1;
}

void* find_export(const std::string& name, int form) {
  // Another library in the process, such as the recorder, may export the same names.
  static void* const library = [] {
    Dl_info place{};
    dladdr(&signatures, &place);
    return dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  if (form == 0 || !name.starts_with("cu")) {
    return nullptr;
  }
  return dlsym(library, (form == 1 ? name : name + "_v" + std::to_string(form)).c_str());
}

}  // namespace

/// As with the driver, a name that is not found gives success and a null pointer.
CUresult cuGetProcAddress(const char* name, void** function, int cuda_version, cuuint64_t,
                          CUdriverProcAddressQueryResult* status) {
  return guarded([&] {
    const std::string bare_name = not_null(name);
    *not_null(function) = find_export(bare_name, form_for(bare_name, cuda_version));
    if (*function != nullptr) {
      set_if_wanted(status, CU_GET_PROC_ADDRESS_SUCCESS);
    } else if (find_export(bare_name, form_for(bare_name, CUDA_VERSION)) != nullptr) {
      set_if_wanted(status, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    } else {
      set_if_wanted(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    }
  });
}

/// The tables are undocumented, so the emulator has none. NVRTC and nvJitLink call this without
/// looking whether it is there, and carry on after a refusal.
CUresult cuGetExportTable(const void** table, const CUuuid*) {
  if (table == nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  *table = nullptr;
  return CUDA_ERROR_NOT_FOUND;
}
