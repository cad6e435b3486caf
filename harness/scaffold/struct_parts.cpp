#include "harness/scaffold/struct_parts.hpp"

#include <algorithm>
#include <cstring>

#include "harness/case/inputs.hpp"
#include "harness/model/ignored.hpp"

namespace kerndiff {

std::vector<IgnoredPart> padding_of(const Slot& slot) {
  std::vector<IgnoredPart> parts;
  std::size_t end = 0;
  const auto skip_to = [&](std::size_t offset) {
    if (offset > end) {
      parts.push_back(
          {.in_bytes = true, .first = end, .last = offset - 1, .every = slot.item_size()});
    }
  };
  for (const Field& field : slot.fields) {
    skip_to(field.offset);
    end = field.offset + size_of(field.type);
  }
  skip_to(slot.fields.empty() ? 0 : slot.item_size());
  return parts;
}

Buffer without_padding(const Slot& slot, Buffer buffer) {
  const BufferSpec padded{
      .type = buffer.type, .count = buffer.size(), .rule = {.ignored = padding_of(slot)}};
  return IgnoredBits(padded).cleared_in(std::move(buffer));
}

std::vector<ElementRange> exact_elements_of(const Slot& slot) {
  const std::size_t width = size_of(slot.type);
  std::vector<ElementRange> ranges;
  for (const Field& field : slot.fields) {
    if (!is_float(slot.type) || (field.type == slot.type && field.offset % width == 0)) {
      continue;
    }
    const std::size_t first = field.offset / width;
    if (ranges.empty() || ranges.back().last + 1 < first) {
      ranges.push_back({.first = first, .every = slot.lanes});
    }
    ranges.back().last = (field.offset + size_of(field.type) - 1) / width;
  }
  return ranges;
}

std::vector<Field> fields_of(const Slot& slot) {
  return slot.fields.empty() ? std::vector{Field{0, slot.type, slot.is_flag}} : slot.fields;
}

void for_each_number(const Slot& slot, Buffer& buffer,
                     const std::function<Bits(const Field&, Bits)>& change) {
  const std::size_t step = slot.fields.empty() ? size_of(slot.type) : slot.item_size();
  for (const Field& field : fields_of(slot)) {
    const std::size_t width = size_of(field.type);
    for (std::size_t place = field.offset; place + width <= buffer.bytes.size(); place += step) {
      Bits bits = 0;
      std::memcpy(&bits, &buffer.bytes[place], width);
      bits = change(field, bits);
      std::memcpy(&buffer.bytes[place], &bits, width);
    }
  }
}

void fill_member(const Slot& slot, const Field& field, const Generator& generator, Buffer& buffer) {
  const Buffer column = generate(generator, field.type, buffer.size() / slot.lanes + 1);
  const Slot member{.type = slot.type, .lanes = slot.lanes, .fields = {field}};
  std::size_t item = 0;
  for_each_number(member, buffer,
                  [&](const Field& /*field*/, Bits /*bits*/) { return column[item++]; });
}

}  // namespace kerndiff
