#include "harness/jit/resource_reader.hpp"

#include <re2/re2.h>

namespace kerndiff {
namespace {

/// The number before `words`, as in "1200 bytes smem". ptxas leaves some out if they are zero.
std::uint64_t number_before(const std::string& line, std::string_view words) {
  const std::size_t end = line.find(words);
  const std::size_t start = end == std::string::npos ? end : line.find_last_of(" +", end - 1);
  return start == std::string::npos ? 0 : std::strtoull(line.c_str() + start + 1, nullptr, 10);
}

}  // namespace

void ResourceReader::read(std::string_view line) {
  static const RE2 of_ptxas(R"(^ptxas +(info +:|\.) |^ +\d+ bytes stack frame)", RE2::Latin1);
  static const RE2 of_linker(R"(^(@O@|nvlink )?info +: )", RE2::Latin1);
  const re2::StringPiece piece(line.data(), line.size());
  if (RE2::PartialMatch(piece, of_ptxas)) {
    read_of_ptxas(std::string(line));
  } else if (RE2::PartialMatch(piece, of_linker)) {
    read_of_linker(std::string(line));
  }
}

void ResourceReader::read_of_ptxas(const std::string& line) {
  static const RE2 entry(": Compiling entry function '([^']+)'", RE2::Latin1);
  static const RE2 properties(R"(: Function properties for (\S+))", RE2::Latin1);
  if (RE2::PartialMatch(line, entry, &subject_)) {
    kernels_.try_emplace(subject_);
    return;
  }
  if (RE2::PartialMatch(line, properties, &subject_) || !kernels_.contains(subject_)) {
    return;
  }
  KernelResources& kernel = kernels_.at(subject_);
  const bool is_linked = linked_.contains(subject_);
  if (line.find(" bytes stack frame") != std::string::npos) {
    kernel.spill_bytes = number_before(line, " bytes spill stores");
    kernel.stack_bytes = is_linked ? kernel.stack_bytes : number_before(line, " bytes stack frame");
  } else if (line.find(": Used ") != std::string::npos) {
    kernel.own_registers = number_before(line, " registers");
    if (!is_linked) {
      kernel.registers = kernel.own_registers;
      kernel.shared_bytes = number_before(line, " bytes smem");
      kernel.stack_bytes =
          std::max(kernel.stack_bytes, number_before(line, " bytes cumulative stack size"));
    }
  }
}

void ResourceReader::read_of_linker(const std::string& line) {
  static const RE2 properties(": Function properties for '([^']+)'", RE2::Latin1);
  if (!RE2::PartialMatch(line, properties, &subject_) &&
      line.find(": used ") != std::string::npos) {
    KernelResources& kernel = kernels_[subject_];
    linked_.insert(subject_);
    kernel.registers = number_before(line, " registers");
    kernel.stack_bytes = number_before(line, " stack,");
    kernel.shared_bytes = number_before(line, " bytes smem");
  }
}

}  // namespace kerndiff
