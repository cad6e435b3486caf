// wgmma: the matrix product of four warps, with operands in shared memory. It is done as soon as
// all four have asked for it, which is one of the orders that PTX allows.

#include <algorithm>
#include <cstring>
#include <optional>

#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/matrix.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/isa/transfer.hpp"

namespace kerndiff::emulator {
namespace {

using Role = FragmentShape::Role;

constexpr unsigned chunk_bytes = 16;
constexpr unsigned rows_of_warp = 16;

/// Where a matrix lies in shared memory, in chunks of 16 bytes.
class Descriptor {
 public:
  explicit Descriptor(U64 bits)
      : start_(field(bits)),
        leading_(field(bits >> 16)),
        stride_(field(bits >> 32)),
        base_offset_(bits >> 49 & 7),
        width_(bits >> 62 == 0 ? 1 : 16 >> (bits >> 62)) {}

  /// Of a chunk of one line, where k runs along memory.
  Address along_k(U64 line, U64 chunk) const {
    return at(line % 8 * width_ * chunk_bytes + line / 8 * stride_ +
              chunk * (width_ == 1 ? leading_ : chunk_bytes));
  }

  /// Of a chunk of eight lines at one k, where the lines run along memory.
  Address across_lines(U64 k, U64 chunk) const {
    const auto [of_chunks, of_eight] =
        width_ == 1 ? std::pair(stride_, leading_) : std::pair(leading_, stride_);
    return at((k % 8 * width_ + chunk % width_) * chunk_bytes + chunk / width_ * of_chunks +
              k / 8 * of_eight);
  }

 private:
  static U64 field(U64 bits) { return (bits & low_bits(14)) * chunk_bytes; }

  Address at(U64 offset) const {
    return swizzled((start_ + offset) % descriptor_reach, width_, base_offset_);
  }

  U64 start_;
  U64 leading_;
  U64 stride_;
  U64 base_offset_;
  /// How many chunks the swizzle permutes.
  U64 width_;
};

/// The shared address of which a descriptor has these low bits.
Address whole_address(const Batch& batch, Address low) {
  std::optional<Address> found;
  for (const Region& region : batch.shared_regions()) {
    const Address offset = (low - region.address) % descriptor_reach;
    if (offset < region.size && std::exchange(found, region.address + offset)) {
      throw Unsupported("room for this kernel's shared variables within the reach of wgmma");
    }
  }
  return found.value_or(low);
}

struct SharedMatrix {
  Register descriptor;
  unsigned lines;
  unsigned line_length;
  unsigned bits;
  bool is_transposed = false;

  /// False if the leader has faulted.
  bool read(Batch& batch, const Team& team, Elements& elements) const {
    const Descriptor layout(batch.registers.view(descriptor)[team.leader]);
    const unsigned in_chunk = chunk_bytes * 8 / bits;
    Access access(batch, Space::shared, chunk_bytes, Access::Kind::read);
    elements.resize(std::size_t{lines} * line_length);
    for (unsigned outer = 0; outer < (is_transposed ? line_length : lines); ++outer) {
      for (unsigned chunk = 0; chunk < (is_transposed ? lines : line_length) / in_chunk; ++chunk) {
        const Address address =
            is_transposed ? layout.across_lines(outer, chunk) : layout.along_k(outer, chunk);
        const std::optional<U128> values = read_chunk(batch, team, access, address);
        if (!values) {
          return false;
        }
        for (unsigned index = 0; index < in_chunk; ++index) {
          const unsigned inner = chunk * in_chunk + index;
          elements[is_transposed ? inner * line_length + outer : outer * line_length + inner] =
              static_cast<U64>(*values >> index * bits) & low_bits(bits);
        }
      }
    }
    return true;
  }

  static std::optional<U128> read_chunk(Batch& batch, const Team& team, Access& access,
                                        Address address) {
    OperandChunk chunk{access.locate(team.leader, whole_address(batch, address))};
    if (chunk.place == nullptr) {
      return std::nullopt;
    }
    access.notify_of_load(team.leader, chunk.place);
    std::memcpy(chunk.bytes.data(), chunk.place, chunk_bytes);
    if (batch.program().settings.finds_hazards) {
      batch.whole_warps.reads_of(team).back().push_back(chunk);
    }
    return std::bit_cast<U128>(chunk.bytes);
  }
};

/// What one thread of the warpgroup does afterwards comes after the reads of all.
void tell_of_meeting(Batch& batch, const Team& team) {
  const std::size_t warps_per_block = batch.lanes_per_block() / warp_size;
  ActiveLanes met{.first_warp = team.first_warp / warps_per_block * warps_per_block};
  met.end_warp = met.first_warp + warps_per_block;
  met.set.insert_warps(team.first_warp, warps_in_group);
  batch.observers.notify(&Observer::barrier_opened, met, met.set);
}

struct WarpgroupProduct {
  TensorProduct product;
  Fragment d;
  std::optional<Fragment> a_in_registers;
  SharedMatrix a;
  SharedMatrix b;
  std::optional<Sparsity> sparsity;
  Register keeps_d;

  void operator()(Batch& batch) const {
    MatrixOperands operands;
    batch.whole_warps.gather(batch, warps_in_group, [&](const Team& team) {
      if (b.read(batch, team, operands.b) && (a_in_registers || a.read(batch, team, operands.a))) {
        multiply(batch, team, operands);
        tell_of_meeting(batch, team);
      }
    });
  }

  void multiply(Batch& batch, const Team& team, MatrixOperands& operands) const {
    RegisterFile& registers = batch.registers;
    const bool adds = registers.read(keeps_d)[team.leader] != 0;
    operands.a.resize(std::size_t{a.lines} * a.line_length);
    operands.c.assign(warps_in_group * d.size(), 0);
    operands.places.clear();
    for (std::size_t part = 0; part < warps_in_group; ++part) {
      const std::size_t warp = team.first_warp + part;
      if (a_in_registers) {
        a_in_registers->read(registers, warp, &operands.a[part * a_in_registers->size()]);
      }
      if (adds) {
        d.read(registers, warp, &operands.c[part * d.size()]);
      }
      if (sparsity) {
        sparsity->read(batch, warp, operands.places);
      }
    }
    // No recording of a wgmma has another C than zero.
    TensorProduct used = product;
    used.rule.is_proved &= std::ranges::all_of(operands.c, std::logical_not{});
    used.multiply(operands);
    batch.outcome.approximated |= used.is_approximate();
    for (std::size_t part = 0; part < warps_in_group; ++part) {
      d.write(registers, team.first_warp + part, &operands.c[part * d.size()]);
    }
  }
};

void multiply(Decoder& decoder) {
  const TensorProduct product = decode_product(decoder, MatrixForm::Family::wgmma);
  const MatrixForm& form = product.form;
  const unsigned bits = form.operand_bits;
  if (form.n == 0 || form.n % 8 != 0 || form.n > 256 || form.terms() * bits != 256) {
    decoder.reject("the shape does not fit the types");
  }
  WarpgroupProduct step{product,
                        {decoder, 0, {Role::accumulator, rows_of_warp, form.n, form.d.bits}, true},
                        {},
                        {{}, form.m, form.terms(), bits},
                        {decoder.input(2, 2), form.n, form.k, bits}};
  if (decoder.operand(1).form == ptx::Operand::Form::vector) {
    step.a_in_registers.emplace(decoder, 1,
                                FragmentShape{Role::a, rows_of_warp, form.terms(), bits}, false);
  } else {
    step.a.descriptor = decoder.input(1, 2);
  }
  std::size_t next = 3;
  if (form.is_sparse) {
    step.sparsity.emplace(decoder, next, form);
    next += 2;
  }
  step.keeps_d = decoder.input(next++);
  const auto is_one = [&] { return decoder.operand(next++).value == 1; };
  if (!form.d.is_integer()) {
    const bool keeps_sign_of_a = is_one();
    step.product.negates = is_one() != keeps_sign_of_a;
  }
  if (bits == 16 && next < decoder.operand_count()) {
    step.a.is_transposed = !step.a_in_registers && is_one();
    step.b.is_transposed = is_one();
  }
  decoder.emit(std::move(step));
}

void commit(Decoder& decoder) {
  if (decoder.settings().finds_hazards) {
    decoder.emit([](Batch& batch) {
      batch.whole_warps.gather(batch, warps_in_group, [&](const Team& team) {
        batch.whole_warps.reads_of(team).emplace_back();
      });
    });
  }
}

/// A GPU may read the operands at any time until this, so they must not have changed.
void wait(Decoder& decoder) {
  const U64 left = decoder.operand(0).value;
  if (!decoder.settings().finds_hazards) {
    return;
  }
  decoder.emit([left](Batch& batch) {
    batch.whole_warps.gather(batch, warps_in_group, [&](const Team& team) {
      const auto has_changed = [](const OperandChunk& chunk) {
        return std::memcmp(chunk.place, chunk.bytes.data(), chunk_bytes) != 0;
      };
      for (auto& groups = batch.whole_warps.reads_of(team); groups.size() - 1 > left;
           groups.pop_front()) {
        if (std::ranges::any_of(groups.front(), has_changed)) {
          batch.note_hazard(team.leader,
                            "shared memory that a wgmma reads was written before the wait for it");
        }
      }
    });
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"wgmma mma_async sp? sync aligned <wgmma_shape> f16|f32 f16|bf16|tf32|e4m3|e5m2 "
     "f16|bf16|tf32|e4m3|e5m2",
     multiply},
    {"wgmma mma_async sp? sync aligned <wgmma_shape> satfinite? s32 s8|u8 s8|u8", multiply},
    {"wgmma mma_async sync aligned <wgmma_shape> and popc s32 b1 b1", multiply},
    {"wgmma fence sync aligned", no_effect},
    {"wgmma commit_group sync aligned", commit},
    {"wgmma wait_group sync aligned", wait},
});

}  // namespace

Forms warpgroup_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
