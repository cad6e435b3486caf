#include "harness/cli/toolkits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/case/suite.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/discovery.hpp"
#include "harness/toolkit/install.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

struct ToolkitsFlags {
  std::vector<std::string> set;
  std::string client;
  bool adds_nvcc = false;
  std::vector<std::string> cases;
};

constexpr unsigned parallel_downloads = 3;

std::string describe_place(const Toolkit& toolkit, bool wants_nvcc = false) {
  std::vector<std::string> lacking;
  if (toolkit.include_folders.empty()) {
    lacking.emplace_back("headers");
  }
  for (const Component component : all_components) {
    if (!toolkit.has(component)) {
      lacking.emplace_back(toolkit.library(component).empty() ? title_of(component) : "libdevice");
    }
  }
  if (wants_nvcc && toolkit.nvcc.empty()) {
    lacking.emplace_back("nvcc");
  }
  return toolkit.root.string() + (lacking.empty() ? "" : " (no " + join(lacking, ", no ") + ")");
}

void say(const Version& version, const std::string& what, std::FILE* news = stdout) {
  fmt::print(news, "{}: {}\n", version.text(), printable(what));
  std::fflush(news);
}

void toolkits_list_command() {
  std::vector<Toolkit> present = ToolkitCache().list();
  std::ranges::move(discover_toolkits(), std::back_inserter(present));
  std::multimap<Version, std::vector<Cell>> lines;
  for (const Toolkit& toolkit : present) {
    const std::string state = toolkit.origin == Origin::cache
                                  ? "installed"
                                  : fmt::format("found ({})", name_of(toolkit.origin));
    lines.insert({toolkit.version,
                  {{toolkit.version.text()}, {state, Colour::green}, {describe_place(toolkit)}}});
  }
  for (const Release& release : built_in_catalogue()) {
    if (!lines.contains(release.version)) {
      lines.insert({release.version, {{release.version.text()}, {"available", Colour::faint}}});
    }
  }
  std::vector<std::vector<Cell>> rows;
  for (auto& [version, cells] : lines) {
    rows.push_back(std::move(cells));
  }
  fmt::print("{}", format_table(rows, Terminal::detect(STDOUT_FILENO), ""));
}

void toolkits_remove_command(const std::string& set) {
  const ToolkitCache cache;
  // What an older catalogue installed can be removed too.
  std::vector<Release> known = built_in_catalogue();
  for (const Toolkit& toolkit : cache.list()) {
    if (std::ranges::count(known, toolkit.version, &Release::version) == 0) {
      known.push_back({toolkit.version});
    }
  }
  for (const Release& release : select_releases(set, known)) {
    say(release.version, cache.remove(release.version) ? "removed" : "not in the cache");
  }
}

}  // namespace

void toolkits_install_command(const std::string& set, const std::string& client, std::FILE* news,
                              const NvccNeeds& needs) {
  const ToolkitCache cache;
  const std::vector<Release> releases = select_releases(set, built_in_catalogue());
  // One release that cannot be had does not hold up the others.
  std::vector<std::string> failures(releases.size());
  parallel_for(releases.size(), parallel_downloads, [&](std::size_t index) {
    const Release& release = releases[index];
    const std::optional<Toolkit> present = cache.find(release.version);
    if (present && missing_components(*present, release).empty() &&
        !can_add(*present, release, needs)) {
      say(release.version, "already installed in " + describe_place(*present, needs.nvcc), news);
      return;
    }
    say(release.version, present ? "downloading its missing components" : "downloading", news);
    try {
      const Toolkit toolkit = cache.install(release, from_name<Client>(client), needs);
      say(release.version, "installed in " + describe_place(toolkit, needs.nvcc), news);
    } catch (const Error& error) {
      failures[index] = error.what();
    }
  });
  std::erase(failures, "");
  if (!failures.empty()) {
    throw Error("{}", join(failures, "\n"));
  }
}

Action declare_toolkits(CLI::App& command) {
  const auto flags = std::make_shared<ToolkitsFlags>();
  command.require_subcommand(1);
  command.add_subcommand("list", "Show the catalogue, and what is on this machine");
  CLI::App* install = command.add_subcommand("install", "Download releases into the cache");
  install->add_option("--client", flags->client, "Use only this package client")
      ->check(one_of<Client>());
  install->add_flag("--nvcc", flags->adds_nvcc, "Also get nvcc");
  install
      ->add_option("--for", flags->cases,
                   "Also get nvcc and library headers if these cases need them")
      ->allow_extra_args(false)
      ->type_name("CASE");
  CLI::App* remove = command.add_subcommand("remove", "Delete releases from the cache");
  for (CLI::App* one : {install, remove}) {
    one->add_option("SET", flags->set, "Versions (12.9, 12.9.86) and ranges (12.0..13.4)")
        ->type_name("")
        ->required();
  }
  return [flags, install, remove] {
    if (install->parsed()) {
      NvccNeeds needs = flags->cases.empty()
                            ? NvccNeeds{}
                            : nvcc_needs_of(select_cases(flags->cases, built_in_suite()));
      needs.nvcc = needs.nvcc || flags->adds_nvcc;
      toolkits_install_command(join(flags->set, ","), flags->client, stdout, needs);
    } else if (remove->parsed()) {
      toolkits_remove_command(join(flags->set, ","));
    } else {
      toolkits_list_command();
    }
    return 0;
  };
}

}  // namespace kerndiff
