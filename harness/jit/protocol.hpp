#pragma once

// The messages between a Compiler and its worker.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/support/ending.hpp"

namespace kerndiff {

using Options = std::vector<std::string>;

/// `driver_jit` is a driver's compiler from PTX to machine code.
enum class Library { nvrtc, nvvm, nvjitlink, driver_jit };

/// What a library takes or gives.
enum class Form { source, ptx, lto_ir, cubin };

struct Module {
  std::string name;
  Form form = Form::source;
  std::string bytes;
};

/// One use of one library. NVRTC takes a single input.
struct JitRequest {
  Library library = Library::nvrtc;
  std::vector<Module> inputs;
  /// The options of each compile, in order. The reply is the last one's; the others are only
  /// history.
  std::vector<Options> compiles;
  /// What those options make the library give.
  Form output = Form::ptx;
  /// For NVRTC: kernels to instantiate.
  std::vector<std::string> name_expressions;
  /// For libNVVM: the file to link, or empty.
  std::string libdevice;
  /// The working folder.
  std::string folder = "/";
  /// Where the library is, unless it is the one that the worker holds.
  std::string library_file;
  /// Asks for the reply's last three fields.
  bool describe = false;
};

/// The library's log is no part of it: that goes to the worker's output, after all that the library
/// printed there.
struct JitReply {
  /// Why the library could not even be called.
  std::string problem;
  int status = 0;
  std::string status_name;
  std::string output;
  /// The PTX that NVRTC made its cubin from.
  std::string ptx;
  /// The symbol of each name expression.
  std::map<std::string, std::string> lowered_names;
  /// What NVRTC read or missed, as it spelt the paths.
  std::vector<std::string> opened_files;
  /// Where in the output the last compile began to print, and where its log starts.
  std::uint64_t printed_start = 0;
  std::uint64_t log_start = 0;
  Usage usage;

  std::vector<int> archs;
  std::vector<std::string> loaded_files;
  /// The name that the builtins library gives itself.
  std::string builtins_name;
};

}  // namespace kerndiff
