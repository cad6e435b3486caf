#include "harness/scaffold/debug_info.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/ptx/statements.hpp"
#include "harness/ptx/type.hpp"

namespace kerndiff {
namespace {

/// A label counts as 0, so that ".debug_info+12" is 12.
std::string bytes_of_section(std::string_view ptx, std::string_view name) {
  ptx::StatementReader reader(ptx);
  while (!reader.is_done() &&
         !(reader.peek().is(".section") && ptx::Lexer(reader.peek().operand_text).at(name))) {
    reader.advance();
  }
  std::string bytes;
  std::size_t size = 0;
  for (const ptx::Token& token : ptx::Lexer(reader.peek().operand_text)) {
    const bool is_dotted = token.kind == ptx::Token::Kind::dotted;
    const std::optional<ptx::Type> type = ptx::find_type(is_dotted ? token.text.substr(1) : "");
    size = type ? type->bytes() : size;
    bytes.append(type || token.text == "," ? size : 0, '\0');
    std::uint64_t value = token.integer();
    for (std::size_t left = size; left > 0 && value != 0; --left, value >>= 8) {
      bytes[bytes.size() - left] = static_cast<char>(value);
    }
  }
  return bytes;
}

/// Throws std::out_of_range past the end.
struct Cursor {
  std::string bytes;
  std::size_t place = 0;

  std::uint64_t fixed(unsigned size) {
    std::uint64_t value = 0;
    for (unsigned index = 0; index < size; ++index) {
      value |= std::uint64_t{static_cast<unsigned char>(bytes.at(place++))} << 8 * index;
    }
    return value;
  }

  std::uint64_t varying() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << std::min(shift, 63U);
      if (byte < 0x80) {
        return value;
      }
    }
  }

  std::string take(std::size_t size) {
    std::string taken = bytes.substr(place, size);
    place += taken.size();
    return taken;
  }
};

struct Abbreviation {
  DebugTag tag{};
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes_and_forms;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Cursor cursor) {
  std::map<std::uint64_t, Abbreviation> table;
  while (const std::uint64_t code = cursor.varying()) {
    Abbreviation& entry = table[code];
    entry.tag = static_cast<DebugTag>(cursor.varying());
    entry.has_children = cursor.fixed(1) != 0;
    while (const std::uint64_t attribute = cursor.varying()) {
      entry.attributes_and_forms.emplace_back(attribute, cursor.varying());
    }
    cursor.varying();
  }
  return table;
}

struct AttributeValue {
  std::uint64_t number = 0;
  std::string bytes;
};

/// There is one unit, so a reference within it is one within the section.
AttributeValue read_value(Cursor& cursor, std::uint64_t form) {
  static const std::map<std::uint64_t, unsigned> numbers{
      {0x01, 8}, {0x05, 2}, {0x06, 4}, {0x07, 8}, {0x0b, 1}, {0x0c, 1}, {0x0e, 4},
      {0x10, 4}, {0x11, 1}, {0x12, 2}, {0x13, 4}, {0x14, 8}, {0x17, 4}, {0x19, 0}};
  static const std::map<std::uint64_t, unsigned> blocks{{0x03, 2}, {0x04, 4}, {0x0a, 1}};
  switch (form) {
    case 0x08: {
      AttributeValue text{.bytes =
                              cursor.take(cursor.bytes.find('\0', cursor.place) - cursor.place)};
      cursor.fixed(1);
      return text;
    }
    case 0x09:
    case 0x18:
      return {.bytes = cursor.take(cursor.varying())};
    case 0x0d:
    case 0x0f:
    case 0x15:
      return {cursor.varying()};
    default:
      return blocks.contains(form) ? AttributeValue{0, cursor.take(cursor.fixed(blocks.at(form)))}
                                   : AttributeValue{cursor.fixed(numbers.at(form))};
  }
}

void adopt(DebugEntry& entry, std::uint64_t attribute, const AttributeValue& value) {
  static const std::map<std::uint64_t, std::uint64_t DebugEntry::*> numbers{
      {0x0b, &DebugEntry::size},     {0x31, &DebugEntry::origin}, {0x37, &DebugEntry::count},
      {0x3e, &DebugEntry::encoding}, {0x47, &DebugEntry::origin}, {0x49, &DebugEntry::type}};
  switch (attribute) {
    case 0x03:
      entry.name = value.bytes;
      break;
    case 0x6e:
    case 0x2007:
      entry.symbol = value.bytes;
      break;
    case 0x2f:  // The upper bound.
      entry.count = value.number + 1;
      break;
    case 0x38:  // A number, or the operation that adds one.
      entry.offset = value.bytes.empty() ? value.number : Cursor{value.bytes, 1}.varying();
      break;
    case 0x3c:
      entry.is_declaration = true;
      break;
    default:
      if (const auto field = numbers.find(attribute); field != numbers.end()) {
        entry.*field->second = value.number;
      }
  }
}

}  // namespace

DebugInfo read_debug_info(std::string_view ptx) {
  constexpr std::size_t header_size = 11;
  DebugInfo entries;
  try {
    const auto abbreviations = read_abbreviations({bytes_of_section(ptx, ".debug_abbrev")});
    Cursor cursor{bytes_of_section(ptx, ".debug_info"), header_size};
    std::vector<DebugEntry*> parents;
    do {
      const std::size_t place = cursor.place;
      const std::uint64_t code = cursor.varying();
      if (code == 0) {
        parents.resize(parents.empty() ? 0 : parents.size() - 1);
        continue;
      }
      const Abbreviation& abbreviation = abbreviations.at(code);
      DebugEntry& entry = entries[place] = {abbreviation.tag};
      for (const auto& [attribute, form] : abbreviation.attributes_and_forms) {
        adopt(entry, attribute, read_value(cursor, form));
      }
      if (!parents.empty()) {
        parents.back()->children.push_back(place);
      }
      if (abbreviation.has_children) {
        parents.push_back(&entry);
      }
    } while (!parents.empty() && cursor.place < cursor.bytes.size());
  } catch (const std::out_of_range&) {
    return {};
  }
  return entries;
}

}  // namespace kerndiff
