#pragma once

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// The barrier object at an address of shared memory, or null if the lane faults.
const std::byte* locate_barrier(Batch& batch, Lane lane, Address address);

/// What an asynchronous copy does at its end: releases its writes, and counts its bytes as arrived.
void complete_transactions(Batch& batch, Lane lane, Address barrier, Word bytes);

}  // namespace kerndiff::emulator
