#include "harness/jit/perturbation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <random>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "harness/ptx/statements.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using ptx::Statement;
using Operands = std::vector<std::string_view>;

/// The registers whose values reach a float sum as they are, or negated.
std::set<std::string, std::less<>> addends_in(std::string_view ptx) {
  std::vector<std::string_view> pending;
  std::multimap<std::string_view, std::string_view> copied_from;
  for (const Statement& statement : ptx::StatementReader(ptx)) {
    const bool is_sum = statement.is("add|sub <float>");
    const Operands operands = is_sum || statement.is("mov|neg") ? statement.operands() : Operands{};
    for (std::size_t index = 1; index < operands.size(); ++index) {
      for (const std::string_view source : ptx::symbols_in(operands[index])) {
        if (is_sum) {
          pending.push_back(source);
          continue;
        }
        for (const std::string_view copy : ptx::symbols_in(operands[0])) {
          copied_from.emplace(copy, source);
        }
      }
    }
  }
  std::set<std::string, std::less<>> addends;
  while (!pending.empty()) {
    const auto [added, is_new] = addends.emplace(pending.back());
    pending.pop_back();
    for (auto [copy, end] = copied_from.equal_range(*added); is_new && copy != end; ++copy) {
      pending.push_back(copy->second);
    }
  }
  return addends;
}

std::string spelled(std::string_view mnemonic, const Operands& operands) {
  return fmt::format("{} {}; ", mnemonic, fmt::join(operands, ", "));
}

/// Says for each instruction of one sample which way it errs.
class Directions {
 public:
  explicit Directions(unsigned sample) : sample_(sample), random_(sample) {}

  /// The same way whenever the instruction runs.
  bool is_upward() { return sample_ < 2 ? sample_ == 0 : (random_() & 1) != 0; }

  /// PTX that declares `%kerndiff_up`, and sets it from the bits of a register of this width.
  std::string choose(std::string_view value, int width) {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - width);
    const std::uint64_t factor = sample_ < 2 ? 0 : random_() | 1;
    const std::uint64_t offset = sample_ == 0 ? mask : sample_ == 1 ? 0 : random_();
    return fmt::format(
        ".reg .pred %kerndiff_up; .reg .b{0} %kerndiff_hash; mov.b{0} %kerndiff_hash, {1}; "
        "mad.lo.u{0} %kerndiff_hash, %kerndiff_hash, {2:#x}, {3:#x}; "
        "setp.lt.s{0} %kerndiff_up, %kerndiff_hash, 0; ",
        width, value, factor & mask, offset & mask);
  }

 private:
  unsigned sample_;
  std::mt19937_64 random_;
};

/// The 16-bit types have no directed rounding, so their products move by an ulp or two.
std::string perturbed_half_product(const Statement& product, bool is_upward) {
  const std::string_view type = product.type();
  const unsigned epsilon = (type.starts_with("bf") ? 0x3c00 : 0x1400) | (is_upward ? 0 : 0x8000);
  const bool is_pair = type.ends_with("x2");
  const Operands operands = product.operands();
  return fmt::format(
      "{{ .reg .b{0} %kerndiff_step; mov.b{0} %kerndiff_step, {1:#x}; {2} {3} {4}, {5}, {6}; "
      "{2} fma.rn.{7} {4}, {4}, %kerndiff_step, {4}; }}",
      is_pair ? 32 : 16, is_pair ? epsilon * 0x10001 : epsilon, product.guard, product.mnemonic,
      operands[0], operands[1], operands[2], type);
}

std::string perturbed_product(const Statement& product, Directions& directions) {
  const std::string_view type = product.type();
  const Operands operands = product.operands();
  const std::string suffix = fmt::format("{}{}", product.is("mul ftz") ? "ftz." : "", type);
  if (type == "f32x2") {
    return fmt::format("{} mul.{}.{} {};", product.guard, directions.is_upward() ? "rp" : "rm",
                       suffix, fmt::join(operands, ", "));
  }
  if (type != "f32" && type != "f64") {
    return perturbed_half_product(product, directions.is_upward());
  }
  std::string text = fmt::format("{{ .reg .{} %kerndiff_low, %kerndiff_high; ", type);
  for (const auto& [end, rounding, least_normal] :
       {std::tuple{"%kerndiff_low", "rm", "0f80800000"}, {"%kerndiff_high", "rp", "0f00800000"}}) {
    text += fmt::format("mul.{}.{} {}, {}, {}; ", rounding, suffix, end, operands[1], operands[2]);
    // A fused product is not flushed, so it may lie anywhere up to the least normal number.
    if (suffix != type) {
      text += fmt::format(
          "{{ .reg .f32 %kerndiff_tried; .reg .pred %kerndiff_tiny; mul.{}.f32 %kerndiff_tried, "
          "{}, {}; "
          "testp.subnormal.f32 %kerndiff_tiny, %kerndiff_tried; @%kerndiff_tiny mov.f32 {}, {}; "
          "}} ",
          rounding, operands[1], operands[2], end, least_normal);
    }
  }
  return fmt::format("{}{}{} selp.{} {}, %kerndiff_high, %kerndiff_low, %kerndiff_up; }}", text,
                     directions.choose("%kerndiff_low", type == "f32" ? 32 : 64), product.guard,
                     type, operands[0]);
}

/// An instruction's documented error, from the CUDA C++ Programming Guide's tables.
struct Approximation {
  const char* pattern;
  bool FastMath::* allowed_by;
  unsigned ulp = 0;
  float absolute = 0;
  /// Further absolute error, for each unit by which the operand's magnitude passes pi.
  float per_radian = 0;
};

constexpr auto approximations = std::to_array<Approximation>({
    {"div full", &FastMath::approximates_division, 2},
    {"div approx", &FastMath::approximates_division, 2},
    {"rcp approx", &FastMath::approximates_division, 1},
    {"sqrt approx", &FastMath::approximates_square_root, 1},
    {"rsqrt approx", &FastMath::approximates_square_root, 2},
    {"ex2 approx", &FastMath::uses_intrinsics, 2},
    {"lg2 approx", &FastMath::uses_intrinsics, 2, 0x1p-22F},
    {"sin approx", &FastMath::uses_intrinsics, 0, 0x1.c1p-22F, 0x1p-21F},
    {"cos approx", &FastMath::uses_intrinsics, 0, 0x1.c1p-22F, 0x1p-21F},
    {"tanh approx", &FastMath::uses_intrinsics, 1U << 13},
    // A rounded constant stands for a divisor's reciprocal, or for a logarithm's change of base.
    {"mul", &FastMath::approximates_division, 1},
});

/// A constant that ends in many zeros was not rounded.
bool is_rounded_constant(std::string_view operand) {
  return operand.starts_with("0f") && !operand.ends_with("000");
}

const Approximation* approximation_of(const Statement& statement, const FastMath& fast) {
  const Operands operands = statement.type() == "f32" ? statement.operands() : Operands{};
  if (operands.size() < 2 || (statement.is("mul") && !is_rounded_constant(operands.back()))) {
    return nullptr;
  }
  const auto* found = std::ranges::find_if(
      approximations, [&](const Approximation& one) { return statement.is(one.pattern); });
  return found != approximations.end() && fast.*found->allowed_by ? found : nullptr;
}

std::string float_literal(float value) {
  return fmt::format("0f{:08X}", std::bit_cast<std::uint32_t>(value));
}

bool can_be_unflushed(const Statement& statement) {
  return statement.guard.empty() && statement.is("* ftz f32|f32x2") &&
         statement.operands().size() > 1;
}

/// The instruction without flushing wherever that meets a subnormal, and as it is elsewhere, so
/// that a bug in it stays. `div.approx` also flushes the reciprocal of a huge divisor.
std::string unflushed(const Statement& statement, const Operands& operands) {
  const std::string gradual =
      replaced(replaced(statement.mnemonic, ".ftz", ""), "div.approx", "div.full");
  if (statement.type() == "f32x2") {
    return spelled(gradual, operands);
  }
  std::string text =
      "{ .reg .pred %kerndiff_tiny, %kerndiff_test; .reg .f32 %kerndiff_tried; mov.pred "
      "%kerndiff_tiny, 0; ";
  const auto test = [&](std::string_view value) {
    text += fmt::format(
        "mov.f32 %kerndiff_tried, {}; testp.subnormal.f32 %kerndiff_test, %kerndiff_tried; "
        "or.pred %kerndiff_tiny, %kerndiff_tiny, %kerndiff_test; ",
        value);
  };
  const bool compares = statement.is("set|setp");
  if (statement.type() == "f32") {
    std::for_each(operands.begin() + 1,
                  compares && operands.size() > 3 ? operands.begin() + 3 : operands.end(), test);
  }
  if (!compares && (!statement.is("cvt") || statement.result_type() == "f32")) {
    Operands tried = operands;
    tried[0] = "%kerndiff_tried";
    text += spelled(gradual, tried);
    test(tried[0]);
  }
  if (statement.is("div approx")) {
    text += fmt::format("rcp.rn.f32 %kerndiff_tried, {}; ", operands.back());
    test("%kerndiff_tried");
  }
  return fmt::format("{}@%kerndiff_tiny {}@!%kerndiff_tiny {}}} ", text, spelled(gradual, operands),
                     spelled(statement.mnemonic, operands));
}

/// Zeros, infinities and NaNs take no steps.
std::string perturbed_approximation(const Statement& statement, const Approximation& error,
                                    bool unflushes, Directions& directions) {
  Operands operands = statement.operands();
  const std::string_view result = std::exchange(operands[0], "%kerndiff_value");
  std::string text = fmt::format(
      "{{ .reg .b32 %kerndiff_value, %kerndiff_size, %kerndiff_step; .reg .pred %kerndiff_moves; "
      "{0}{1}and.b32 %kerndiff_size, %kerndiff_value, 0x7fffffff; "
      "sub.u32 %kerndiff_size, %kerndiff_size, {2}; "
      "setp.lt.u32 %kerndiff_moves, %kerndiff_size, {3}; "
      "selp.s32 %kerndiff_step, {2}, -{2}, %kerndiff_up; "
      "@%kerndiff_moves add.s32 %kerndiff_value, %kerndiff_value, %kerndiff_step; ",
      unflushes ? unflushed(statement, operands) : spelled(statement.mnemonic, operands),
      directions.choose("%kerndiff_value", 32), error.ulp, 0x7f800000 - 2 * error.ulp);
  if (error.absolute > 0) {
    text += fmt::format(
        "abs.f32 %kerndiff_size, {}; sub.f32 %kerndiff_size, %kerndiff_size, {}; "
        "max.f32 %kerndiff_size, %kerndiff_size, 0f00000000; "
        "fma.rn.f32 %kerndiff_size, %kerndiff_size, {}, {}; "
        "@!%kerndiff_up neg.f32 %kerndiff_size, %kerndiff_size; "
        "@%kerndiff_moves add.rn.f32 %kerndiff_value, %kerndiff_value, %kerndiff_size; ",
        operands[1], float_literal(std::numbers::pi_v<float>), float_literal(error.per_radian),
        float_literal(error.absolute));
  }
  return text + fmt::format("{} mov.b32 {}, %kerndiff_value; }}", statement.guard, result);
}

}  // namespace

bool may_contract(std::string_view ptx) {
  return ptx::has_instruction(ptx, {"fma rn <float>", "mul <float> !rn|rz|rm|rp"});
}

ProductPerturber::ProductPerturber(std::string ptx)
    : ptx_(std::move(ptx)), addends_(addends_in(ptx_)) {}

std::string ProductPerturber::sample(unsigned number) const {
  Directions directions(number);
  return ptx::rewrite_statements(ptx_, [&](const Statement& statement) {
    const Operands operands =
        statement.is("mul <float> !rz|rm|rp|sat") ? statement.operands() : Operands{};
    return operands.size() == 3 && addends_.contains(operands[0])
               ? std::optional(perturbed_product(statement, directions))
               : std::nullopt;
  });
}

std::string with_approximations_perturbed(std::string_view ptx, const FastMath& fast,
                                          unsigned sample) {
  const bool unflushes = fast.flushes_subnormals && sample / 2 % 2 == 1;
  Directions directions(sample < 4 ? sample % 2 : sample);
  return ptx::rewrite_statements(
      ptx, [&](const Statement& statement) -> std::optional<std::string> {
        const bool is_gradual = unflushes && can_be_unflushed(statement);
        if (const Approximation* error = approximation_of(statement, fast)) {
          return perturbed_approximation(statement, *error, is_gradual, directions);
        }
        return is_gradual ? std::optional(unflushed(statement, statement.operands()))
                          : std::nullopt;
      });
}

}  // namespace kerndiff
