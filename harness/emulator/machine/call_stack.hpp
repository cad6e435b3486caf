#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/emulator/machine/scheduler.hpp"

namespace kerndiff::emulator {

/// Gives each call its rows and its local memory, within a GPU's limits and the emulator's.
class CallStack {
 public:
  explicit CallStack(Batch& batch) : batch_(batch) {}

  /// Throws Unsupported if even the kernel's own frame is too large.
  void require_room(const Frame& kernel) const;
  /// Selects the registers and the local memory of the active lanes' frame.
  void enter_frame();
  /// Makes these active lanes enter `function`. False if they fault because their stack is full.
  bool call(const LaneSet& lanes, const Function& function);
  /// Where the local memory of a function called from the current frame starts.
  std::uint64_t callee_offset() const;
  /// Where `alloca` takes memory, downwards from the end. It follows the rest of the frame, and is
  /// as large as a thread's whole stack.
  Region dynamic_stack(const Frame& frame) const;
  void return_from_function();

 private:
  std::uint64_t end_of(const Frame& frame) const;
  bool has_room(std::size_t rows, std::uint64_t local_bytes) const;
  std::uint64_t recursion_bytes_after_call(const Function& function) const;

  Batch& batch_;
};

}  // namespace kerndiff::emulator
