// mma and wmma.mma: a warp's matrix product, from registers to registers.

#include "harness/emulator/isa/matrix.hpp"

#include <cmath>
#include <cstdio>
#include <optional>

#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

using Family = MatrixForm::Family;
using Role = FragmentShape::Role;

/// The scales of A's rows or of B's columns.
class BlockScales {
 public:
  /// From the operand at `index`, and the selectors after it.
  BlockScales(Decoder& decoder, std::size_t index, unsigned lines)
      : data_(decoder.input(index)),
        byte_(decoder.input(decoder.elements(index + 1, 2)[0])),
        thread_(decoder.input(decoder.elements(index + 1, 2)[1])),
        lines_(lines),
        count_(decoder.has("scale_vec::4X")    ? 4
               : decoder.has("kind::mxf8f6f4") ? 1
                                               : 2),
        is_power_(decoder.has("ue8m0")) {}

  void read(RegisterFile& registers, std::size_t warp, std::vector<double>& scales) const {
    const Lane first = warp * warp_size;
    const Word byte = registers.read(byte_)[first];
    const Word thread = registers.read(thread_)[first] * (lines_ / 8);
    scales.clear();
    for (unsigned line = 0; line < lines_; ++line) {
      const Word word = registers.read(data_)[first + Lane{line} % 8 * 4 + (thread + line / 8) % 4];
      for (unsigned scale = 0; scale < count_; ++scale) {
        scales.push_back(value_of(word >> (byte + scale) % 4 * 8 & 0xff));
      }
    }
  }

 private:
  double value_of(Word bits) const {
    if (!is_power_) {
      return std::abs(float8_e4m3.decode(bits));
    }
    return bits == 0xff ? std::nan("") : std::ldexp(1.0, static_cast<int>(bits) - 127);
  }

  Register data_;
  Register byte_;
  Register thread_;
  unsigned lines_;
  unsigned count_;
  bool is_power_;
};

struct WarpProduct {
  TensorProduct product;
  Fragment d;
  Fragment a;
  Fragment b;
  Fragment c;
  std::optional<Sparsity> sparsity;
  std::vector<BlockScales> scales;

  void operator()(Batch& batch) const {
    RegisterFile& registers = batch.registers;
    MatrixOperands operands{Elements(a.size()), Elements(b.size()), Elements(c.size())};
    batch.whole_warps.gather(batch, 1, [&](const Team& team) {
      const std::size_t warp = team.first_warp;
      a.read(registers, warp, operands.a.data());
      b.read(registers, warp, operands.b.data());
      c.read(registers, warp, operands.c.data());
      if (sparsity) {
        operands.places.clear();
        sparsity->read(batch, warp, operands.places);
      }
      if (!scales.empty()) {
        scales[0].read(registers, warp, operands.scales_of_a);
        scales[1].read(registers, warp, operands.scales_of_b);
      }
      product.multiply(operands);
      d.write(registers, warp, operands.c.data());
      batch.outcome.approximated |= product.is_approximate();
    });
  }
};

/// Whether the first and the second of `.row` and `.col` are `.row`.
std::vector<bool> row_layouts(const Decoder& decoder) {
  std::vector<bool> are_rows;
  for (const std::string_view modifier : decoder.modifiers()) {
    if (modifier == "row" || modifier == "col") {
      are_rows.push_back(modifier == "row");
    }
  }
  return are_rows;
}

template <Family family>
void multiply(Decoder& decoder) {
  const TensorProduct product = decode_product(decoder, family);
  const MatrixForm& form = product.form;
  const unsigned products = form.is_in_quads() ? 4 : 1;
  const unsigned rows = form.m * products;
  WarpProduct step{product,
                   {decoder, 0, {Role::accumulator, rows, form.n, form.d.bits}, true},
                   {decoder, 1, {Role::a, rows, form.terms(), form.operand_bits}, false},
                   {decoder, 2, {Role::b, form.n * products, form.k, form.operand_bits}, false},
                   {decoder, 3, {Role::accumulator, rows, form.n, form.c.bits}, false}};
  if (form.is_in_quads()) {
    step.a.lay_out_in_quads(row_layouts(decoder)[0]);
    step.b.lay_out_in_quads(!row_layouts(decoder)[1]);
    step.c.lay_out_in_quads(true);
    step.d.lay_out_in_quads(true);
  }
  if (form.is_sparse) {
    step.sparsity.emplace(decoder, 4, form);
  }
  if (decoder.has("block_scale")) {
    const std::size_t first = form.is_sparse ? 6 : 4;
    step.scales = {{decoder, first, form.m}, {decoder, first + 2, form.n}};
  }
  decoder.emit(std::move(step));
}

constexpr Decode mma = multiply<Family::mma>;
constexpr Decode wmma = multiply<Family::wmma>;

constexpr auto forms = std::to_array<InstructionForm>({
    {"mma sync aligned m8n8k4 row|col row|col f16|f32 f16 f16 f16|f32", mma},
    {"mma <sparse>? sync aligned m16n8k8|m16n8k16|m16n8k32 row col f16|f32 f16|bf16 f16|bf16 "
     "f16|f32",
     mma},
    {"mma <sparse>? sync aligned m16n8k4|m16n8k8|m16n8k16 row col f32 tf32 tf32 f32", mma},
    {"mma <sparse>? sync aligned m16n8k16|m16n8k32|m16n8k64 row col kind::f8f6f4? f16|f32 "
     "<small_float> <small_float> f16|f32",
     mma},
    {"mma <sparse>? sync aligned m16n8k32|m16n8k64 row col kind::mxf8f6f4 block_scale "
     "scale_vec::1X? f32 <small_float> <small_float> f32 ue8m0",
     mma},
    {"mma <sparse>? sync aligned m16n8k64|m16n8k128 row col kind::mxf4|kind::mxf4nvf4 block_scale "
     "scale_vec::2X|scale_vec::4X? f32 e2m1 e2m1 f32 ue8m0|ue4m3",
     mma},
    {"mma sync aligned m8n8k4|m16n8k4|m16n8k8|m16n8k16 row col <rounding>? f64 f64 f64 f64", mma},
    {"mma <sparse>? sync aligned m8n8k16|m16n8k16|m16n8k32|m16n8k64 row col satfinite? s32 s8|u8 "
     "s8|u8 s32",
     mma},
    {"mma <sparse>? sync aligned m8n8k32|m16n8k32|m16n8k64|m16n8k128 row col satfinite? s32 s4|u4 "
     "s4|u4 s32",
     mma},
    {"mma sync aligned m8n8k128|m16n8k128|m16n8k256 row col and|xor popc s32 b1 b1 s32", mma},

    {"wmma mma sync aligned? row|col row|col <wmma_shape> f16|f32 f16|f32", wmma},
    {"wmma mma sync aligned row|col row|col <wmma_shape> f32 bf16|tf32 bf16|tf32 f32", wmma},
    {"wmma mma sync aligned row|col row|col m8n8k4 <rounding>? f64 f64 f64 f64", wmma},
    {"wmma mma sync aligned row|col row|col <wmma_shape> satfinite? s32 s8|u8|s4|u4 s8|u8|s4|u4 "
     "s32",
     wmma},
    {"wmma mma and|xor popc sync aligned row col m8n8k128 s32 b1 b1 s32", wmma},
});

}  // namespace

MatrixForm shape_of(const Decoder& decoder) {
  MatrixForm form;
  for (const std::string_view modifier : decoder.modifiers()) {
    if (std::sscanf(std::string(modifier).c_str(), "m%3un%3uk%3u", &form.m, &form.n, &form.k) ==
        3) {
      return form;
    }
  }
  decoder.refuse();
}

TensorProduct decode_product(Decoder& decoder, Family family) {
  MatrixForm form = shape_of(decoder);
  form.family = family;
  form.is_sparse = decoder.has("sp") || decoder.has("sp::ordered_metadata");
  form.d = decoder.type(0);
  // Of its f16 form, wmma names only the types of D and C.
  const bool names_operands =
      family != Family::wmma || (decoder.type(1).name != "f16" && decoder.type(1).name != "f32");
  form.a = names_operands ? decoder.type(1) : Type{"f16", 16};
  form.b = names_operands ? decoder.type(2) : form.a;
  form.c = family == Family::wgmma ? form.d : decoder.type(names_operands ? 3 : 1);
  const bool is_padded = decoder.has("kind::f8f6f4") || decoder.has("kind::mxf8f6f4");
  form.operand_bits = is_padded ? 8 : form.a.bits;
  if (!is_padded && (form.a.bits != form.b.bits || form.a.bits == 6)) {
    decoder.reject("the types of A and B do not go together");
  }
  const Settings& settings = decoder.settings();
  return {.form = form,
          .rule = sum_rule_of(settings.card, form),
          .simd_target = settings.simd_target,
          .bias = settings.bias,
          .rounding = decoder.rounding(),
          .saturates = decoder.has("satfinite"),
          .takes_difference = decoder.has("xor")};
}

Sparsity::Sparsity(Decoder& decoder, std::size_t index, const MatrixForm& form)
    : metadata_(decoder.input(index)),
      selector_(static_cast<unsigned>(decoder.operand(index + 1).value)),
      bits_(form.operand_bits),
      terms_(form.terms()),
      is_ordered_(decoder.has("sp::ordered_metadata")) {
  if (form.m < 16) {
    decoder.reject("no such shape is sparse");
  }
}

/// Two bits say which of four units of a row a stored one is. A unit is 16 bits, or 8 for narrower
/// types. A thread's word is for two rows of the former, or for one of the latter.
void Sparsity::read(Batch& batch, std::size_t warp, std::vector<unsigned>& places) const {
  const Word* const words = batch.registers.read(metadata_) + warp * warp_size;
  const unsigned unit_bits = bits_ >= 16 ? 16 : 8;
  const unsigned threads = terms_ * bits_ / unit_bits / 8;
  for (unsigned row = 0; row < 16; ++row) {
    for (unsigned term = 0; term < terms_; ++term) {
      const unsigned unit = term * bits_ / unit_bits;
      const unsigned field = unit_bits == 16 ? unit / 8 * 16 + row / 8 * 8 + unit % 8
                                             : unit / 16 * 32 + row / 8 * 16 + unit % 16;
      const Word word = words[row % 8 * 4 + (selector_ * threads + field / 16) % 4];
      const Word pair = word >> field % 16 / 2 * 4 & 15;
      const bool is_valid = bits_ == 32   ? pair == 0b0100 || pair == 0b1110
                            : is_ordered_ ? pair % 4 < pair / 4
                                          : pair % 4 != pair / 4;
      if (!is_valid) {
        batch.note_unspecified("a sparse matrix with metadata that means nothing");
      }
      const unsigned place = unit / 2 * 4 + (pair >> unit % 2 * 2 & 3);
      places.push_back(place * unit_bits / bits_ + (bits_ < unit_bits ? term % 2 : 0));
    }
  }
}

Forms matrix_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
