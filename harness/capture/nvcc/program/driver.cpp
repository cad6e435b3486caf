// What the stand-in changes in nvcc's command line.

#include <fmt/core.h>
#include <re2/re2.h>

#include <cstdlib>
#include <iterator>

#include "harness/capture/format/variables.hpp"
#include "harness/capture/nvcc/program/program.hpp"
#include "harness/case/nvcc_command.hpp"
#include "harness/case/nvcc_targets.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

bool has_word(const Words& words, const std::string& pattern) {
  const RE2 wanted(pattern, RE2::Latin1);
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (RE2::FullMatch(words[index], wanted)) {
      return true;
    }
    index += takes_foreign_word(words[index]) ? 1 : 0;
  }
  return false;
}

Words take_flags_variable(const char* name) {
  Words flags = words_in(environment(name).value_or(""));
  unsetenv(name);
  return flags;
}

/// An options file that names no target stays one, since a link's may pass a command's limit.
Words with_targets_in_view(const Words& given) {
  Words all = take_flags_variable("NVCC_PREPEND_FLAGS");
  all.insert(all.end(), given.begin(), given.end());
  std::ranges::move(take_flags_variable("NVCC_APPEND_FLAGS"), std::back_inserter(all));
  Words words;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const std::size_t first = index;
    const bool is_file = nvcc_value(all, index, "-optf", "--options-file").has_value();
    const auto option = std::span(all).subspan(first, index + 1 - first);
    const Words contents = is_file ? with_options_files(option, ".") : Words();
    if (has_word(contents, "(-arch|-code|-gencode|--gpu-\\w+|--generate-code)(=.*)?")) {
      words.insert(words.end(), contents.begin(), contents.end());
    } else {
      words.insert(words.end(), option.begin(), option.end());
    }
  }
  return words;
}

bool links_host_code(const Words& command) {
  return !has_word(command,
                   "--?(c|compile|dc|dw|device-[cw]|dlink|device-link|E|preprocess|MM?|cuda|lib|r|"
                   "relocatable-link|generate-(nonsystem-)?dependencies|ptx|cubin|fatbin|ltoir|"
                   "optix-ir)");
}

/// The emulator runs PTX, and ptxas takes much of a build's time. But nvlink needs machine code,
/// and so does a driver that is older than the toolkit.
bool needs_machine_code(const Words& command) {
  const std::optional<std::string> driver = environment(variable::driver);
  return (driver && Path(*driver).filename() != "libkerndiff-emulator.so") ||
         has_word(command,
                  "--?(dc|device-c|dlink|device-link|dlto|dlink-time-opt|lto|ewp|res-usage|"
                  "extensible-whole-program|resource-usage|(rdc|relocatable-device-code)(=true)?|"
                  "(Xptxas|ptxas-options).*)") ||
         (links_host_code(command) &&
          has_word(command, R"([^-].*\.(o|obj|a|cubin)|-L.*|--library-path.*)"));
}

/// Programs load these files by the arch that they asked for, so that is left alone.
Words with_target_of_file(const Words& words, const Architecture& device) {
  Words rest = words;
  const NvccTargets targets = take_targets(rest);
  if (targets.is_malformed || !targets.sources.empty()) {
    return words;
  }
  rest.push_back("-arch=sm_" + choose_target(targets, device).text());
  return rest;
}

Words with_one_target(const Words& words, const Words& command, const Architecture& device) {
  Words rest = words;
  const NvccTargets targets = take_targets(rest);
  if (targets.is_malformed) {
    return words;
  }
  const Architecture source = choose_target(targets, device);
  const bool runs = source.runs_on(device);
  if (!runs) {
    fmt::print(stderr,
               "kerndiff: nvcc: this builds for sm_{0}, but the device is sm_{1}; with capture "
               "--arch sm_{0}, the emulator matches it\n",
               source.text(), device.text());
  }
  // All objects of a program then have machine code for one arch, whatever each was told.
  const std::string machine =
      runs && source.suffix != "a" ? std::to_string(device.number) + source.suffix : source.text();
  if (has_word(command, "--?(dlto|dlink-time-opt|lto)")) {
    rest.push_back("-arch=sm_" + machine);  // nvcc takes no -gencode beside it.
    return rest;
  }
  const bool is_for_lto = targets.has_lto && !links_host_code(command);
  rest.push_back(fmt::format("-gencode=arch=compute_{0},code=[compute_{0}{1}{2}]", source.text(),
                             targets.has_lto ? ",lto_" + source.text() : "",
                             needs_machine_code(command) && !is_for_lto ? ",sm_" + machine : ""));
  return rest;
}

/// The stand-in's libraries come before those of any toolkit that the command names.
void link_to_stand_in(Words& words, const Path& libraries) {
  static const RE2 runtime(R"([^-].*/libcudart(_static\.a|\.so[.\d]*))");
  for (std::string& word : words) {
    if (RE2::FullMatch(word, runtime)) {
      word = "-lcudart_static";
    }
  }
  words.insert(words.begin(), {"-L", fmt::format("\"{}\"", libraries.string()), "-Xlinker",
                               fmt::format("\"-rpath={}\"", libraries.string())});
}

}  // namespace

Words nvcc_arguments(const Words& given, const Path& stand_in, const std::string& host_compiler) {
  Words words = with_targets_in_view(given);
  const Words command = with_options_files(words, ".");
  std::string text;
  if (has_word(command, R"(.*\.cu|--?x(=.*)?)")) {
    for (const std::string& word : command) {
      text += shell_word(word) + ' ';
    }
  }
  setenv(command_variable, text.c_str(), 1);

  const std::string arch = environment(variable::arch).value_or("sm_80");
  const std::optional<Architecture> device = architecture_in(arch);
  if (!device) {
    throw Error("{}: '{}' is not an arch such as sm_80", variable::arch, arch);
  }
  words = has_word(command, "--?(ptx|cubin|ltoir|optix-ir)")
              ? with_target_of_file(words, *device)
              : with_one_target(words, command, *device);
  if (links_host_code(command)) {
    link_to_stand_in(words, stand_in / "lib64");
  }
  if (host_compiler != "g++" && !host_compiler.empty() && !environment("NVCC_CCBIN") &&
      values_of(command, "-ccbin", "--compiler-bindir").empty()) {
    words.insert(words.begin(), {"-ccbin", host_compiler});
  }
  return words;
}

}  // namespace kerndiff::capture
