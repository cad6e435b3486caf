#include "harness/emulator/isa/transfer.hpp"

#include <fmt/core.h>
#include <array>
#include <cstring>

#include "harness/emulator/isa/memory_barrier.hpp"

namespace kerndiff::emulator {

Address address_in(Batch& batch, const MemoryOperand& memory, Lane lane) {
  return memory.at(batch.registers.view(memory.base)[lane]);
}

bool is_multiple(Batch& batch, Lane lane, std::string_view what, std::int64_t number,
                 std::int64_t unit) {
  if (number % unit != 0) {
    batch.fault_at(lane, CUDA_ERROR_MISALIGNED_ADDRESS, [&] {
      return fmt::format("{}, which is no multiple of {}", fmt::format(fmt::runtime(what), number),
                         unit);
    });
  }
  return number % unit == 0;
}

PieceMover::PieceMover(Batch& batch, Lane lane, Space to, Space from, std::uint64_t piece_bytes,
                       const Reduction& reduction)
    : lane_(lane),
      reduction_(reduction),
      reader_(batch, from, piece_bytes, Access::Kind::read),
      writer_(batch, to, piece_bytes, Access::Kind::write,
              reduction.update ? Access::Order::after_earlier_blocks : Access::Order::independent) {
}

bool PieceMover::move(Address to, Address from) {
  const std::byte* const given = reader_.locate(lane_, from);
  if (given == nullptr) {
    return false;
  }
  reader_.notify_of_load(lane_, given);
  Piece piece{};
  std::memcpy(piece.data(), given, reader_.size());
  return put(to, piece) != nullptr;
}

bool PieceMover::fill(Address to, Word pattern) {
  return put(to, {pattern, pattern, pattern, pattern}) != nullptr;
}

const std::byte* PieceMover::put(Address to, const Piece& piece) {
  std::byte* const place = writer_.locate(lane_, to);
  if (place == nullptr) {
    return nullptr;
  }
  if (!reduction_.update) {
    writer_.store_words(lane_, place, piece.data());
    return place;
  }
  const unsigned bytes = reduction_.element_bytes;
  for (std::size_t offset = 0; offset < writer_.size(); offset += bytes) {
    std::uint64_t operand = 0;
    std::memcpy(&operand, std::as_bytes(std::span(piece)).subspan(offset).data(), bytes);
    const std::uint64_t before = writer_.load(place + offset, bytes);
    writer_.store(place + offset, bytes, reduction_.update({before, operand, 0, 1}));
  }
  writer_.notify_of_update(lane_, place, {.returns_value = false});
  return place;
}

Delivery::Delivery(Decoder& decoder, std::size_t first) {
  if (decoder.has("mbarrier::complete_tx::bytes")) {
    const bool is_generic = !decoder.has("bulk") && decoder.space() == Space::generic;
    barrier_ = decoder.memory(first++, is_generic ? Space::generic : Space::shared);
    barrier_->offset -= is_generic ? window_of(Space::shared) : 0;
  }
  if (decoder.has("multicast::cluster")) {
    receivers_ = decoder.input(first++);
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(first);
  }
}

void Delivery::deliver(Batch& batch, Lane lane, Address destination, Word bytes,
                       const Copy& copy) const {
  const Address barrier = barrier_ ? address_in(batch, *barrier_, lane) : 0;
  if (!receivers_) {
    deliver_once(batch, lane, barrier, bytes, copy(destination));
    return;
  }
  const auto ranks = static_cast<std::uint16_t>(batch.registers.read(*receivers_)[lane]);
  for (unsigned rank = 0; ranks >> rank != 0; ++rank) {
    const auto in_receiver = [&](Address address) {
      const bool is_alone = rank == 0 && batch.blocks_per_cluster() == 1;
      return is_alone ? address : address % rank_spacing + (rank + 1) * rank_spacing;
    };
    if ((ranks >> rank & 1) != 0 &&
        !deliver_once(batch, lane, in_receiver(barrier), bytes, copy(in_receiver(destination)))) {
      return;
    }
  }
}

bool Delivery::deliver_once(Batch& batch, Lane lane, Address barrier, Word bytes,
                            std::optional<AsynchronousCopy> copy) const {
  if (copy && barrier_) {
    copy->barrier = locate_barrier(batch, lane, barrier);
  }
  if (!copy || (barrier_ && copy->barrier == nullptr)) {
    return false;
  }
  batch.observers.notify(&Observer::copy_started, *copy);
  if (barrier_) {
    complete_transactions(batch, lane, barrier, bytes);
  }
  return true;
}

}  // namespace kerndiff::emulator
