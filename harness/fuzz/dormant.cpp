#include "harness/fuzz/dormant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

struct AsmOperandKind {
  char letter;
  char constraint;
  std::string_view type;
  std::string_view input;
  /// What gives a result's bits.
  std::string_view bits;
};

constexpr auto asm_operand_kinds = std::to_array<AsmOperandKind>({
    {'h', 'h', "u16", "`u16`"},
    {'r', 'r', "u32", "`u32`"},
    {'l', 'l', "u64", "`u64`"},
    {'f', 'f', "f32", "`f32`", "__float_as_uint"},
    {'d', 'd', "f64", "`f64`", "__double_as_longlong"},
    {'p', 'r', "u32", "u32(`bool`)"},
    {'g', 'l', "u64", "u64(`? 0 0 out out pool`) + `u64`"},
    {'s', 'r', "u32", "u32(`? 0 __cvta_generic_to_shared(pool)`) + `u32`"},
});

std::string one_form_of(std::string_view ptx, Dice& dice) {
  std::string form;
  for (const std::string_view part : split(ptx, '<')) {
    const std::size_t end = part.find('>');
    if (end != std::string_view::npos) {
      form += dice.pick(split(part.substr(0, end), '|'));
    }
    form += part.substr(end + 1);
  }
  return form;
}

class AsmWriter {
 public:
  explicit AsmWriter(std::string_view form) {
    const std::vector<std::string_view> parts = split(form, '$');
    body_ = parts[0];
    for (const std::string_view part : std::span(parts).subspan(1)) {
      const bool is_vector = std::isdigit(part[0]) != 0;
      std::vector<std::string> names(is_vector ? part[0] - '0' : 1);
      std::ranges::generate(names, [&] { return add_operand(part[is_vector ? 1 : 0]); });
      body_ += is_vector ? "{" + join(names, ", ") + "}" : names[0];
      body_ += part.substr(is_vector ? 2 : 1);
    }
  }

  std::string lines() const {
    std::string text = "{ " + before_ + body_ + after_ + " }";
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      text = replaced(text, placeholder(input), fmt::format("%{}", outputs_.size() + input));
    }
    return fmt::format("{}asm volatile(\"{}\" : {} : {} : \"memory\");\n{}", declarations_, text,
                       join(outputs_, ", "), join(inputs_, ", "),
                       results_.empty() ? "" : "`var` = " + join(results_, " ^ ") + ";\n");
  }

 private:
  /// Inputs are numbered after all the results.
  static std::string placeholder(std::size_t input) { return fmt::format("<{}>", input); }

  /// Returns its name in the template. No constraint gives a predicate, so a word stands in.
  std::string add_operand(char letter) {
    const AsmOperandKind& kind =
        *std::ranges::find(asm_operand_kinds, std::tolower(letter), &AsmOperandKind::letter);
    const bool is_result = letter != kind.letter;
    std::string word = is_result ? add_result(kind) : add_input(kind);
    if (kind.letter != 'p') {
      return word;
    }
    std::string predicate = fmt::format("p{}", inputs_.size() + outputs_.size());
    before_ += fmt::format(".reg .pred {}; ", predicate);
    if (is_result) {
      after_ += fmt::format(" selp.u32 {}, 1, 0, {};", word, predicate);
    } else {
      before_ += fmt::format("setp.ne.u32 {}, {}, 0; ", predicate, word);
    }
    return predicate;
  }

  std::string add_input(const AsmOperandKind& kind) {
    inputs_.push_back(fmt::format("\"{}\"({})", kind.constraint, kind.input));
    return placeholder(inputs_.size() - 1);
  }

  std::string add_result(const AsmOperandKind& kind) {
    const std::size_t number = outputs_.size();
    declarations_ += fmt::format("{} o{};\n", kind.type, number);
    outputs_.push_back(fmt::format("\"={}\"(o{})", kind.constraint, number));
    results_.push_back(fmt::format("{}(o{})", kind.bits, number));
    return fmt::format("%{}", number);
  }

  std::string declarations_;
  std::string before_;
  std::string body_;
  std::string after_;
  std::vector<std::string> outputs_;
  std::vector<std::string> inputs_;
  std::vector<std::string> results_;
};

}  // namespace

std::string dormant_pattern(const DormantRow& row, Dice& dice) {
  const std::string lines = AsmWriter(one_form_of(row.ptx, dice)).lines();
  // The host build has no release.
  return fmt::format(
      "#if __CUDA_ARCH__ >= {} && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= {}\n"
      "if (zero{}) {{\n{}}}\n#endif",
      row.least_arch * 10, row.least_release, dice.chance(30) ? " && `bool`" : "", lines);
}

}  // namespace kerndiff
