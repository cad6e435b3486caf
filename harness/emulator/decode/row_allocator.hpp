#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/emulator/machine/program.hpp"
#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// Visits each name in an instruction's guard and operands, with those that it is sure to write
/// last.
void for_each_name(const ptx::Instruction& instruction,
                   const std::function<void(std::string_view, bool is_surely_written)>& visit);

/// Whether an instruction may write a name that `for_each_name` is not sure of.
bool has_doubtful_result(const ptx::Instruction& instruction);

/// Whether the threads that start such an instruction together always end it before others run.
bool never_waits(std::string_view opcode);

/// For each instruction, the number of its run: a stretch of code with no label or branch inside.
std::vector<std::size_t> number_runs(const ptx::Function& function);

/// Gives a function's registers their rows. Compilers use a new register for nearly every result,
/// and most are dead a few instructions later. Those share rows, so the frame stays in the cache.
class RowAllocator {
 public:
  explicit RowAllocator(const ptx::Function& function);

  /// Uses must come in order, and a new register must have the next number.
  void note_use(std::size_t number, unsigned words, std::size_t instruction, bool is_surely_written,
                bool may_be_written);

  /// Makes `copy` another name for `original` if each has one value, and tells whether it did.
  bool try_merge(std::size_t copy, std::size_t original);

  /// The rows of each register, by number. Also sets the function's rows and doubtful registers,
  /// and makes room for its transient ones.
  std::vector<Register> allocate(Program& program, Function& function) const;

  bool is_used_once(std::size_t number) const {
    return is_brief(lives_[number]) && lives_[number].uses == 1;
  }

  /// Whether one instruction writes a register, and does so before any other uses it.
  bool has_one_value(std::size_t number) const {
    return !lives_[number].may_be_read_unwritten && lives_[number].possible_writes == 1;
  }

 private:
  struct Life {
    unsigned words;
    std::size_t first;
    std::size_t last;
    /// The latest run that surely wrote it, unless the first run did, which every path takes.
    std::optional<std::size_t> written_in;
    bool may_be_read_unwritten = false;
    std::size_t possible_writes = 0;
    /// None after it has been merged into another.
    std::size_t uses = 0;
  };

  bool is_brief(const Life& life) const {
    return !life.may_be_read_unwritten && run_of_[life.first] == run_of_[life.last];
  }

  bool is_transient(const Life& life) const {
    return is_brief(life) && stops_before_[life.first] == stops_before_[life.last + 1];
  }

  std::vector<std::size_t> run_of_;
  /// How many of the earlier instructions may make some threads wait while others run.
  std::vector<std::size_t> stops_before_;
  std::vector<bool> works_in_place_;
  std::vector<Life> lives_;
};

}  // namespace kerndiff::emulator
