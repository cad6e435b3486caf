#include "harness/case/steps.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "harness/case/buffers.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t buffer_count_limit = 4096;
constexpr std::size_t pointer_count_limit = 65536;
constexpr int struct_depth_limit = 16;
constexpr std::size_t pointer_bytes = 8;

/// Shapes that no GPU takes are let through, because a case may expect the launch to be refused.
std::uint32_t read_extent(const JsonField& field) {
  return static_cast<std::uint32_t>(
      field.whole_number(0, std::numeric_limits<std::uint32_t>::max()));
}

std::array<std::uint32_t, 3> read_shape(const JsonField& field) {
  const std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  std::array<std::uint32_t, 3> shape{1, 1, 1};
  if (items.empty() || items.size() > shape.size()) {
    field.fail("must list one to three extents");
  }
  std::ranges::transform(items, shape.begin(), read_extent);
  return shape;
}

Launch read_launch(const JsonField& field) {
  field.allow_keys({"grid", "block", "shared_bytes", "cluster", "cooperative"});
  Launch launch{.grid = read_shape(field.at("grid")), .block = read_shape(field.at("block"))};
  if (const auto shared_bytes = field.find("shared_bytes")) {
    launch.shared_bytes = read_extent(*shared_bytes);
  }
  if (const auto cluster = field.find("cluster")) {
    launch.cluster = read_shape(*cluster);
  }
  launch.is_cooperative = field.find("cooperative") && field.at("cooperative").flag();
  return launch;
}

/// Whether an entry of the short form's `args` defines a buffer, rather than passing one.
bool defines_buffer(const Overlay& entry) {
  const JsonField& base = entry.layers()[0];
  return base.is_object() && !entry.find("buffer") && !entry.find("struct") &&
         (entry.find("name") || !entry.find("value"));
}

class StepReader {
 public:
  StepReader(const Combination& combination, ArrayFolder& folder, Case& test_case)
      : combination_(combination), root_(combination.manifest), folder_(folder), case_(test_case) {}

  void read() {
    const std::vector<Overlay> args = entries_of(root_, "args");
    const std::vector<Overlay> buffers = entries_of(root_, "buffers");
    refuse_mixed_forms(!args.empty(), !buffers.empty());
    if (buffers.size() > buffer_count_limit) {
      root_.at("buffers").fail(fmt::format("a case has at most {}", buffer_count_limit));
    }
    define("args", args);
    const std::size_t defined_in_args = case_.buffers.size();
    define("buffers", buffers);
    check_together(case_.buffers, fields_, root_);
    for (std::size_t position = 0; position < fields_.size(); ++position) {
      read_pointers(fields_[position], case_.buffers[position]);
    }
    if (const auto steps = root_.find("steps")) {
      read_list_of_steps(*steps);
    } else if (const auto launch = root_.find("launch")) {
      case_.steps.push_back({read_launch(*launch)});
      const bool passes_all_in_order =
          defined_in_args == args.size() &&
          std::ranges::none_of(std::span(case_.buffers).subspan(defined_in_args),
                               [](const BufferSpec& one) { return one.variable.empty(); });
      if (!passes_all_in_order) {
        case_.steps[0].arguments = read_short_arguments(args);
      }
    }
  }

 private:
  void refuse_mixed_forms(bool has_args, bool has_buffers) const {
    const bool has_steps = root_.find("steps").has_value();
    if (has_steps && (has_args || root_.find("launch"))) {
      root_.at(has_args ? "args" : "launch").fail("with 'steps', each step has its own");
    }
    if (!has_steps && !root_.find("launch") && (has_args || has_buffers)) {
      root_.at(has_args ? "args" : "buffers")
          .fail(fmt::format("without {} the case only compiles, so these would never be checked",
                            has_args ? "'launch'" : "'steps'"));
    }
  }

  void define(std::string_view key, const std::vector<Overlay>& entries) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (key == "buffers" || defines_buffer(entries[index])) {
        BufferSpec buffer = read_buffer_spec(entries[index], combination_, folder_);
        buffer.place = fmt::format("{}[{}]", key, index);
        positions_.emplace(buffer.name, case_.buffers.size());
        case_.buffers.push_back(std::move(buffer));
        fields_.push_back(entries[index]);
      }
    }
  }

  const BufferSpec& named(const JsonField& name) const {
    const auto found = positions_.find(name.text());
    if (found == positions_.end()) {
      std::vector<std::string> names;
      std::ranges::transform(case_.buffers, std::back_inserter(names), &BufferSpec::name);
      name.fail(fmt::format("there is no buffer '{}'; the case has {}", name.text(),
                            names.empty() ? "none" : shortened(join(names, ", "), 300)));
    }
    return case_.buffers[found->second];
  }

  /// From the keys `buffer` and `offset`.
  BufferAddress read_address(const JsonField& field) const {
    const BufferSpec& buffer = named(field.at("buffer"));
    if (buffer.by_value) {
      field.at("buffer").fail(fmt::format("'{}' is a value, which has no address", buffer.name));
    }
    const auto offset = field.find("offset");
    return {buffer.name, offset ? offset->whole_number(0, buffer.count) : 0};
  }

  void read_pointers(const Overlay& field, BufferSpec& buffer) {
    const auto list = field.find("pointers");
    if (!list) {
      return;
    }
    if (buffer.by_value || (buffer.states_result() && !buffer.expected)) {
      list->fail(buffer.by_value ? "pass a value with pointers as a 'struct' in a step's 'args'"
                                 : "an expression cannot give an address; list 'expected' values");
    }
    const std::size_t width = size_of(buffer.type);
    std::size_t next = 0;
    for (const JsonField& item : list->items()) {
      item.allow_keys({"at", "buffer", "offset"});
      const auto at = item.find("at");
      const std::size_t element = at ? at->whole_number(0, buffer.count - 1) : next;
      if (element < next || element * width % pointer_bytes != 0 ||
          element * width + pointer_bytes > buffer.count * width) {
        at.value_or(item).fail(fmt::format(
            "a pointer takes 8 aligned bytes of '{}', which has {}, after the pointer before it; "
            "this one would be at byte {}",
            buffer.name, buffer.count * width, element * width));
      }
      if (++pointer_count_ > pointer_count_limit) {
        item.fail(fmt::format("a case has at most {} pointers in buffers", pointer_count_limit));
      }
      const bool is_null = !item.find("buffer") && !item.find("offset");
      buffer.pointers.push_back(
          {element, is_null ? std::nullopt : std::optional(read_address(item))});
      next = element + pointer_bytes / width;
    }
    if (!buffer.has_input()) {
      buffer.input = Generator{.seed = short_digest(buffer.name)};
    }
  }

  Argument read_argument(const JsonField& field, int depth = 0) const {
    if (!field.is_object()) {
      return {BufferAddress{named(field).name}};
    }
    if (field.find("buffer")) {
      field.allow_keys({"buffer", "offset"});
      return {read_address(field)};
    }
    if (const auto members = field.find("struct")) {
      field.allow_keys({"struct"});
      if (members->items().empty() || depth == struct_depth_limit) {
        members->fail(
            fmt::format("a struct has at least one member, and lies in fewer than {} others",
                        struct_depth_limit));
      }
      return {read_arguments(*members, depth + 1)};
    }
    if (!field.find("value")) {
      field.fail(
          "an argument is a buffer's name, or has 'buffer', 'value' or 'struct'; define buffers "
          "under 'buffers'");
    }
    field.allow_keys({"name", "type", "value"});
    return {read_typed_value(Overlay(field), combination_, folder_)};
  }

  std::vector<Argument> read_arguments(const JsonField& list, int depth = 0) const {
    std::vector<Argument> arguments;
    for (const JsonField& item : list.items()) {
      arguments.push_back(read_argument(item, depth));
    }
    return arguments;
  }

  /// For `args` that both define buffers and pass those of `buffers`.
  std::vector<Argument> read_short_arguments(const std::vector<Overlay>& entries) const {
    std::vector<Argument> arguments;
    for (const Overlay& entry : entries) {
      if (!defines_buffer(entry)) {
        arguments.push_back(read_argument(entry.layers()[0]));
      } else if (entry.at("name").text().find('.') != std::string::npos) {
        entry.at("name").fail("beside a buffer that is passed by name, spell a struct as 'struct'");
      } else if (!entry.find("variable")) {
        arguments.push_back({BufferAddress{entry.at("name").text()}});
      }
    }
    return arguments;
  }

  void read_list_of_steps(const JsonField& list) {
    const std::vector<JsonField> items = list.items();
    if (items.empty() || items.size() > step_count_limit) {
      list.fail(fmt::format("must list 1 to {} steps", step_count_limit));
    }
    for (const JsonField& item : items) {
      item.allow_keys({"kernel", "launch", "args"});
      const auto kernel = item.find("kernel");
      const auto args = item.find("args");
      case_.steps.push_back({read_launch(item.at("launch")), kernel ? kernel->text() : "",
                             args ? read_arguments(*args) : std::vector<Argument>{}});
    }
  }

  const Combination& combination_;
  const Overlay& root_;
  ArrayFolder& folder_;
  Case& case_;
  /// Where each of the case's buffers is defined.
  std::vector<Overlay> fields_;
  std::map<std::string, std::size_t> positions_;
  std::size_t pointer_count_ = 0;
};

}  // namespace

void read_steps(const Combination& combination, ArrayFolder& folder, Case& test_case) {
  StepReader(combination, folder, test_case).read();
}

}  // namespace kerndiff
