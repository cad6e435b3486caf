// Every row of the emulator's instruction tables must meet a GPU in some probe.

#include <algorithm>
#include <map>

#include "harness/emulator/isa/table.hpp"
#include "harness/ptx/parser.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/kernel.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::hardware {
namespace {

using namespace emulator;
using Words = std::vector<std::string_view>;

constexpr int any_ptx_version = 999;

const std::map<std::string_view, std::string_view> reasons_for_no_probe{
    {"trap", "it leaves no outputs, so it is one of the error cases"},
    {"brkpt", "it needs a debugger"},
};

/// A probe has no tensor map, texture or surface. Cases of the suite take these rows to a GPU.
bool needs_descriptor(const InstructionForm& row) {
  const auto is_in = [&](Forms family) { return family.data() <= &row && &row <= &family.back(); };
  return is_in(bulk_tensor_forms()) || is_in(texture_forms()) || is_in(surface_forms());
}

/// Rows can share a decoder, so the instruction must also have what the row spells out.
bool reaches(const ptx::Instruction& instruction, const InstructionForm& row) {
  const auto is_present = [&](std::string_view word) {
    const Words alternatives = split(word, '|');
    return word.ends_with('?') || word.find('<') != std::string_view::npos ||
           std::ranges::find_first_of(alternatives, instruction.modifiers) != alternatives.end();
  };
  const Words words = split(row.pattern, ' ');
  return std::all_of(words.begin() + 1, words.end(), is_present) &&
         find_decode(instruction) == row.decode;
}

/// Each as "OPCODE, in: PATTERN".
std::vector<std::string> rows_missed_by(std::span<const Probe> probes) {
  const std::string text = assemble(built_in_frame(), probes);
  std::map<std::string_view, std::vector<ptx::Instruction>> by_opcode;
  for (const ptx::Function& function : ptx::parse_module(text, any_ptx_version).functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      by_opcode[instruction.opcode].push_back(instruction);
    }
  }
  std::vector<std::string> missed;
  for (const Forms family : families()) {
    for (const InstructionForm& row : family) {
      for (const std::string_view opcode : split(split(row.pattern, ' ')[0], '|')) {
        const auto reaches_row = [&](const auto& instruction) { return reaches(instruction, row); };
        if (!reasons_for_no_probe.contains(opcode) && !needs_descriptor(row) &&
            std::ranges::none_of(by_opcode[opcode], reaches_row)) {
          missed.push_back(std::string(opcode).append(", in: ").append(row.pattern));
        }
      }
    }
  }
  return missed;
}

TEST(Coverage, EveryRowOfTheInstructionTablesHasAProbe) {
  EXPECT_THAT(rows_missed_by(built_in_probes()), IsEmpty()) << "add to tests/hardware/probes/";
}

TEST(Coverage, ARowWithoutAProbeIsNamed) {
  std::vector<Probe> probes = built_in_probes();
  std::erase_if(probes, [](const Probe& probe) { return probe.name.starts_with("prmt.b32.rc8"); });
  EXPECT_THAT(rows_missed_by(probes), ::testing::Contains("prmt, in: prmt b32 rc8"));
}

}  // namespace
}  // namespace kerndiff::hardware
