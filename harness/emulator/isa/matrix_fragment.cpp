#include "harness/emulator/isa/matrix_fragment.hpp"

#include <algorithm>

#include "harness/emulator/isa/primitives.hpp"

namespace kerndiff::emulator {
namespace {

using Role = FragmentShape::Role;

constexpr unsigned threads_in_line = 4;
constexpr unsigned lines_in_tile = warp_size / threads_in_line;

unsigned elements_in_register(const FragmentShape& shape) {
  return std::max(32 / shape.bits, 1U);
}

}  // namespace

Fragment::Fragment(Decoder& decoder, std::size_t index, const FragmentShape& shape, bool is_result)
    : shape_(shape) {
  const unsigned run = shape.role == Role::accumulator ? 2 : elements_in_register(shape);
  const unsigned tiles_along = shape.line_length / (run * threads_in_line);
  const unsigned group = shape.role == Role::b || shape.lines == lines_in_tile ? 1 : 2;
  const std::size_t own_elements = size() / warp_size;
  if (tiles_along == 0 && shape.lines != warp_size) {
    decoder.reject("the shape does not fit the types");
  }
  const bool repeats = decoder.opcode() == "wmma" && shape.role != Role::accumulator &&
                       shape.bits == 16 && !decoder.has("bf16");
  const std::size_t count = repeats ? 8 : own_elements / elements_in_register(shape);
  const unsigned words = shape.bits > 32 ? 2 : 1;
  for (const ptx::Operand& operand : decoder.elements(index, count)) {
    registers_.push_back(
        (is_result ? decoder.output(operand, words) : decoder.input(operand, words))
            .slice(0, words));
  }
  places_.resize(count * elements_in_register(shape) * warp_size);
  for (std::size_t at = 0; at < places_.size() && tiles_along > 0; ++at) {
    const Lane lane = at % warp_size;
    const std::size_t element = at / warp_size % own_elements;
    const std::size_t tile = element / run;
    const std::size_t line = (tile / group / tiles_along * group + tile % group) * lines_in_tile +
                             lane / threads_in_line;
    const std::size_t along =
        (tile / group % tiles_along * threads_in_line + lane % threads_in_line) * run +
        element % run;
    places_[at] = static_cast<std::uint16_t>(line * shape.line_length + along);
  }
}

void Fragment::lay_out_in_quads(bool is_along_lines) {
  for (std::size_t at = 0; at < places_.size(); ++at) {
    const Lane lane = at % warp_size;
    const std::size_t element = at / warp_size;
    std::size_t line = is_along_lines ? lane % 4 : element;
    std::size_t along = is_along_lines ? element : lane % 4;
    if (shape_.bits == 32) {
      line = (lane & 1) + (element & 2);
      along = (element & 5) + (lane & 2);
    }
    line += lane / 4 % 4 * lines_in_tile + lane / 16 * 4;
    places_[at] = static_cast<std::uint16_t>(line * shape_.line_length + along);
  }
}

void Fragment::read(RegisterFile& registers, std::size_t warp, std::uint64_t* elements) const {
  const std::uint16_t* place = places_.data();
  const U64 mask = low_bits(shape_.bits);
  const std::size_t count = size() / warp_size / elements_in_register(shape_);
  for (const Register which : std::span(registers_).first(count)) {
    const Word* const low = registers.read(which) + warp * warp_size;
    const Word* const high = low + (which.words - 1) * registers.lanes();
    for (unsigned shift = 0; shift < 32; shift += shape_.bits) {
      for (Lane lane = 0; lane < warp_size; ++lane) {
        elements[*place++] = (low[lane] | U64{high[lane]} << 32) >> shift & mask;
      }
    }
  }
}

void Fragment::write(RegisterFile& registers, std::size_t warp,
                     const std::uint64_t* elements) const {
  const std::uint16_t* place = places_.data();
  for (const Register which : registers_) {
    std::array<U64, warp_size> values{};
    for (unsigned shift = 0; shift < 32; shift += shape_.bits) {
      for (U64& value : values) {
        value |= elements[*place++] << shift;
      }
    }
    const RegisterView view = registers.view(which);
    for (Lane lane = 0; lane < warp_size; ++lane) {
      view.set(warp * warp_size + lane, values[lane]);
    }
  }
}

}  // namespace kerndiff::emulator
