#include "harness/case/texture_keys.hpp"

#include <fmt/ranges.h>

namespace kerndiff {
namespace {

constexpr auto address_names =
    std::to_array<std::string_view>({"wrap", "clamp", "mirror", "border"});

void read_texels(const JsonField& field, const BufferSpec& buffer, TextureSpec& texture) {
  if (const auto channels = field.find("channels")) {
    texture.channels = static_cast<unsigned>(channels->whole_number(1, 4));
    if (texture.channels == 3 || buffer.count % texture.channels != 0) {
      channels->fail("must be 1, 2 or 4, and divide the buffer's count");
    }
  }
  texture.is_layered = field.find("layered") && field.at("layered").flag();
  texture.is_cube = field.find("cube") && field.at("cube").flag();
  if (!field.find("extents") && !texture.is_surface && !texture.is_layered && !texture.is_cube) {
    return;
  }
  const JsonField extents = field.at("extents");
  const std::size_t rank = extents.items().size();
  if (rank < (texture.is_layered ? 2 : 1) || rank > 3) {
    extents.fail("must list one to three extents, with that of the layers last");
  }
  std::uint64_t elements = texture.channels;
  for (const JsonField& extent : extents.items()) {
    elements *= texture.extents.emplace_back(extent.whole_number(1, TextureSpec::longest_axis));
  }
  if (const std::vector<std::uint64_t> three = texture.three_extents();
      texture.is_cube && (three[0] != three[1] || rank != 3 ||
                          (texture.is_layered ? three[2] % 6 : three[2] - 6) != 0)) {
    extents.fail("a cube has six square faces, which the last extent counts");
  }
  if (elements != buffer.count) {
    extents.fail(
        fmt::format("the texels have {} elements, and the buffer has {}", elements, buffer.count));
  }
}

void read_sampling(const JsonField& field, const BufferSpec& buffer, TextureSpec& texture) {
  texture.is_normalized = field.find("normalized") && field.at("normalized").flag();
  if (const auto address = field.find("address")) {
    texture.address = static_cast<TextureSpec::Address>(address->choice(address_names));
  }
  if (const auto read = field.find("read")) {
    texture.reads_floats = read->choice(std::to_array<std::string_view>({"element", "float"})) == 1;
    if (texture.reads_floats && (is_float(buffer.type) || size_of(buffer.type) > 2)) {
      read->fail("only integers of 8 or 16 bits can be read as floats");
    }
  }
  if (const auto filter = field.find("filter")) {
    texture.filters = filter->choice(std::to_array<std::string_view>({"point", "linear"})) == 1;
    if (texture.filters && !is_float(buffer.type) && !texture.reads_floats) {
      filter->fail(R"(integers can be filtered only with "read": "float")");
    }
  }
}

}  // namespace

TextureSpec read_texture(const JsonField& field, const BufferSpec& buffer, bool is_surface) {
  if (is_surface) {
    field.allow_keys({"extents", "channels", "layered"});
  } else {
    field.allow_keys(
        {"extents", "channels", "layered", "cube", "address", "filter", "normalized", "read"});
  }
  if (buffer.by_value || !buffer.variable.empty() || buffer.tensor_map || buffer.texture) {
    field.fail("only a plain buffer can be a texture or a surface");
  }
  const ScalarType type = buffer.type;
  if (is_float(type) ? type != ScalarType::f16 && type != ScalarType::f32 : size_of(type) > 4) {
    field.fail(fmt::format("a texel cannot have the type {}", name_of(type)));
  }
  TextureSpec texture{.is_surface = is_surface};
  read_texels(field, buffer, texture);
  read_sampling(field, buffer, texture);
  return texture;
}

std::string texture_text(const TextureSpec& texture) {
  std::string text = fmt::format(R"({{"channels": {})", texture.channels);
  if (!texture.extents.empty()) {
    text += fmt::format(R"(, "extents": {}, "layered": {})", texture.extents, texture.is_layered);
  }
  if (!texture.is_surface) {
    text += texture.is_cube ? R"(, "cube": true)" : "";
    text += fmt::format(R"(, "address": "{}", "filter": "{}", "normalized": {}, "read": "{}")",
                        address_names[static_cast<std::size_t>(texture.address)],
                        texture.filters ? "linear" : "point", texture.is_normalized,
                        texture.reads_floats ? "float" : "element");
  }
  return text + "}";
}

}  // namespace kerndiff
