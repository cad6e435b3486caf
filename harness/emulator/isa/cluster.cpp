// The barrier of a cluster, and the addresses of its blocks' shared memory.

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

void arrive(Decoder& decoder) {
  if (!decoder.has("relaxed")) {
    decoder.mark_fence(Scope::device);
  }
  decoder.emit([](Batch& batch) { batch.cluster_barriers.arrive(); });
}

void wait(Decoder& decoder) {
  decoder.emit([](Batch& batch) { batch.cluster_barriers.wait(); });
  decoder.emit(
      [](Batch& batch) { batch.observers.notify(&Observer::waited_in_cluster, batch.active()); });
}

Register own_rank(Decoder& decoder) {
  return *decoder.scope().linker().special_register("%cluster_ctarank");
}

/// A rank that no block has gives an address at which there is nothing.
U64 mapped(const Inputs& inputs) {
  constexpr U64 beyond_any = 17;
  const auto [address, rank, own, unused] = inputs;
  const U64 in_own_block = address - address % window_size / rank_spacing * rank_spacing;
  return in_own_block + (rank == own ? 0 : std::min(rank + 1, beyond_any) * rank_spacing);
}

U64 rank_of(const Inputs& inputs) {
  const U64 mark = inputs[0] % window_size / rank_spacing;
  return mark == 0 ? inputs[1] : mark - 1;
}

void map_address(Decoder& decoder) {
  const unsigned words = decoder.type().words();
  decoder.compute_each(mapped, decoder.output(0, words),
                       {decoder.input(1, words), decoder.input(2), own_rank(decoder)});
}

void get_rank(Decoder& decoder) {
  decoder.compute_each(rank_of, decoder.output(0),
                       {decoder.input(1, decoder.type().words()), own_rank(decoder)});
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"barrier cluster arrive release|relaxed? aligned?", arrive},
    {"barrier cluster wait acquire? aligned?", wait},
    {"mapa shared::cluster? u32|u64", map_address},
    {"getctarank shared::cluster? u32|u64", get_rank},
});

}  // namespace

Forms cluster_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
