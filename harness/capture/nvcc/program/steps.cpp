// The stand-ins of the tools that make an image of one unit.

#include <algorithm>
#include <cstring>

#include "harness/capture/nvcc/program/program.hpp"
#include "harness/case/nvcc_command.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::size_t image_size_limit = 4096 * mebibyte;

/// Nothing if the tool wrote none, as when it was only asked to check the syntax.
std::optional<std::string> output_in(const Words& files) {
  if (files.empty() || !std::filesystem::is_regular_file(files.back())) {
    return std::nullopt;
  }
  return read_file(files.back(), image_size_limit);
}

/// All images of one fat binary are of the same unit.
std::optional<Code> code_of_images(const Words& arguments) {
  for (const std::string& argument : arguments) {
    const std::size_t at = argument.find("file=");
    if (at != std::string::npos) {
      if (std::optional<Code> code = code_in(argument.substr(at + std::strlen("file=")))) {
        return code;
      }
    }
  }
  return std::nullopt;
}

std::string identity_of(const Code& code) {
  std::string digests;
  for (const Unit& unit : code.units) {
    digests += digest(unit.source.path + unit.source.text + join(unit.options, " "));
    for (const RecordedFile& header : unit.headers) {
      digests += digest(header.text);
    }
  }
  return digest(digests);
}

}  // namespace

Words values_of(std::span<const std::string> words, std::string_view short_name,
                std::string_view long_name) {
  Words values;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (std::optional<std::string> value = nvcc_value(words, index, short_name, long_name)) {
      values.push_back(std::move(*value));
    }
  }
  return values;
}

std::optional<Code> code_in(const Path& file) {
  const std::optional<std::string> image = output_in({file});
  std::optional<Code> code = image ? find_code(*image) : std::nullopt;
  return !code && image && file.extension() == ".ptx" ? code_of_ptx(*image) : code;
}

int run_cicc(const Path& tool, Words arguments) {
  const auto input = std::ranges::find_if(
      arguments, [](const std::string& word) { return word.ends_with(".ii"); });
  const std::optional<std::string> command = environment(command_variable);
  // The files are read before the long step, in which someone might edit them.
  std::optional<Unit> unit =
      command && input != arguments.end() ? unit_of(*input, words_in(*command)) : std::nullopt;
  if (!unit) {
    // As under a compiler cache that runs nvcc's steps itself. The PTX is then its own source.
    return run_tool(tool, arguments);
  }
  Code code{{std::move(*unit)}};
  if (const int status = run_tool(tool, arguments)) {
    return status;
  }
  const std::optional<std::string> output = output_in(values_of(arguments, "-o", "-o"));
  const std::optional<std::string> lto_ir = output_in(values_of(arguments, "-olto", "-olto"));
  if (output && std::ranges::count(arguments, "-lto") == 0) {
    code.ptx = *output;
  }
  code.arch = replaced(join(values_of(arguments, "-arch", "-arch"), ""), "compute", "sm");
  for (const std::optional<std::string>& image : {output, lto_ir}) {
    if (image) {
      store_code(*image, code);
    }
  }
  return 0;
}

int run_ptxas(const Path& tool, Words arguments) {
  if (const int status = run_tool(tool, arguments)) {
    return status;
  }
  Words outputs = values_of(arguments, "-o", "--output-file");
  std::erase_if(arguments, [](const std::string& word) { return !word.ends_with(".ptx"); });
  const std::optional<Code> code = arguments.size() == 1 ? code_in(arguments[0]) : std::nullopt;
  if (const std::optional<std::string> image = output_in(outputs); image && code) {
    store_code(*image, *code);
  }
  return 0;
}

int run_fatbinary(const Path& tool, Words arguments) {
  const std::optional<Code> code = code_of_images(arguments);
  if (!code) {
    return run_tool(tool, arguments);
  }
  const ScratchFolder scratch;
  if (values_of(arguments, "-create", "--create").empty()) {
    arguments.push_back("--create=" + (scratch.path() / "image").string());
  }
  // Two projects may give equal code, and neither is to get the other's sources in its cases.
  if (values_of(arguments, "-ident", "--ident").empty()) {
    arguments.push_back("--ident=" + identity_of(*code));
  }
  if (const int status = run_tool(tool, arguments)) {
    return status;
  }
  if (const auto image = output_in(values_of(arguments, "-create", "--create"))) {
    store_code(*image, *code);
  }
  return 0;
}

}  // namespace kerndiff::capture
