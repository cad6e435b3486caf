#include "tests/mutation/mutation.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdint>
#include <deque>

#include "harness/ptx/statements.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::mutation {
namespace {

/// Swaps two words where an instruction has one of them between two patterns.
struct Swap {
  Kind kind;
  std::string_view start;
  /// "a=b" turns each into the other, and "a>b" only a into b.
  std::string_view words;
  std::string_view rest;
};

// A sign is changed only where PTX gives it a meaning: add.s32 and add.u32 are one instruction.
constexpr auto swaps = std::to_array<Swap>({
    {Kind::operation, "", "add=sub", R"(c?\.)"},
    {Kind::operation, "", "min=max and=or xor>or shl>shr neg=abs not>mov popc=clz", R"(\.)"},
    {Kind::operation, "", "sqrt=rcp ex2=lg2 sin=cos", R"(\.)"},
    {Kind::operation, "", "div=rem", R"(\.[su])"},
    {Kind::operation, "", "mul>add div>mul", R"(\S*\.b?f\d)"},
    {Kind::operation, "", "shr.u>shl.b shr.s>shl.b", ""},
    {Kind::operation, R"((?:mul|mad|dp2a)\w*\.)", "lo=hi", R"(\.)"},
    {Kind::operation, R"(shf\.)", "l=r", R"(\.)"},
    {Kind::operation, R"((?:atom|red|redux)\S*\.)", "add>max min=max and=or xor>or inc=dec",
     R"(\.[sub])"},
    {Kind::operation, R"((?:shfl|vote|match)\S*\.)", "up=down bfly>idx all=any", R"(\.)"},

    {Kind::signedness, R"((?:div|rem|min|max|shr|bfe|bfind|sad|dp4a|dp2a\.\w+)\.)", "s=u", R"(\d)"},
    {Kind::signedness, R"((?:mul24\.\w+|m(?:ul|ad)\.(?:hi|wide))\.)", "s=u", R"(\d)"},
    {Kind::signedness, R"(setp\.(?:lt|le|gt|ge)\.)", "s=u", R"(\d)"},
    {Kind::signedness, R"((?:atom|red|redux)\S*\.(?:min|max)\.)", "s=u", R"(\d)"},
    {Kind::signedness, R"(cvt\.[su]64\.)", "s=u", "(?:8|16|32)"},
    {Kind::signedness, R"(cvt\.[su]32\.)", "s=u", "(?:8|16)"},
    {Kind::signedness, R"(cvt\.[su]16\.)", "s=u", "8"},
    {Kind::signedness, R"(cvt\S*\.b?f\d+\.)", "s=u", R"(\d)"},
    {Kind::signedness, R"(cvt\S*\.)", "s=u", R"(\d+\.b?f)"},
    // The loads that extend. NVVM names a register after its width.
    {Kind::signedness, R"(ld\S*\.)", "s=u", R"((?:8\s|16\s+%rd?\d|32\s+%rd\d))"},

    {Kind::comparison, R"(setp?\.)", "lt=le gt=ge eq=ne lo=ls hi=hs", R"(\.)"},
    {Kind::comparison, R"(setp?\.)", "ltu=leu gtu=geu equ=neu num=nan", R"(\.)"},
    {Kind::comparison, R"(setp?\.)", "lt=ltu le=leu gt=gtu ge=geu eq=equ ne=neu",
     R"((?:\.\S*)?\.b?f\d)"},

    {Kind::rounding, R"(\S*\.)", "rn=rz rm=rp rni=rzi rmi=rpi", R"(\.)"},
    {Kind::rounding, R"((?:add|sub|mul)\.)", "f32>rz.f32 f64>rz.f64 ftz>rz.ftz", ""},
});

/// One direction of a swap. The pattern's only group is the word to replace.
struct Rule {
  Rule(const Swap& swap, std::string_view old_word, std::string_view new_word)
      : kind(swap.kind),
        pattern(fmt::format("^{}({}){}", swap.start, RE2::QuoteMeta(old_word), swap.rest)),
        replacement(new_word) {}

  Kind kind;
  RE2 pattern;
  std::string replacement;
};

std::deque<Rule> make_rules() {
  std::deque<Rule> rules;
  for (const Swap& swap : swaps) {
    for (const std::string_view pair : split(swap.words, ' ')) {
      const std::size_t sign = pair.find_first_of("=>");
      rules.emplace_back(swap, pair.substr(0, sign), pair.substr(sign + 1));
      if (pair[sign] == '=') {
        rules.emplace_back(swap, pair.substr(sign + 1), pair.substr(0, sign));
      }
    }
  }
  return rules;
}

std::string_view view_of(re2::StringPiece piece) {
  return {piece.data(), piece.size()};
}

/// The literal with the lowest bit of its digits flipped: the least change that it can take.
std::string neighbour_of(std::string_view literal) {
  const bool is_hex = literal.find_first_of("xXfFdD") != std::string_view::npos;
  std::string text(literal);
  char& last = text[text.find_last_not_of('U')];
  // In an even base the lowest bit is in the last digit, and a sign does not move it.
  const int digit = std::stoi(std::string(1, last), nullptr, is_hex ? 16 : 10);
  last = "0123456789ABCDEF"[digit ^ 1];
  return text;
}

/// Calls `change(kind, part, replacement)` for each mutation of an instruction without its guard.
template <class Change>
void for_each_change(std::string_view instruction, const Change& change) {
  static const std::deque<Rule> rules = make_rules();
  re2::StringPiece part;
  for (const Rule& rule : rules) {
    if (RE2::PartialMatch(instruction, rule.pattern, &part)) {
      change(rule.kind, view_of(part), rule.replacement);
    }
  }
  // Whole operands only. Most changes to an address's offset would merely misalign it.
  static const RE2 literal(R"(\s*\{?\s*(-?(?:0[xXfFdD][[:xdigit:]]+|\d+)U?)\s*\}?\s*)");
  for (const std::string_view operand : split(instruction, ',')) {
    if (RE2::FullMatch(operand, literal, &part)) {
      change(Kind::constant, view_of(part), neighbour_of(view_of(part)));
    }
  }
}

std::string shape_of(const Mutation& mutation) {
  static const RE2 incidental(R"(%[a-z]+\d+|\.rn\b|\s)");
  std::string shape = mutation.before + mutation.after;
  RE2::GlobalReplace(&shape, incidental, "");
  return shape;
}

std::vector<Mutation> mutations_like(const Mutation& mutation, std::string_view ptx) {
  const std::string shape = shape_of(mutation);
  std::vector<Mutation> like = mutations_of(ptx);
  std::erase_if(like, [&](const Mutation& other) { return shape_of(other) != shape; });
  return like;
}

}  // namespace

std::vector<Mutation> mutations_of(std::string_view ptx) {
  std::vector<Mutation> mutations;
  for (const ptx::Statement& statement : ptx::StatementReader(ptx)) {
    if (statement.kind != ptx::Statement::Kind::instruction || statement.operand_text.empty()) {
      continue;
    }
    const auto offset = static_cast<std::size_t>(statement.text.data() - ptx.data());
    const std::string before(statement.text);
    const std::string_view unguarded(
        statement.text.begin() + before.find(statement.opcode(), statement.guard.size()),
        statement.operand_text.end());
    for_each_change(unguarded, [&](Kind kind, std::string_view part, const std::string& word) {
      std::string after = before;
      after.replace(part.data() - statement.text.data(), part.size(), word);
      mutations.push_back({kind, offset, statement.line, before, std::move(after)});
    });
    if (statement.is_any({"st|red", "cp async ca|cg"})) {
      mutations.push_back({Kind::store, offset, statement.line, before, ""});
    } else if (statement.is("bar|barrier sync")) {
      mutations.push_back({Kind::barrier, offset, statement.line, before, ""});
    }
  }
  return mutations;
}

std::optional<Mutation> counterpart(const Mutation& mutation, std::string_view ptx,
                                    std::string_view other_ptx) {
  const std::vector<Mutation> here = mutations_like(mutation, ptx);
  const std::vector<Mutation> there = mutations_like(mutation, other_ptx);
  if (here.size() != there.size()) {
    return std::nullopt;
  }
  return there.at(std::ranges::find(here, mutation) - here.begin());
}

std::string mutated(std::string ptx, const Mutation& mutation) {
  return ptx.replace(mutation.offset, mutation.before.size(), mutation.after);
}

}  // namespace kerndiff::mutation
