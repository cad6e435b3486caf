#include <cctype>
#include <exception>
#include <map>
#include <new>
#include <string>
#include <string_view>

#include "harness/capture/runtime/call.hpp"

namespace kerndiff::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

/// Whether the error leaves its context unusable.
bool is_sticky(cudaError_t error) {
  switch (error) {
    case cudaErrorECCUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
      return true;
    default:
      return false;
  }
}

/// "cudaErrorInvalidPitchValue" gives "invalid pitch value".
std::string words_of(std::string_view name) {
  name.remove_prefix(std::string_view("cudaError").size());
  std::string words;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool is_before_lower = at + 1 < name.size() && std::islower(name[at + 1]) != 0;
    if (at > 0 && std::isupper(name[at]) != 0 &&
        (is_before_lower || std::islower(name[at - 1]) != 0)) {
      words += ' ';
    }
    words += static_cast<char>(std::tolower(name[at]));
  }
  return words;
}

struct ErrorTexts {
  struct Text {
    const char* name;
    std::string description;
  };
  std::map<int, Text> by_code{{cudaSuccess, {"cudaSuccess", "no error"}}};

  ErrorTexts() {
    static constexpr std::pair<int, const char*> names[] = {
#define ERROR_NAME(name) {name, #name},
#include "errors.inc"
#undef ERROR_NAME
    };
    // The errors whose names say too little.
    static constexpr std::pair<int, const char*> descriptions[] = {
        {cudaErrorMemoryAllocation, "out of memory"},
        {cudaErrorInvalidConfiguration, "invalid grid or block size"},
        {cudaErrorNotReady, "the work has not finished"},
        {cudaErrorIllegalAddress, "a kernel accessed an illegal address"},
        {cudaErrorMisalignedAddress, "a kernel accessed a misaligned address"},
        {cudaErrorAssert, "an assertion failed in a kernel"},
        {cudaErrorLaunchFailure, "a kernel failed while it ran"},
        {cudaErrorStreamCaptureUnsupported, "the call is not allowed during stream capture"},
        {cudaErrorStreamCaptureImplicit, "the legacy stream would wait for a capturing stream"},
        {cudaErrorUnknown, "unknown error"}};
    for (const auto& [code, name] : names) {
      by_code[code] = {name, words_of(name)};
    }
    for (const auto& [code, description] : descriptions) {
      by_code[code].description = description;
    }
  }
};

const ErrorTexts::Text* text_of(cudaError_t error) {
  const auto& texts = global<ErrorTexts>().by_code;
  const auto found = texts.find(error);
  return found == texts.end() ? nullptr : &found->second;
}

constexpr const char* unrecognized = "unrecognized error code";

}  // namespace

cudaError_t record_failure() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    // Unfinished work is an answer, not an error.
    if (failure.code == cudaErrorNotReady) {
      return failure.code;
    }
    return last_error = failure.code;
  } catch (const std::bad_alloc&) {
    return last_error = cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    stop(std::string("the CUDA runtime failed: ") + error.what());
  }
}

void clear_last_error() {
  last_error = cudaSuccess;
}

extern "C" {

cudaError_t cudaPeekAtLastError() {
  return last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = last_error;
  if (!is_sticky(error) || static_cast<cudaError_t>(DRIVER(cuCtxSynchronize).result()) != error) {
    clear_last_error();
  }
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
  const auto* text = text_of(error);
  return text != nullptr ? text->name : unrecognized;
}

const char* cudaGetErrorString(cudaError_t error) {
  const auto* text = text_of(error);
  return text != nullptr ? text->description.c_str() : unrecognized;
}

}  // extern "C"
}  // namespace kerndiff::runtime
