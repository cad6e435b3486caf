#pragma once

// kerndiff-nvcc stands in for nvcc, and for the four tools that nvcc runs to make an image. As nvcc
// it chooses the target and starts the real one. As each tool it runs the real one, and stores the
// Code of its input under its output. So the Code follows an image through whatever nvcc does with
// it, and through a build that calls ptxas or nvlink itself.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/capture/format/code.hpp"

namespace kerndiff::capture {

using Words = std::vector<std::string>;

/// How nvcc's stand-in hands its whole command line to those of the tools.
inline constexpr const char* command_variable = "KERNDIFF_NVCC_COMMAND";

/// The arguments for the real nvcc. Sets the variables that go with them.
Words nvcc_arguments(const Words& given, const Path& stand_in, const std::string& host_compiler);

/// Each runs the real tool, and returns its status as a shell would.
int run_cicc(const Path& tool, Words arguments);
int run_ptxas(const Path& tool, Words arguments);
int run_fatbinary(const Path& tool, Words arguments);
int run_nvlink(const Path& tool, Words arguments);

/// Runs a tool on this process's own input and output.
int run_tool(const Path& tool, const Words& arguments);

/// Every value of an option.
Words values_of(std::span<const std::string> words, std::string_view short_name,
                std::string_view long_name);

/// Of an image in a file. PTX that no stand-in made is its own source.
std::optional<Code> code_in(const Path& file);

/// The source and headers that a preprocessed file names, as they are now. Nothing if it has no
/// line markers.
std::optional<Unit> unit_of(const Path& preprocessed, const Words& nvcc_command);

}  // namespace kerndiff::capture
