#include "tests/bench/workloads.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace kerndiff::bench {
namespace {

Words random_floats(std::size_t count) {
  Words words = random_integers(count, 1 << 24);
  for (std::uint32_t& word : words) {
    word = std::bit_cast<std::uint32_t>(static_cast<float>(word) * 0x1p-24F);
  }
  return words;
}

}  // namespace

Words random_integers(std::size_t count, std::uint32_t limit) {
  std::minstd_rand random(1);
  Words words(count);
  std::ranges::generate(words, [&] { return static_cast<std::uint32_t>(random() % limit + 1); });
  return words;
}

std::vector<Workload> portable_workloads(unsigned scale) {
  const auto integers = [&](const char* kernel, unsigned blocks, std::size_t inputs_of_thread,
                            std::uint32_t limit) {
    blocks *= scale * scale;
    return Workload{
        kernel, {blocks, 1}, {256, 1}, random_integers(inputs_of_thread * blocks * 256, limit)};
  };
  const auto floats = [&](const char* kernel, unsigned blocks, std::size_t inputs_of_thread) {
    return Workload{
        kernel, {blocks, 1}, {256, 1}, random_floats(inputs_of_thread * blocks * 256), true};
  };
  const auto square = [&](const char* kernel, unsigned tiles, std::size_t inputs_of_thread) {
    tiles *= scale;
    return Workload{kernel,
                    {tiles, tiles},
                    {16, 16},
                    random_floats(inputs_of_thread * tiles * tiles * 256),
                    true};
  };
  const unsigned many = scale * scale;
  // No Collatz sequence that starts below 100,000 leaves 32 bits.
  return {floats("triad", 4096 * many, 2),
          square("stencil", 64, 1),
          square("transpose", 64, 1),
          square("matrix_product", 12, 2),
          floats("reduction", 2048 * many, 1),
          integers("scan", 1024, 1, 1000),
          integers("bitonic_sort", 256, 1, 1 << 30),
          integers("histogram", 1024, 1, 1 << 30),
          integers("sparse_product", 256, 25, 1 << 30),
          integers("collatz", 64, 1, 99'999),
          integers("hash", 1024, 1, 1 << 30),
          floats("gravity", 8 * scale, 3),
          floats("activation", 1024 * many, 1),
          floats("strided_loop", 1024 * many, 4),
          square("naive_product", 12, 2),
          floats("row_norm", 128 * many, 32),
          square("clamped_blur", 32, 1),
          integers("grey_levels", 2048, 1, 1 << 30),
          integers("permute", 2048, 1, 1 << 30),
          square("mandelbrot", 16, 1),
          floats("polynomial", 1024 * many, 1),
          integers("wide_hash", 1024, 1, 1 << 30),
          integers("median", 256, 2, 1 << 30),
          integers("binary_search", 256, 1, 1 << 30),
          floats("vector_sum", 1024 * many, 4),
          floats("adam_step", 1024 * many, 4),
          integers("embedding", 2048, 1, 1 << 30),
          floats("option_price", 512 * many, 2),
          floats("convolution", 1024 * many, 2),
          floats("column_sums", 128 * many, 32)};
}

bool agrees(const Workload& workload, const Words& output, const Words& expected) {
  return std::ranges::equal(output, expected, [&](std::uint32_t first, std::uint32_t second) {
    const auto wanted = std::bit_cast<float>(second);
    return first == second ||
           (workload.gives_floats &&
            std::abs(std::bit_cast<float>(first) - wanted) < 1e-4F * std::abs(wanted));
  });
}

}  // namespace kerndiff::bench
