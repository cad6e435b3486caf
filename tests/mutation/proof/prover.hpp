#pragma once

#include <string>
#include <vector>

#include "tests/mutation/mutation.hpp"
#include "tests/mutation/proof/values.hpp"

namespace kerndiff::mutation {

/// Why no input can tell a mutant from the original.
enum class Proof { unreachable, same_result, unused_bits, same_cubin };

constexpr auto names_of(Proof /*tag*/) {
  return std::to_array<std::string_view>(
      {"unreachable", "same result", "unused bits", "same cubin"});
}

/// Proves mutants of one module equivalent from its text alone, for any arguments and any contents
/// of memory. It knows the launch's shape, and nothing of floats.
class Prover {
 public:
  Prover(std::string ptx, const std::optional<Launch>& shape);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  std::optional<Proof> prove(const Mutation& mutation) const;

 private:
  std::optional<Proof> prove_at(const Mutation& mutation, std::size_t function,
                                std::size_t place) const;

  std::string ptx_;
  syntax::Module module_;
  /// Both by function.
  std::vector<Registers> registers_;
  std::vector<std::vector<std::optional<std::vector<Range>>>> sources_;
};

}  // namespace kerndiff::mutation
