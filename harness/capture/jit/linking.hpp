#pragma once

// The record of a link, made from the records of its inputs.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/capture/format/code.hpp"
#include "harness/capture/jit/recorded_options.hpp"

namespace kerndiff::capture {

struct LinkInput {
  /// nvJitLink's number for its kind.
  int type = 0;
  std::string name;
  std::string bytes;
};

/// Links these inputs at link time to PTX. Empty if that fails, as when one is no LTO IR.
using LinkToPtx = std::function<std::string(const std::vector<const LinkInput*>&)>;

/// Nothing if an input's origin is unknown. That is allowed of a library's members, since programs
/// link NVIDIA's device runtime whether or not they call it.
std::optional<Code> code_of_link(const std::vector<LinkInput>& inputs, const SortedOptions& options,
                                 const LinkToPtx& link_to_ptx);

}  // namespace kerndiff::capture
