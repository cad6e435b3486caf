#include "harness/capture/jit/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {

std::vector<std::string> jit_watch_environment() {
  const std::string auditor = installed_path("lib/kerndiff/libkerndiff-auditor.so");
  if (auditor.find(':') != std::string::npos) {
    throw Error("the loader cannot take {}, which has a colon in it", printable(auditor))
        .with_remedy("install kerndiff in another folder");
  }
  std::string auditors = environment("LD_AUDIT").value_or("");
  if (std::ranges::count(split(auditors, ':'), auditor) == 0) {
    auditors += (auditors.empty() ? "" : ":") + auditor;
  }
  std::vector<std::string> variables = {"LD_AUDIT=" + auditors};
  // Nothing is known of a cubin that a client cached outside a capture, so each gets another cache.
  const Path caches =
      std::filesystem::absolute(cache_folder()) / "capture/clients-" KERNDIFF_VERSION;
  for (const auto& [variable, folder] :
       {std::pair("CUPY_CACHE_DIR", "cupy"), std::pair("NUMBA_CACHE_DIR", "numba"),
        std::pair("PYCUDA_CACHE_DIR", "pycuda")}) {
    std::filesystem::create_directories(caches / folder);
    variables.push_back(fmt::format("{}={}", variable, (caches / folder).string()));
  }
  return variables;
}

}  // namespace kerndiff::capture
