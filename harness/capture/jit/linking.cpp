#include "harness/capture/jit/linking.hpp"

#include <ar.h>
#include <elf.h>

#include <algorithm>
#include <set>

#include "harness/capture/jit/units.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/ptx/items.hpp"
#include "harness/ptx/link.hpp"
#include "harness/support/error.hpp"

namespace kerndiff::capture {
namespace {

struct LinkPart {
  const LinkInput* input = nullptr;
  Code code;
};

/// The records of the fat binaries in a host object or a library.
std::vector<Code> embedded_code(const std::string& bytes) {
  constexpr std::string_view magic = "\x50\xed\x55\xba";
  constexpr std::size_t header_size = 16;
  std::vector<Code> found;
  for (std::size_t at = bytes.find(magic); at < bytes.size() && bytes.size() - at > header_size;
       at = bytes.find(magic, at + 1)) {
    const std::string_view image = image_at(&bytes[at]);
    if (image.size() <= bytes.size() - at) {
      if (std::optional<Code> code = find_code(image)) {
        found.push_back(std::move(*code));
      }
    }
  }
  return found;
}

std::vector<Code> records_of(const LinkInput& input) {
  if (std::optional<Code> code = find_code(input.bytes)) {
    return {std::move(*code)};
  }
  if (input.bytes.starts_with(ELFMAG) || input.bytes.starts_with(ARMAG)) {
    return embedded_code(input.bytes);
  }
  const std::string_view text = input.bytes.c_str();
  return ptx_version_of(text).empty() ? std::vector<Code>() : std::vector{code_of_ptx(text)};
}

/// The names that the modules declare and leave to others.
std::set<std::string_view> wanted_by(const std::vector<const std::string*>& modules) {
  std::set<std::string_view> names;
  for (const std::string* module : modules) {
    for (const ptx::Item& item : ptx::items_of(*module)) {
      if (item.linkage == ptx::Item::Linkage::external) {
        names.insert(item.name);
      }
    }
  }
  return names;
}

/// The host may ask for any kernel, and for any variable that other modules can see.
bool is_needed(const std::string& ptx, const std::set<std::string_view>& wanted) {
  return std::ranges::any_of(ptx::items_of(ptx), [&](const ptx::Item& item) {
    const bool is_for_host =
        item.kind == ptx::Item::Kind::kernel ||
        (item.kind == ptx::Item::Kind::variable && item.linkage != ptx::Item::Linkage::internal);
    return item.is_definition && (is_for_host || wanted.contains(item.name));
  });
}

/// Gives the PTX of a link whose inputs are not all LTO IR. It drops the parts that nothing uses,
/// since one of those may be PTX that older releases refuse.
std::string join_parts(std::vector<LinkPart>& parts, const LinkToPtx& link_to_ptx) {
  std::vector<const LinkInput*> lto_inputs;
  std::vector<const std::string*> modules;
  for (const LinkPart& part : parts) {
    if (!part.code.ptx.empty()) {
      modules.push_back(&part.code.ptx);
    } else if (lto_inputs.empty() || lto_inputs.back() != part.input) {
      lto_inputs.push_back(part.input);
    }
  }
  const std::string optimised = lto_inputs.empty() ? "" : link_to_ptx(lto_inputs);
  std::vector<NamedPtx> texts;
  if (!lto_inputs.empty()) {
    if (optimised.empty()) {
      throw Error("the linker gives no PTX for {}", lto_inputs[0]->name);
    }
    modules.push_back(&optimised);
    texts.push_back({"LTO IR", optimised});
  }
  const std::set<std::string_view> wanted = wanted_by(modules);
  for (LinkPart& part : parts) {
    if (part.code.ptx.empty()) {
      continue;
    }
    if (parts.size() == 1 || is_needed(part.code.ptx, wanted)) {
      texts.push_back({part.input->name, part.code.ptx});
    } else {
      part.code.units.clear();
    }
  }
  if (texts.size() <= 1) {
    return std::string(texts.empty() ? "" : texts[0].text);
  }
  JoinedPtx joined = join_ptx(texts);
  if (!joined.problem.empty()) {
    throw Error("{}", joined.problem);
  }
  return std::move(joined.ptx);
}

}  // namespace

std::optional<Code> code_of_link(const std::vector<LinkInput>& inputs, const SortedOptions& options,
                                 const LinkToPtx& link_to_ptx) {
  std::vector<LinkPart> parts;
  std::vector<const LinkInput*> known;
  for (const LinkInput& input : inputs) {
    std::vector<Code> records = records_of(input);
    if (!records.empty()) {
      known.push_back(&input);
    } else if (!input.bytes.starts_with(ARMAG)) {
      return std::nullopt;
    }
    for (Code& record : records) {
      parts.push_back({&input, std::move(record)});
    }
  }
  Code code = {.link_options = options.kept, .is_lto = options.is_lto, .arch = options.arch};
  const auto is_plain = [](const LinkInput* input) {
    return !ptx_version_of(input->bytes.c_str()).empty();
  };
  if (options.is_lto && std::ranges::none_of(known, is_plain)) {
    code.ptx = link_to_ptx(known);
  }
  if (code.ptx.empty()) {
    code.ptx = join_parts(parts, link_to_ptx);
  }
  for (LinkPart& part : parts) {
    std::ranges::move(part.code.units, std::back_inserter(code.units));
  }
  keep_macros_apart(code.units);
  return code.units.empty() ? std::nullopt : std::optional(std::move(code));
}

}  // namespace kerndiff::capture
