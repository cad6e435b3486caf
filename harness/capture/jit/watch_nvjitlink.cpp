#include <fmt/core.h>

#include <cstdint>
#include <utility>

#include "harness/capture/jit/linking.hpp"
#include "harness/capture/jit/watcher.hpp"
#include "harness/jit/worker/libraries.hpp"

namespace kerndiff::capture {
namespace {

struct Link {
  SortedOptions options;
  std::vector<LinkInput> inputs;
  /// Whether every input could be noted.
  bool is_whole = true;
};

std::string linked_output(const SharedLibrary& nvjitlink, void* linker, bool is_ptx) {
  const std::string call = is_ptx ? "GetLinkedPtx" : "GetLinkedCubin";
  return fetch(nvjitlink, linker, nvjitlink_symbol(nvjitlink, call + "Size"),
               nvjitlink_symbol(nvjitlink, call), is_ptx);
}

/// Links once more, apart from the caller's own link.
std::string link_to_ptx(const SharedLibrary& nvjitlink, const SortedOptions& options,
                        const std::vector<const LinkInput*>& inputs) {
  const auto symbol = [&](const char* call) { return nvjitlink_symbol(nvjitlink, call); };
  Options own = options.kept;
  own.insert(own.end(), {"-lto", "-ptx", "-arch=" + options.arch});
  std::vector<const char*> words = c_strings(own);
  void* linker = nullptr;
  int status = nvjitlink.get<int(void**, std::uint32_t, const char**)>(symbol("Create").c_str())(
      &linker, static_cast<std::uint32_t>(words.size()), words.data());
  for (const LinkInput* input : inputs) {
    if (status == 0) {
      status = nvjitlink.get<int(void*, int, const void*, std::size_t, const char*)>(
          symbol("AddData").c_str())(linker, input->type, input->bytes.data(), input->bytes.size(),
                                     input->name.c_str());
    }
  }
  if (status == 0) {
    status = nvjitlink.get<int(void*)>(symbol("Complete").c_str())(linker);
  }
  std::string ptx = status == 0 ? linked_output(nvjitlink, linker, true) : "";
  nvjitlink.get<int(void**)>(symbol("Destroy").c_str())(&linker);
  return ptx;
}

void store_link(const WatchedCall& call) {
  const SharedLibrary nvjitlink = library_of(call);
  void* const handle = argument<void*>(call, 0);
  const Link& link = Handles<Link>::all()[handle];
  if (!link.is_whole) {
    return;
  }
  const std::optional<Code> code =
      code_of_link(link.inputs, link.options, [&](const std::vector<const LinkInput*>& inputs) {
        return link_to_ptx(nvjitlink, link.options, inputs);
      });
  if (code) {
    const std::string image = linked_output(nvjitlink, handle, link.options.links_to_ptx);
    if (!image.empty()) {
      store_code(image, *code);
    }
  }
}

void note_input(const WatchedCall& call) {
  Link& link = Handles<Link>::all()[argument<void*>(call, 0)];
  const bool was_whole = std::exchange(link.is_whole, false);
  const int type = argument<int>(call, 1);
  const char* const data = argument<const char*>(call, 2);
  if (call.kind == Watched::link_add_file) {
    link.inputs.push_back({type, data, read_file(data, 2048 * mebibyte)});
  } else {
    // Programs hand over a fat binary, or PTX up to its null, with a size of 0.
    const auto size = argument<std::size_t>(call, 3);
    link.inputs.push_back({type, text_or_empty(argument<const char*>(call, 4)),
                           std::string(size == 0 ? image_at(data) : std::string_view(data, size))});
  }
  link.is_whole = was_whole;
}

void note_call(const WatchedCall& call) {
  if (call.kind == Watched::link_create) {
    Handles<Link>::all()[*argument<void**>(call, 0)] = {.options = sort_options(options_of(call))};
  } else if (call.kind == Watched::link_complete) {
    store_link(call);
  } else {
    note_input(call);
  }
}

}  // namespace

Word watch_nvjitlink(const WatchedCall& call) {
  if (call.kind == Watched::link_destroy) {
    return Handles<Link>::all().destroy(call);
  }
  const Word result = call.forward();
  if (succeeded(result)) {
    attempt("nvJitLink", [&] { note_call(call); });
  }
  return result;
}

}  // namespace kerndiff::capture
