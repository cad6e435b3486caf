#include "harness/case/manifest_writer.hpp"

#include <fmt/format.h>

#include "harness/case/inputs.hpp"
#include "harness/case/npy.hpp"
#include "harness/case/rule_keys.hpp"
#include "harness/case/source.hpp"
#include "harness/case/tensor_map_keys.hpp"
#include "harness/case/texture_keys.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Texts = std::vector<std::string>;

constexpr std::size_t longest_list_from_file = 256;

template <class Items, class Spell>
std::string json_list_of(const Items& items, Spell spell) {
  Texts texts;
  for (const auto& item : items) {
    texts.push_back(spell(item));
  }
  return '[' + join(texts, ", ") + ']';
}

std::string json_list_of(const Texts& texts) {
  return json_list_of(texts, [](const std::string& text) { return json_string(text); });
}

std::string numeral(ScalarType type, Bits bits) {
  const std::string text = is_nan(type, bits) ? to_hex(type, bits) : to_decimal(type, bits);
  const bool is_json_number = !is_nan(type, bits) && !text.ends_with("inf") && text != "-0";
  return is_json_number ? text : '"' + text + '"';
}

std::string elements(const Buffer& buffer) {
  Texts texts;
  for (std::size_t index = 0; index < buffer.size(); ++index) {
    texts.push_back(numeral(buffer.type, buffer[index]));
  }
  return '[' + join(texts, ", ") + ']';
}

/// Empty for contents that stand in the manifest. The name changes with the contents, so a
/// manifest's text identifies them.
std::string file_name_for(const BufferSpec& argument, const Buffer& contents) {
  return argument.files_digest.empty() || contents.size() <= longest_list_from_file
             ? ""
             : fmt::format("{}-{}.npy", argument.name, digest(contents.bytes).substr(0, 16));
}

std::string contents_text(const BufferSpec& argument, const Buffer& contents) {
  const std::string file = file_name_for(argument, contents);
  return file.empty() ? elements(contents) : fmt::format(R"({{"file": "{}"}})", file);
}

std::string generator_text(const Generator& generator, const BufferSpec& argument) {
  const ScalarType type = argument.type;
  const std::string seed = generator.seed == short_digest(argument.name)
                               ? ""
                               : fmt::format(R"(, "seed": {})", generator.seed);
  const std::string first = numeral(type, generator.first);
  const std::string both = fmt::format("[{}, {}]", first, numeral(type, generator.second));
  switch (generator.kind) {
    case Generator::Kind::fill:
      return fmt::format(R"({{"fill": {}}})", first);
    case Generator::Kind::iota:
      return fmt::format(R"({{"iota": {}}})", both);
    case Generator::Kind::uniform:
      return fmt::format(R"({{"uniform": {}{}}})", both, seed);
    case Generator::Kind::whole:
      return fmt::format(R"({{"whole": {}{}}})", both, seed);
    default:
      return fmt::format(R"({{"random": "{}"{}}})",
                         generator.kind == Generator::Kind::bits ? "bits" : "edges", seed);
  }
}

bool lists_input(const BufferSpec& argument) {
  return argument.has_input() && !std::holds_alternative<Generator>(argument.input);
}

std::string shape_text(const std::array<std::uint32_t, 3>& shape) {
  const int used = shape[2] != 1 ? 3 : shape[1] != 1 ? 2 : 1;
  return fmt::format("[{}]", fmt::join(shape.begin(), shape.begin() + used, ", "));
}

std::string launch_text(const Launch& launch) {
  return fmt::format(
      R"({{"grid": {}, "block": {}{}{}{}}})", shape_text(launch.grid), shape_text(launch.block),
      launch.shared_bytes == 0 ? "" : fmt::format(R"(, "shared_bytes": {})", launch.shared_bytes),
      launch.has_clusters() ? R"(, "cluster": )" + shape_text(launch.cluster) : "",
      launch.is_cooperative ? R"(, "cooperative": true)" : "");
}

/// The keys that only a case with a launch has, but for its buffers and steps.
Texts launch_lines(const Case& test_case) {
  Texts lines;
  const auto add = [&](std::string_view key, const auto& value) {
    lines.push_back(fmt::format(R"(  "{}": {})", key, value));
  };
  if (test_case.launches() && has_short_form(test_case)) {
    add("launch", launch_text(test_case.steps[0].launch));
  }
  if (const auto bytes = test_case.limits.stack_bytes) {
    add("stack_bytes", *bytes);
  }
  if (const auto bytes = test_case.limits.heap_bytes) {
    add("heap_bytes", *bytes);
  }
  if (test_case.contexts != 0) {
    add("contexts", test_case.contexts);
  }
  if (test_case.prints || test_case.may_print_anything) {
    add("prints", test_case.prints ? json_list_of(*test_case.prints) : json_string("anything"));
  }
  return lines;
}

std::string value_text(const Buffer& value) {
  return value.size() == 1 ? numeral(value.type, value[0]) : elements(value);
}

/// The keys `buffer` and `offset`.
std::string address_keys(const BufferAddress& address) {
  return R"("buffer": )" + json_string(address.buffer) +
         (address.offset == 0 ? "" : fmt::format(R"(, "offset": {})", address.offset));
}

std::string pointer_text(const StoredPointer& pointer) {
  return fmt::format(R"({{"at": {}{}}})", pointer.at,
                     pointer.target ? ", " + address_keys(*pointer.target) : "");
}

std::string argument_text(const Argument& argument) {
  if (const auto* address = std::get_if<BufferAddress>(&argument.form)) {
    return address->offset == 0 ? json_string(address->buffer) : '{' + address_keys(*address) + '}';
  }
  if (const auto* value = std::get_if<Buffer>(&argument.form)) {
    return fmt::format(R"({{"type": "{}", "value": {}}})", name_of(value->type),
                       value_text(*value));
  }
  return fmt::format(R"({{"struct": {}}})",
                     json_list_of(std::get<std::vector<Argument>>(argument.form), argument_text));
}

std::string lines_of(const Texts& items) {
  return items.empty() ? "[]" : "[\n" + join(items, ",\n") + "\n  ]";
}

std::string steps_text(const Case& test_case) {
  Texts lines;
  for (const Step& step : test_case.steps) {
    lines.push_back(fmt::format(
        R"(    {{{}"launch": {}, "args": {}}})",
        step.kernel.empty() ? "" : fmt::format(R"("kernel": {}, )", json_string(step.kernel)),
        launch_text(step.launch),
        json_list_of(arguments_of(test_case, lines.size()), argument_text)));
  }
  return lines_of(lines);
}

}  // namespace

ArgumentKeys keys_of(const BufferSpec& argument, const std::string& input_file,
                     const std::string& expected_file) {
  ArgumentKeys keys{{"name", json_string(argument.name)},
                    {"type", json_string(name_of(argument.type))}};
  const auto add = [&](std::string_view key, const std::string& value) {
    keys.emplace_back(key, value);
  };
  if (argument.by_value) {
    add("value", value_text(input_of(argument)));
  } else if (!input_file.empty()) {
    add("input", fmt::format(R"({{"file": {}}})", input_file));
  } else if (lists_input(argument)) {
    add("input", contents_text(argument, input_of(argument)));
  } else {
    add("count", std::to_string(argument.count));
  }
  if (const auto* generator = std::get_if<Generator>(&argument.input)) {
    add("input", generator_text(*generator, argument));
  }
  if (!argument.variable.empty()) {
    add("variable", json_string(argument.variable));
  }
  if (argument.tensor_map) {
    add("tensor_map", tensor_map_text(*argument.tensor_map));
  }
  if (argument.texture) {
    add(argument.texture->is_surface ? "surface" : "texture", texture_text(*argument.texture));
  }
  if (!argument.pointers.empty()) {
    add("pointers", json_list_of(argument.pointers, pointer_text));
  }
  if (!expected_file.empty()) {
    add("expected", fmt::format(R"({{"file": {}}})", expected_file));
  } else if (argument.expected) {
    add("expected", contents_text(argument, expected_of(argument)));
  } else if (!argument.reference.empty()) {
    add("reference", json_string(argument.reference));
  }
  write_rule_keys(argument.rule, keys);
  return keys;
}

std::string object_text(const ArgumentKeys& keys) {
  Texts texts;
  for (const auto& [key, value] : keys) {
    texts.push_back(fmt::format(R"("{}": {})", key, value));
  }
  return '{' + join(texts, ", ") + '}';
}

std::string manifest_text(const Case& test_case, const ManifestLayout& layout) {
  Texts lines;
  const auto add = [&](std::string_view key, const std::string& value) {
    if (value != "[]" && value != "\"\"") {
      lines.push_back(fmt::format(R"(  "{}": {})", key, value));
    }
  };
  const auto text = [](std::string_view words) { return json_string(words); };
  const auto place = [&](const Path& path) {
    return text((layout.folder.empty() ? path : path.lexically_relative(layout.folder)).string());
  };
  const auto file = [&](const Source& source) {
    return place(layout.folder.empty() ? source.path.filename() : source.path);
  };
  const std::vector<Source> sources = test_case.program.sources;
  add("description", text(test_case.description));
  add("source", sources.size() == 1 ? file(sources[0]) : json_list_of(sources, file));
  add("kernel", text(test_case.kernel));
  add("compiler", text(test_case.program.uses_nvcc() ? name_of(CudaCompiler::nvcc) : ""));
  add("options", json_list_of(test_case.program.options));
  add("include", json_list_of(test_case.program.include_folders, place));
  add("link_options", json_list_of(test_case.program.link_options));
  add("after", json_list_of(test_case.program.after, [](const Texts& options) {
        return fmt::format(R"({{"options": {}}})", json_list_of(options));
      }));
  if (test_case.program.withholds_libdevice && uses(test_case, Language::nvvm_ir)) {
    add("libdevice", text("withheld"));
  }
  add("archs", json_list_of(test_case.archs));
  add("extra_archs", test_case.archs.empty() ? json_list_of(test_case.extra_archs) : "[]");
  add("routes", json_list_of(test_case.routes, [&](Route route) { return text(name_of(route)); }));
  add("since", text(test_case.since.text()));
  add("reference_toolkit", text(test_case.reference_toolkit));
  add("recorded_on", text(test_case.recorded_on));
  if (test_case.timeout_seconds) {
    add("timeout_s", fmt::to_string(*test_case.timeout_seconds));
  }
  if (const auto& expect = test_case.expect) {
    add("expect", fmt::format(R"({{"error": "{}", "message": {}}})", name_of(expect->error_class),
                              text(expect->message)));
  }
  std::ranges::move(launch_lines(test_case), std::back_inserter(lines));
  Texts arguments;
  for (const BufferSpec& argument : test_case.buffers) {
    const auto [comments, input_file, expected_file] =
        layout.arguments.empty() ? ManifestLayout::Entry{} : layout.arguments[arguments.size()];
    arguments.push_back(comments + "    " +
                        object_text(keys_of(argument, input_file.empty() ? "" : place(input_file),
                                            expected_file.empty() ? "" : place(expected_file))));
  }
  const bool is_short = has_short_form(test_case);
  add(is_short ? "args" : "buffers", lines_of(arguments));
  add("steps", is_short ? "[]" : steps_text(test_case));
  lines.insert(lines.end(), layout.last_keys.begin(), layout.last_keys.end());
  return "{\n" + join(lines, ",\n") + "\n}\n";
}

std::map<Path, Buffer> array_files(const Case& test_case) {
  std::map<Path, Buffer> files;
  for (const BufferSpec& argument : test_case.buffers) {
    const auto add = [&](Buffer contents) {
      if (const std::string name = file_name_for(argument, contents); !name.empty()) {
        files[test_case.manifest.parent_path() / name] = std::move(contents);
      }
    };
    if (lists_input(argument)) {
      add(input_of(argument));
    }
    if (argument.expected) {
      add(expected_of(argument));
    }
  }
  return files;
}

void write_case_files(const Case& test_case) {
  for (const auto& [path, contents] : array_files(test_case)) {
    write_file(path, to_npy(contents));
  }
  for (const Source& source : test_case.program.sources) {
    write_file(source.path, source.text);
  }
  write_file(test_case.manifest, manifest_text(test_case));
}

}  // namespace kerndiff
