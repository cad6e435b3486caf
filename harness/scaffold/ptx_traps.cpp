#include "harness/scaffold/ptx_traps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/ptx/statements.hpp"

namespace kerndiff {
namespace {

struct Trap {
  UndefinedOperation operation;
  /// A pattern of ptx::Statement::is.
  const char* pattern;
  /// Sets %wrong from the first and the last source, {a} and {b}, whose width in bits is {w}. It
  /// may use %one and %other, which have that width.
  const char* test;
  /// The pattern of what must follow the instruction.
  const char* sequel = "*";
};

constexpr const char* negation_overflows =
    "neg.s{w} %one, {a}; and.b{w} %one, %one, {a}; setp.lt.s{w} %wrong, %one, 0;";

constexpr auto traps = std::to_array<Trap>({
    {UndefinedOperation::overflow, "add s32|s64 !cc|sat",
     "add.s{w} %one, {a}, {b}; xor.b{w} %other, %one, {a}; xor.b{w} %one, %one, {b}; "
     "and.b{w} %one, %one, %other; setp.lt.s{w} %wrong, %one, 0;"},
    {UndefinedOperation::overflow, "sub s32|s64 !cc|sat",
     "sub.s{w} %one, {a}, {b}; xor.b{w} %other, {a}, {b}; xor.b{w} %one, %one, {a}; "
     "and.b{w} %one, %one, %other; setp.lt.s{w} %wrong, %one, 0;"},
    {UndefinedOperation::overflow, "mul lo s32|s64",
     "mul.lo.s{w} %one, {a}, {b}; shr.s{w} %one, %one, {w}; mul.hi.s{w} %other, {a}, {b}; "
     "setp.ne.s{w} %wrong, %one, %other;"},
    {UndefinedOperation::overflow, "neg s32|s64", negation_overflows},
    {UndefinedOperation::overflow, "div|rem s32|s64",
     "neg.s{w} %one, {a}; and.b{w} %one, %one, {a}; setp.lt.s{w} %wrong, %one, 0; "
     "setp.eq.and.s{w} %wrong, {b}, -1, %wrong;"},
    {UndefinedOperation::out_of_range, "shl|shr b32|s32|u32|b64|s64|u64",
     "setp.ge.u32 %wrong, {b}, {w};"},
    // A cast to the type {r} is in range if it can be undone.
    {UndefinedOperation::out_of_range, "cvt rzi s16|u16|s32|u32|s64|u64 f32|f64 !sat",
     ".reg .{r} %cast; cvt.rzi.f{w}.f{w} %one, {a}; cvt.rzi.{r}.f{w} %cast, {a}; "
     "cvt.rz.f{w}.{r} %other, %cast; setp.neu.f{w} %wrong, %one, %other;"},
    {UndefinedOperation::lowest_absolute, "abs s32|s64", negation_overflows},
    // A debug build negates, compares and selects.
    {UndefinedOperation::lowest_absolute, "neg s32|s64", negation_overflows,
     "setp ge|gt s16|s32|s64"},
});

std::optional<std::string> checked(const ptx::Statement& statement, const Trap& trap) {
  const std::vector<std::string_view> operands = statement.operands();
  if (operands.size() < 2 || !statement.guard.empty()) {
    return std::nullopt;
  }
  const std::string_view width = statement.type().substr(1);
  const std::string test = fmt::format(fmt::runtime(trap.test), fmt::arg("a", operands[1]),
                                       fmt::arg("b", operands.back()), fmt::arg("w", width),
                                       fmt::arg("r", statement.result_type()));
  return fmt::format("{{ .reg .b{} %one, %other; .reg .pred %wrong; {} @%wrong trap; }} {}", width,
                     test, statement.text);
}

}  // namespace

std::string with_traps(std::string_view ptx, std::span<const UndefinedOperation> operations) {
  return ptx::rewrite_statements(ptx, [&](const ptx::Statement& statement) {
    const auto* const found = std::ranges::find_if(traps, [&](const Trap& trap) {
      return std::ranges::count(operations, trap.operation) > 0 && statement.is(trap.pattern) &&
             ptx::StatementReader({statement.text.end(), ptx.end()}).peek().is(trap.sequel);
    });
    return found == traps.end() ? std::nullopt : checked(statement, *found);
  });
}

}  // namespace kerndiff
