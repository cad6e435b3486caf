#pragma once

// The options of NVRTC and nvcc that are for the preprocessor.

#include <array>
#include <string>
#include <string_view>
#include <vector>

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
/// as the next option.
std::vector<PreprocessorOption> take_preprocessor_options(std::vector<std::string>& options);

}  // namespace kerndiff
