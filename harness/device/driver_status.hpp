#pragma once

// What the status codes of cuda.h mean for a verdict.

#include <cuda.h>

#include <optional>
#include <string_view>

#include "harness/model/failure.hpp"

namespace kerndiff {

/// Nothing unless the code or its launch can be the cause of `status` at this stage. Any other
/// status, known or not, is the machine's trouble.
std::optional<ErrorClass> class_of(CUresult status, Stage stage);

/// The machine's trouble in plain words. Either part may be empty.
struct Trouble {
  std::string_view cause;
  std::string_view remedy;
};

Trouble explain_trouble(CUresult status);

}  // namespace kerndiff
