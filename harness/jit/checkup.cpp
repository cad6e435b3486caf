#include "harness/jit/checkup.hpp"

#include <algorithm>

#include "harness/jit/options.hpp"
#include "harness/jit/steps.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/catalogue.hpp"

namespace kerndiff {
namespace {

constexpr Limits probe_limits{.seconds = 120};
constexpr const char* probe_cuda = "__global__ void probe(float* x) { *x = sinf(*x); }";
constexpr const char* probe_ir = R"(
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-)"
                                 R"(f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-)"
                                 R"(v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare float @__nv_fmodf(float, float)
define void @probe(float* %place) {
  %x = load float, float* %place
  %y = call float @__nv_fmodf(float %x, float 3.0)
  store float %y, float* %place
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (float*)* @probe, !"kernel", i32 1}
)";

Version minor_of(const Version& version) {
  return {{version.parts.at(0), version.parts.at(1)}};
}

std::string how_to_replace(const Toolkit& toolkit) {
  return toolkit.origin == Origin::cache
             ? fmt::format("run `kerndiff toolkits remove {0}` and `kerndiff toolkits install {0}`",
                           toolkit.version.text())
             : fmt::format(
                   "reinstall the toolkit, or get a whole copy with `kerndiff toolkits "
                   "install {}`",
                   minor_of(toolkit.version).text());
}

Checkup broken(const Toolkit& toolkit, std::string_view part, std::string finding) {
  return {std::string(part), Health::broken, std::move(finding), how_to_replace(toolkit)};
}

Checkup absent(const Toolkit& toolkit, Component component) {
  Checkup checkup{std::string(title_of(component)), Health::absent,
                  fmt::format("the toolkit lacks {}", title_of(component))};
  for (const Release& release : built_in_catalogue()) {
    if (release.version == toolkit.version && release.components.contains(component)) {
      checkup.remedy =
          fmt::format("`kerndiff toolkits install` {}",
                      toolkit.origin == Origin::cache ? "adds it" : "gets a whole copy");
    }
  }
  return checkup;
}

struct Attempt {
  JitReply reply;
  /// Empty if it worked.
  std::string complaint;
};

Attempt attempt(const Toolkit& toolkit, const ForkServer& server, JitRequest request) {
  request.describe = true;
  JitCalls steps(toolkit, server, probe_limits);
  try {
    JitReply reply = steps.run(std::move(request));
    const std::optional<Failure> failure = steps.finish().failure;
    return {std::move(reply), failure ? "on a tiny kernel: " + failure->message : ""};
  } catch (const Error& error) {
    return {.complaint = error.what()};
  }
}

Attempt attempt_ir(const Toolkit& toolkit, const ForkServer& server, int arch,
                   const Path& libdevice) {
  // CUDA 11 takes IR that states no version, and later releases only the version that they know.
  const char* version =
      toolkit.version < Version{{12}} ? "" : "!nvvmir.version = !{!1}\n!1 = !{i32 2, i32 0}\n";
  return attempt(toolkit, server,
                 {.library = Library::nvvm,
                  .inputs = {{"probe.ll", Form::source, std::string(probe_ir) + version}},
                  .compiles = {{fmt::format("-arch=compute_{}", arch)}},
                  .libdevice = libdevice});
}

/// Components of one release may differ in their patch number, and in no more.
Checkup check_component(const Toolkit& toolkit, Component component,
                        const std::function<Attempt()>& job) {
  const Path& file = toolkit.library(component);
  const std::string part(title_of(component));
  if (file.empty()) {
    return absent(toolkit, component);
  }
  const std::optional<Version> version = read_version(file);
  if (version && !version->starts_with(minor_of(toolkit.version))) {
    return {part, Health::foreign,
            fmt::format("the toolkit's {} is from another release, {}", part, version->text()),
            how_to_replace(toolkit)};
  }
  Attempt tried = job();
  if (!tried.complaint.empty()) {
    return broken(toolkit, part, fmt::format("{} is damaged: {}", file.string(), tried.complaint));
  }
  return {.part = part,
          .finding = file.string() + (version ? ", " + version->text() : ""),
          .loaded_files = std::move(tried.reply.loaded_files)};
}

}  // namespace

ForkServer start_compiler(const Toolkit& toolkit) {
  const std::string builtins = toolkit.builtins();
  if (!std::filesystem::exists(builtins)) {
    throw BrokenToolkit(toolkit, broken(toolkit, "builtins", builtins + " is missing"));
  }
  // Each compile fills a fresh heap, which takes far fewer faults with huge pages.
  const Command command{
      .arguments = {installed_path("libexec/kerndiff/kerndiff-compiler"), toolkit.nvrtc, builtins},
      .environment = {"CUDA_CACHE_DISABLE=1", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:" +
                                                  environment("GLIBC_TUNABLES").value_or("")},
      .has_fixed_addresses = true};
  try {
    return ForkServer(command);
  } catch (const Error& error) {
    // The loader's complaints start with the file. A library that is cut short kills it instead.
    const std::string_view cause = error.what();
    const char* part = cause.starts_with(builtins)                 ? "builtins"
                       : cause.starts_with(toolkit.nvrtc.string()) ? "NVRTC"
                                                                   : "NVRTC or builtins";
    throw BrokenToolkit(toolkit, broken(toolkit, part, fmt::format("{} damaged: {}", part, cause)));
  }
}

NvrtcFacts check_nvrtc(const Toolkit& toolkit, const ForkServer& server) {
  Attempt tried = attempt(toolkit, server,
                          {.inputs = {{"probe.cu", Form::source, probe_cuda}},
                           .compiles = {common_nvrtc_options(toolkit)}});
  const auto refuse = [&](const char* part, std::string finding) {
    throw BrokenToolkit(toolkit, broken(toolkit, part, std::move(finding)));
  };
  // A compile with another release's builtins may fail or work, so their name is asked for apart.
  const std::string name = tried.complaint.empty()
                               ? tried.reply.builtins_name
                               : attempt(toolkit, server, {}).reply.builtins_name;
  if (!name.empty() && name != toolkit.builtins().filename()) {
    refuse("builtins", fmt::format("{} is from another release: it is really {}",
                                   toolkit.builtins().string(), name));
  }
  if (!tried.complaint.empty()) {
    refuse("NVRTC", tried.complaint);
  }
  if (tried.reply.output.find(fmt::format(", V{}\n", toolkit.version.text())) ==
      std::string::npos) {
    refuse("NVRTC", "its PTX names another release");
  }
  return {std::move(tried.reply.archs), std::move(tried.reply.loaded_files)};
}

Checkup check_nvvm(const Toolkit& toolkit, const ForkServer& server, int arch) {
  return check_component(toolkit, Component::nvvm,
                         [&] { return attempt_ir(toolkit, server, arch, {}); });
}

Checkup check_libdevice(const Toolkit& toolkit, const ForkServer& server, int arch) {
  constexpr const char* part = "libdevice";
  const std::string file = toolkit.libdevice;
  if (file.empty()) {
    const std::vector<Path> folders = toolkit.libdevice_folders();
    return broken(
        toolkit, part,
        fmt::format("{} is missing; looked in {}", libdevice_name,
                    join(std::vector<std::string>(folders.begin(), folders.end()), ", ")));
  }
  // It bears no version, and another release's mostly works, with other results.
  const std::string found = digest(read_file(file));
  std::vector<Version> owners;
  for (const Release& release : built_in_catalogue()) {
    if (release.libdevice_digest == found) {
      owners.push_back(release.version);
    }
  }
  const auto is_kin = [&](const Version& other) {
    return other.starts_with(minor_of(toolkit.version));
  };
  if (!owners.empty() && std::ranges::none_of(owners, is_kin) &&
      std::ranges::any_of(versions_in(built_in_catalogue()), is_kin)) {
    return broken(
        toolkit, part,
        fmt::format("{} is from another release, such as {}", file, owners.back().text()));
  }
  Attempt tried = attempt_ir(toolkit, server, arch, file);
  if (tried.complaint.empty() && !unresolved_functions(tried.reply.output).empty()) {
    tried.complaint = "it does not define __nv_fmodf";
  }
  if (!tried.complaint.empty()) {
    return broken(toolkit, part, fmt::format("{} is damaged: {}", file, tried.complaint));
  }
  return {.part = part,
          .finding = file + (owners.empty() ? ", which no release in the catalogue has" : ""),
          .loaded_files = {std::filesystem::canonical(file)}};
}

Checkup check_nvjitlink(const Toolkit& toolkit, const ForkServer& server, int arch) {
  return check_component(toolkit, Component::nvjitlink, [&] {
    const Case empty;
    const Target target{fmt::format("sm_{}", arch), Route::cubin};
    const std::string ptx =
        ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry probe() { ret; }\n";
    return attempt(toolkit, server,
                   {.library = Library::nvjitlink,
                    .inputs = {{"probe.ptx", Form::ptx, ptx}},
                    .compiles = {link_options({toolkit, empty, target}, Form::cubin)},
                    .output = Form::cubin});
  });
}

}  // namespace kerndiff
