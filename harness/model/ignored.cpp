#include "harness/model/ignored.hpp"

#include <algorithm>

namespace kerndiff {

IgnoredBits::IgnoredBits(const BufferSpec& argument)
    : mask_(Buffer::filled(argument.type, argument.rule.ignored.empty() ? 0 : argument.count)) {
  for (const IgnoredPart& part : argument.rule.ignored) {
    mask_.type = part.in_bytes ? ScalarType::u8 : argument.type;
    const std::size_t length = mask_.size();
    for (std::size_t start = part.first; start < length;
         start += part.every == 0 ? length : part.every) {
      const std::size_t end = std::min(length, start + part.last - part.first + 1);
      for (std::size_t index = start; index < end; ++index) {
        mask_.set(index, mask_[index] | part.bits);
      }
    }
  }
  mask_.type = argument.type;
}

Buffer IgnoredBits::replaced_in(Buffer values, const Buffer& source) const {
  for (std::size_t index = 0; index < mask_.bytes.size(); ++index) {
    char& byte = values.bytes[index];
    byte = static_cast<char>(byte ^ ((byte ^ source.bytes[index]) & mask_.bytes[index]));
  }
  return values;
}

Buffer IgnoredBits::cleared_in(Buffer values) const {
  return replaced_in(std::move(values), Buffer::filled(mask_.type, mask_.size()));
}

}  // namespace kerndiff
