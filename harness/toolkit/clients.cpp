#include "harness/toolkit/clients.hpp"

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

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

const Words& packages_for(const Packages& all, Client client) {
  return client == Client::pip ? all.wheels : all.conda_packages;
}

Words command_of(Client client, const Path& prefix) {
  return client == Client::pip ? pip_command(prefix) : conda_command(prefix);
}

}  // namespace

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

bool can_offer(Client client, const Packages& packages) {
  try {
    return !packages_for(packages, client).empty() && !command_of(client, {}).empty();
  } catch (const Error&) {
    return false;
  }
}

void download(const Packages& all, Client client, const Path& prefix, const CacheFolder& cache) {
  const Words& packages = packages_for(all, client);
  if (packages.empty()) {
    throw Error("the catalogue lists no package of this release for it");
  }
  // With its temporary files beside the prefix, a killed client leaves nothing elsewhere.
  Command command{command_of(client, prefix),
                  {"TMPDIR=" + prefix.parent_path().string(), safe_python}};
  command.arguments.insert(command.arguments.end(), packages.begin(), packages.end());
  // conda's own package cache is not safe for two clients at once, whatever they install.
  const Descriptor turn = client == Client::conda
                              ? wait_for_lock(cache.path().parent_path() / ".locks/conda")
                              : Descriptor();
  const Outcome outcome = run_program(command);
  if (!outcome.ending.succeeded()) {
    throw Error("it {}: {}", describe(outcome.ending), last_words(outcome));
  }
}

}  // namespace kerndiff
