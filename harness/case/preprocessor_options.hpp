#pragma once

// The options of NVRTC and nvcc that are for the preprocessor.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

struct PreprocessorOption {
  enum class Kind { define, undefine, include_folder, system_folder, first_header };

  Kind kind = Kind::define;
  std::string value;

  bool names_folder() const { return kind == Kind::include_folder || kind == Kind::system_folder; }
};

/// As a host compiler spells them.
constexpr auto names_of(PreprocessorOption::Kind /*tag*/) {
  return std::to_array<std::string_view>({"-D", "-U", "-I", "-isystem", "-include"});
}

/// Takes them out of a list. A value follows its flag directly, after a space or an equals sign, or
/// as the next option. For nvcc it is a list, which each comma cuts unless it is in quotes or after
/// a backslash, and what -Xcompiler passes on counts too.
std::vector<PreprocessorOption> take_preprocessor_options(std::vector<std::string>& options,
                                                          CudaCompiler compiler);

/// One word that nvcc reads as this option.
std::string spelled_for_nvcc(const PreprocessorOption& option);

}  // namespace kerndiff
