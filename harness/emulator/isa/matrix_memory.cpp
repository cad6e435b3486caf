// Matrices on their way between memory and a warp's registers.

#include <algorithm>
#include <cstring>

#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/matrix.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;
using Role = FragmentShape::Role;

constexpr std::size_t row_bytes = 16;

/// The warp's threads meet before and after, so it does not matter which of them makes an access.
void as_one_thread(Batch& batch, const std::function<void(const Team&)>& work) {
  batch.whole_warps.gather(batch, 1, [&](const Team& team) {
    batch.observers.notify(&Observer::warp_met, team.first_warp, ~Word{0});
    work(team);
    batch.observers.notify(&Observer::warp_met, team.first_warp, ~Word{0});
  });
}

/// False if the lane has faulted.
bool transfer(Access& access, Kind kind, Lane lane, Address address, Word* words) {
  std::byte* const place = access.locate(lane, address);
  if (place == nullptr) {
    return false;
  }
  if (access.found_in() == Space::local) {
    throw Unsupported("matrices in local memory");
  }
  if (kind == Kind::write) {
    access.store_words(lane, place, words);
  } else {
    std::memcpy(words, place, access.size());
    access.notify_of_load(lane, place);
  }
  return true;
}

/// The step of wmma.load and wmma.store.
struct TileTransfer {
  Kind kind;
  FragmentShape shape;
  Fragment fragment;
  MemoryOperand memory;
  Register stride;
  /// Whether memory holds the fragment's lines, and not their transpose.
  bool is_along_lines;

  unsigned runs() const { return is_along_lines ? shape.lines : shape.line_length; }
  unsigned run_length() const { return is_along_lines ? shape.line_length : shape.lines; }

  void operator()(Batch& batch) const {
    Elements elements(fragment.size());
    as_one_thread(batch, [&](const Team& team) {
      if (kind == Kind::write) {
        fragment.read(batch.registers, team.first_warp, elements.data());
      }
      if (move_runs(batch, team.leader, elements) && kind == Kind::read) {
        fragment.write(batch.registers, team.first_warp, elements.data());
      }
    });
  }

  bool move_runs(Batch& batch, Lane lane, Elements& elements) const {
    const Address first = memory.at(batch.registers.view(memory.base)[lane]);
    const U64 step = U64{batch.registers.read(stride)[lane]} * shape.bits / 8;
    const U64 bytes = U64{run_length()} * shape.bits / 8;
    // A GPU needs at least whole words, and here the widest access that fits is the quickest.
    const U64 size = std::max(U64{1} << std::countr_zero(first | step | bytes | row_bytes),
                              std::max<U64>(sizeof(Word), shape.bits / 8));
    Access access(batch, memory.space, size, kind);
    const std::size_t along = is_along_lines ? 1 : shape.line_length;
    for (unsigned run = 0; run < runs(); ++run) {
      U64* const start = &elements[is_along_lines ? run * shape.line_length : run];
      std::array<Word, 32> words{};
      if (kind == Kind::write) {
        pack(start, along, words);
      }
      for (U64 offset = 0; offset < bytes; offset += size) {
        if (!transfer(access, kind, lane, first + run * step + offset,
                      &words[offset / sizeof(Word)])) {
          return false;
        }
      }
      if (kind == Kind::read) {
        unpack(words, start, along);
      }
    }
    return true;
  }

  void pack(const U64* start, std::size_t along, std::span<Word> words) const {
    for (unsigned index = 0, bit = 0; index < run_length(); ++index, bit += shape.bits) {
      const U64 value = start[index * along];
      words[bit / 32] |= static_cast<Word>(value << bit % 32);
      if (shape.bits > 32) {
        words[bit / 32 + 1] = static_cast<Word>(value >> 32);
      }
    }
  }

  void unpack(std::span<const Word> words, U64* start, std::size_t along) const {
    const U64 mask = low_bits(shape.bits);
    for (unsigned index = 0, bit = 0; index < run_length(); ++index, bit += shape.bits) {
      const U64 high = shape.bits > 32 ? U64{words[bit / 32 + 1]} << 32 : 0;
      start[index * along] = (words[bit / 32] >> bit % 32 | high) & mask;
    }
  }
};

template <Kind kind>
void move_tile(Decoder& decoder) {
  const MatrixForm form = shape_of(decoder);
  const unsigned bits = decoder.type().bits;
  const FragmentShape shape = decoder.has("a") ? FragmentShape{Role::a, form.m, form.k, bits}
                              : decoder.has("b")
                                  ? FragmentShape{Role::b, form.n, form.k, bits}
                                  : FragmentShape{Role::accumulator, form.m, form.n, bits};
  const bool is_read = kind == Kind::read;
  TileTransfer step{kind,
                    shape,
                    {decoder, is_read ? 0U : 1U, shape, is_read},
                    decoder.memory(is_read ? 1 : 0, decoder.space()),
                    {},
                    decoder.has("row") != decoder.has("b")};
  if (step.run_length() * bits % 32 != 0 || step.run_length() * bits > 32 * 32) {
    decoder.reject("the shape does not fit the type");
  }
  step.stride =
      decoder.operand_count() > 2 ? decoder.input(2) : decoder.constant(step.run_length());
  decoder.emit(std::move(step));
}

/// Eight rows of eight half-words, of which each lane has two.
using Square = std::array<Word, warp_size>;

Square transposed(const Square& square) {
  const auto halves = std::bit_cast<std::array<U16, 2 * warp_size>>(square);
  std::array<U16, 2 * warp_size> turned{};
  for (std::size_t index = 0; index < halves.size(); ++index) {
    turned[index % 8 * 8 + index / 8] = halves[index];
  }
  return std::bit_cast<Square>(turned);
}

/// Gives each of the sixteen elements at the start of each row a byte of its own.
Square spread(const Square& square, unsigned bits) {
  const auto rows = std::bit_cast<std::array<U128, 8>>(square);
  std::array<U8, sizeof square> bytes{};
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = static_cast<U8>(rows[index / 16] >> index % 16 * bits & low_bits(bits));
  }
  return std::bit_cast<Square>(bytes);
}

/// The step of ldmatrix and stmatrix. Each of the first threads gives the address of one row.
struct SquareTransfer {
  Kind kind;
  MemoryOperand memory;
  bool transposes;
  /// Of each element in memory, if they are to be spread.
  unsigned packed_bits;
  std::vector<Register> squares;

  void operator()(Batch& batch) const {
    Access access(batch, memory.space, row_bytes, kind);
    as_one_thread(batch, [&](const Team& team) {
      const Lane first = team.first_warp * warp_size;
      const RegisterView bases = batch.registers.view(memory.base);
      // A result may take the place of the addresses.
      std::array<Address, warp_size> addresses{};
      for (Lane lane = 0; lane < warp_size; ++lane) {
        addresses[lane] = memory.at(bases[first + lane]);
      }
      for (std::size_t index = 0; index < squares.size(); ++index) {
        if (!move_one(batch, access, team, squares[index], &addresses[index * 8])) {
          return;
        }
      }
    });
  }

  /// False if the leader has faulted.
  bool move_one(Batch& batch, Access& access, const Team& team, Register which,
                const Address* rows) const {
    const Lane first = team.first_warp * warp_size;
    Square square{};
    if (kind == Kind::write) {
      std::memcpy(square.data(), batch.registers.read(which) + first, sizeof square);
      square = transposes ? transposed(square) : square;
    }
    for (std::size_t word = 0; word < square.size(); word += row_bytes / sizeof(Word)) {
      if (!transfer(access, kind, team.leader, *rows++, &square[word])) {
        return false;
      }
    }
    if (kind == Kind::read) {
      square = packed_bits != 0 ? spread(square, packed_bits) : square;
      std::ranges::copy(transposes ? transposed(square) : square,
                        batch.registers.row(which) + first);
    }
    return true;
  }
};

template <Kind kind>
void move_squares(Decoder& decoder) {
  const bool is_read = kind == Kind::read;
  SquareTransfer step{kind, decoder.memory(is_read ? 1 : 0, decoder.space()), decoder.has("trans"),
                      decoder.has("b6x16_p32")   ? 6U
                      : decoder.has("b4x16_p64") ? 4U
                                                 : 0U};
  const std::size_t count = decoder.has("x4") ? 4 : decoder.has("x2") ? 2 : 1;
  for (const ptx::Operand& operand : decoder.elements(is_read ? 0 : 1, count)) {
    step.squares.push_back(
        (is_read ? decoder.output(operand) : decoder.input(operand)).slice(0, 1));
  }
  decoder.emit(std::move(step));
}

void transpose_square(Decoder& decoder) {
  decoder.emit([to = decoder.output(0).slice(0, 1), from = decoder.input(1)](Batch& batch) {
    batch.whole_warps.gather(batch, 1, [&](const Team& team) {
      const Lane first = team.first_warp * warp_size;
      Square square{};
      std::memcpy(square.data(), batch.registers.read(from) + first, sizeof square);
      std::ranges::copy(transposed(square), batch.registers.row(to) + first);
    });
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"wmma load a|b sync aligned? row|col <wmma_shape> global|<shared>? "
     "f16|bf16|tf32|f64|s8|u8|s4|u4|b1",
     move_tile<Kind::read>},
    {"wmma load c sync aligned? row|col <wmma_shape> global|<shared>? f16|f32|f64|s32",
     move_tile<Kind::read>},
    {"wmma store d sync aligned? row|col <wmma_shape> global|<shared>? f16|f32|f64|s32",
     move_tile<Kind::write>},
    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", move_squares<Kind::read>},
    {"ldmatrix sync aligned m8n16 x1|x2|x4 <shared>? b8x16 b6x16_p32|b4x16_p64",
     move_squares<Kind::read>},
    {"stmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", move_squares<Kind::write>},
    {"movmatrix sync aligned m8n8 trans b16", transpose_square},
});

}  // namespace

Forms matrix_memory_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
