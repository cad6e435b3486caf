#include "reference/fast/formula.hpp"

#include <algorithm>

#include "reference/fast/loops.hpp"

namespace kerndiff::fast {
namespace {

SleefRoutine find_routine(std::string_view name) {
  const SleefRow* row = sleef_rows;
  while (row->name != nullptr && row->name != name) {
    ++row;
  }
  return row->routine;
}

}  // namespace

std::optional<Method> Method::find(std::string_view name, Instructions instructions) {
  for (const auto table :
       {arithmetic_formulas(), elementary_formulas(), special_formulas(), bessel_formulas()}) {
    if (const auto row = std::ranges::find(table, name, &Formula::name); row != table.end()) {
      return Method{&*row, instructions,
                    instructions == Instructions::avx2 ? find_routine(name) : nullptr};
    }
  }
  return std::nullopt;
}

void Method::operator()(const Block& block) const {
  if (routine == nullptr) {
    formula->kernels[static_cast<std::size_t>(instructions)](block);
    return;
  }
  routine(block.operands.data(), block.count, block.values);
  run_on<add_margins>(instructions, block);
}

}  // namespace kerndiff::fast
