#include "harness/toolkit/install.hpp"

#include <algorithm>

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

/// Keeps Python from importing modules out of the current folder.
constexpr const char* safe_python = "PYTHONSAFEPATH=1";

Words pip_command(const Path& prefix) {
  Words words{"python3", "-m", "pip"};
  const Command try_import{{"python3", "-c", "import pip"}, {safe_python}};
  if (!find_program("python3") || !run_program(try_import).ending.succeeded()) {
    words = {"pip"};
  }
  if (!find_program(words[0])) {
    throw Error("it is not installed (Debian's python3-pip)");
  }
  words.insert(words.end(), {"install", "--quiet", "--no-input", "--no-deps", "--no-user",
                             "--no-compile", "--only-binary", ":all:", "--target", prefix});
  return words;
}

Words conda_command(const Path& prefix) {
  for (const char* program : {"micromamba", "mamba", "conda"}) {
    if (find_program(program)) {
      // With --quiet, micromamba would not even say why it failed.
      return {program,     "create",      "--yes",    "--no-deps", "--override-channels",
              "--channel", "conda-forge", "--prefix", prefix};
    }
  }
  throw Error("none of micromamba, mamba and conda is installed");
}

/// Clients end with their conclusion, and name the cause just before it.
std::string last_words(const Outcome& outcome) {
  constexpr std::size_t lines_kept = 2;
  Words lines;
  for (const std::string_view line : split(outcome.err.empty() ? outcome.out : outcome.err, '\n')) {
    if (!trim(line).empty()) {
      lines.push_back(shortened(trim(line), 200));
    }
  }
  return join(std::span(lines).last(std::min(lines_kept, lines.size())), " ");
}

void download(const Release& release, Client client, const Path& prefix) {
  const Words& packages = client == Client::pip ? release.wheels : release.conda_packages;
  if (packages.empty()) {
    throw Error("the catalogue lists no package of this release for it");
  }
  // With its temporary files beside the prefix, a killed client leaves nothing elsewhere.
  Command command{client == Client::pip ? pip_command(prefix) : conda_command(prefix),
                  {"TMPDIR=" + prefix.parent_path().string(), safe_python}};
  command.arguments.insert(command.arguments.end(), packages.begin(), packages.end());
  const Outcome outcome = run_program(command);
  if (!outcome.ending.succeeded()) {
    throw Error("it {}: {}", describe(outcome.ending), last_words(outcome));
  }
}

void check_and_trim(const Release& release, const Path& prefix) {
  const Toolkit toolkit = toolkit_at(prefix);
  if (toolkit.version != release.version) {
    throw Error("it delivered NVRTC {}", toolkit.version.text());
  }
  if (!fs::exists(toolkit.builtins())) {
    throw Error("it delivered no {}", toolkit.builtins().filename().string());
  }
  // A second build of each library, which doubles the size and is never loaded.
  for (const Path& unused : find_paths(toolkit.nvrtc.parent_path(), "libnvrtc*.alt.so*")) {
    fs::remove(unused);
  }
}

}  // namespace

std::optional<Toolkit> ToolkitCache::find(const Version& version) const {
  const Path root = folder_ / version.text();
  const std::vector<Path> libraries = find_nvrtc(root);
  if (libraries.empty()) {
    return std::nullopt;
  }
  return make_toolkit(version, Origin::cache, root, libraries[0]);
}

std::vector<Toolkit> ToolkitCache::list() const {
  std::vector<Toolkit> toolkits;
  for (const Path& root : find_paths(folder_, "*.*.*")) {
    const std::optional<Version> version = Version::parse(root.filename().string());
    if (std::optional<Toolkit> toolkit = version ? find(*version) : std::nullopt) {
      toolkits.push_back(std::move(*toolkit));
    }
  }
  std::ranges::sort(toolkits, {}, &Toolkit::version);
  return toolkits;
}

Path ToolkitCache::staging(const Version& version) const {
  return folder_ / ".staging" / version.text();
}

Descriptor ToolkitCache::lock(const Version& version) const {
  Descriptor held = wait_for_lock(folder_ / ".locks" / version.text());
  fs::remove_all(staging(version));
  return held;
}

Toolkit ToolkitCache::install(const Release& release, std::optional<Client> client) const {
  const Descriptor held = lock(release.version);
  if (std::optional<Toolkit> present = find(release.version)) {
    return *present;
  }
  std::string complaints;
  for (const Client tried :
       client ? std::vector{*client} : std::vector{Client::pip, Client::conda}) {
    const ScratchFolder scratch(staging(release.version));
    const Path prefix = scratch.path() / "prefix";
    try {
      // conda's own package cache is not safe for two clients at once.
      const Descriptor turn =
          tried == Client::conda ? wait_for_lock(folder_ / ".locks/conda") : Descriptor();
      download(release, tried, prefix);
      check_and_trim(release, prefix);
    } catch (const Error& error) {
      complaints += fmt::format("\n  with {}: {}", name_of(tried), error.what());
      continue;
    }
    const Path root = folder_ / release.version.text();
    fs::remove_all(root);  // Only there if someone deleted the library from it.
    fs::rename(prefix, root);
    return find(release.version).value();
  }
  throw Error("cannot install toolkit {}{}", release.version.text(), complaints);
}

bool ToolkitCache::remove(const Version& version) const {
  const Descriptor held = lock(version);
  const Path root = folder_ / version.text();
  if (!fs::exists(fs::symlink_status(root))) {
    return false;
  }
  const ScratchFolder scratch(staging(version));
  fs::rename(root, scratch.path() / "removed");
  return true;
}

}  // namespace kerndiff
