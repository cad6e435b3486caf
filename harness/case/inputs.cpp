#include "harness/case/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "harness/case/array_file.hpp"
#include "harness/model/script.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

// The standard fixes this engine's output but not the distributions', so those are written here.
using Random = std::mt19937_64;

/// Zero to `limit - 1`, for a limit up to 2^64.
Bits below(Random& random, WideInteger limit) {
  __extension__ using Product = unsigned __int128;
  return static_cast<Bits>((Product{random()} * static_cast<Product>(limit)) >> 64);
}

Bits uniform(Random& random, ScalarType type, Bits low_bits, Bits high_bits) {
  if (!is_float(type)) {
    const WideInteger low = to_integer(type, low_bits);
    return from_integer(type, low + below(random, to_integer(type, high_bits) - low + 1));
  }
  const double low = to_double(type, low_bits);
  const double high = to_double(type, high_bits);
  const double share = std::ldexp(static_cast<double>(random() >> 11), -53);
  return from_double(type, std::clamp(low * (1 - share) + high * share, low, high));
}

Bits whole_number(Random& random, ScalarType type, Bits low_bits, Bits high_bits) {
  if (!is_float(type)) {
    return uniform(random, type, low_bits, high_bits);
  }
  const auto low = static_cast<WideInteger>(to_double(type, low_bits));
  const auto high = static_cast<WideInteger>(to_double(type, high_bits));
  return from_double(type, static_cast<double>(low + below(random, high - low + 1)));
}

Bits iota(ScalarType type, Bits start, Bits step, std::size_t index) {
  if (!is_float(type)) {
    return (start + step * index) & all_bits(type);
  }
  const double offset = to_double(type, step) * static_cast<double>(index);
  return from_double(type, to_double(type, start) + offset);
}

/// The values at which arithmetic on this type changes its behaviour.
std::vector<Bits> edge_values(ScalarType type) {
  std::vector<Bits> edges;
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    const Bits smallest_normal = Bits{1} << format.fraction_bits;
    const Bits one = from_double(type, 1);
    for (const Bits magnitude :
         {Bits{0}, one, format.overflow(), from_double(type, NAN), Bits{1}, smallest_normal - 1,
          smallest_normal, format.largest(), one - 1, one + 1, from_double(type, 0.5),
          from_double(type, 1.5), from_double(type, 2.5)}) {
      edges.insert(edges.end(), {magnitude, magnitude | top_bit(type)});
    }
    return edges;
  }
  const Bits top = top_bit(type);
  const Bits half = Bits{1} << (4 * size_of(type));
  const Bits width = 8 * size_of(type);
  return {0,       1,        all_bits(type), top,       top - 1, 2,        all_bits(type) - 1,
          top + 1, half - 1, half,           width - 1, width,   width + 1};
}

Buffer read_for(const BufferSpec& argument, std::string_view key, const ArrayFile& file) {
  try {
    return read_array(file);
  } catch (const Error& error) {
    throw Error("the '{}' of '{}': {}", key, argument.name, error.what());
  }
}

}  // namespace

Buffer generate(const Generator& generator, ScalarType type, std::size_t count) {
  Random random(generator.seed);
  const std::vector<Bits> edges = edge_values(type);
  const auto element = [&](std::size_t index) -> Bits {
    switch (generator.kind) {
      case Generator::Kind::fill:
        return generator.first;
      case Generator::Kind::iota:
        return iota(type, generator.first, generator.second, index);
      case Generator::Kind::uniform:
        return uniform(random, type, generator.first, generator.second);
      case Generator::Kind::whole:
        return whole_number(random, type, generator.first, generator.second);
      case Generator::Kind::bits:
        return random();
      case Generator::Kind::edges:
        // Each edge once; then half of them edges, so that two such buffers pair them up.
        if (index < edges.size()) {
          return edges[index];
        }
        return random() % 2 == 0 ? edges[below(random, edges.size())] : random();
    }
    return 0;
  };
  Buffer buffer = Buffer::filled(type, count);
  for (std::size_t index = 0; index < count; ++index) {
    buffer.set(index, element(index));
  }
  return buffer;
}

Buffer input_of(const BufferSpec& argument) {
  if (const auto* listed = std::get_if<Buffer>(&argument.input)) {
    return *listed;
  }
  if (const auto* file = std::get_if<ArrayFile>(&argument.input)) {
    return read_for(argument, "input", *file);
  }
  const auto* generator = std::get_if<Generator>(&argument.input);
  return generator != nullptr ? generate(*generator, argument.type, argument.count)
                              : Buffer::filled(argument.type, argument.count, poison_byte);
}

Buffer expected_of(const BufferSpec& argument) {
  const auto* file = std::get_if<ArrayFile>(&*argument.expected);
  return file != nullptr ? read_for(argument, "expected", *file)
                         : std::get<Buffer>(*argument.expected);
}

std::vector<Buffer> make_inputs(const Case& test_case) {
  std::vector<Buffer> inputs;
  for (const BufferSpec& argument : test_case.buffers) {
    store_pointers(test_case, argument, inputs.emplace_back(input_of(argument)));
  }
  return inputs;
}

}  // namespace kerndiff
