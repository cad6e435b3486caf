#include "harness/case/tables/table.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "harness/case/source.hpp"
#include "harness/case/tables/table_row.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_functions = 4096;

struct Variant {
  /// What follows the function's name and a plus sign. The first variant has the plain name.
  std::string_view name;
  MathMode mode;
  bool is_constant;
  std::string_view description;
};

constexpr auto variants = std::to_array<Variant>({
    {"default", MathMode::plain, false, ""},
    {"const", MathMode::plain, true, ", on constants"},
    {"ftz", MathMode::ftz, false, ", with --ftz=true"},
    {"ftz+const", MathMode::ftz, true, ", on constants with --ftz=true"},
    {"fast", MathMode::fast, false, ", with --use_fast_math"},
    {"fast+const", MathMode::fast, true, ", on constants with --use_fast_math"},
});

/// Whether a list of variants has this one.
bool lists(const JsonField& list, const Variant& variant) {
  std::array<std::string_view, variants.size()> names;
  std::ranges::transform(variants, names.begin(), &Variant::name);
  bool found = false;
  for (const JsonField& item : list.items()) {
    found = names[item.choice(names)] == variant.name || found;
  }
  return found;
}

class TableReader {
 public:
  TableReader(const JsonField& root, const Path& manifest) : root_(root), manifest_(manifest) {
    root.allow_keys(
        {"description", "type", "headers", "options", "variants", "quick", "functions", "$schema"});
    const std::vector<JsonField> fields = root.at("functions").items();
    if (fields.empty() || fields.size() > most_functions) {
      root.at("functions").fail(fmt::format("must list 1 to {} functions", most_functions));
    }
    std::ranges::for_each(fields, [&](const JsonField& field) { add_row(field); });
  }

  std::vector<Case> cases() const {
    std::vector<Case> all;
    for (const auto& [name, row] : rows_) {
      const std::optional<JsonField> wanted = setting(row, "variants");
      for (const Variant& variant : variants) {
        if (!wanted || lists(*wanted, variant)) {
          all.push_back(make_case(name, row, variant));
        }
      }
      if (wanted && wanted->items().empty()) {
        wanted->fail("the list is empty, so the function would never run");
      }
    }
    return all;
  }

 private:
  void add_row(const JsonField& field) {
    field.allow_keys({"name",     "call", "type", "operands", "result",  "outputs",   "reference",
                      "rounding", "ulp",  "abs",  "rel",      "bounds",  "fast_math", "flushes",
                      "hard",     "from", "slow", "headers",  "options", "variants",  "quick"});
    static const RE2 plain_name(R"([\w.-]+)");
    const std::string name = field.at("name").text();
    if (!RE2::FullMatch(name, plain_name) || name.starts_with('.')) {
      field.at("name").fail("a function's name is letters, digits, '_', '.' and '-'");
    }
    const JsonField type =
        field.find("type") || !root_.find("type") ? field.at("type") : root_.at("type");
    const std::string place = fmt::format("{}: functions[{}]", manifest_.string(), rows_.size());
    if (!rows_.emplace(name, TableRow{field, place, read_table_type(type)}).second) {
      field.at("name").fail(fmt::format("an earlier function is named '{}' too", name));
    }
  }

  /// The row's own, or else the table's.
  std::optional<JsonField> setting(const TableRow& row, std::string_view key) const {
    const std::optional<JsonField> own = row.field.find(key);
    return own ? own : root_.find(key);
  }

  std::vector<JsonField> listed(const TableRow& row, std::string_view key) const {
    const std::optional<JsonField> list = setting(row, key);
    return list ? list->items() : std::vector<JsonField>{};
  }

  /// --use_fast_math turns some functions into others, and the other's rules then hold.
  TableRow rules_for(const TableRow& row, MathMode mode) const {
    const std::optional<JsonField> alias = row.field.find("fast_math");
    if (!alias) {
      return row;
    }
    const auto found = rows_.find(alias->text());
    if (found == rows_.end()) {
      alias->fail(fmt::format("the table has no function '{}'", alias->text()));
    }
    const auto shape = [](const SweepOutput& output) {
      return std::pair(output.name, output.type);
    };
    if (!std::ranges::equal(read_outputs(row, mode), read_outputs(found->second, mode), {}, shape,
                            shape)) {
      alias->fail(fmt::format("'{}' has other outputs than this function", alias->text()));
    }
    return mode == MathMode::fast ? found->second : row;
  }

  std::vector<std::string> options_for(const TableRow& row, MathMode mode) const {
    static const RE2 taken("(-arch|--gpu-architecture|--?ftz|--?use_fast_math)([= ].*)?");
    std::vector<std::string> options;
    for (const JsonField& option : listed(row, "options")) {
      if (RE2::FullMatch(options.emplace_back(option.text()), taken)) {
        option.fail("kerndiff sets this itself, from --arch and the variants");
      }
    }
    if (mode != MathMode::plain) {
      options.emplace_back(mode == MathMode::ftz ? "--ftz=true" : "--use_fast_math");
    }
    return options;
  }

  Sweep make_sweep(const TableRow& row, const TableRow& rules, const Variant& variant) const {
    Sweep sweep = read_function(row);
    sweep.outputs = read_outputs(rules, variant.mode);
    for (const SweepOutput& output : sweep.outputs) {
      if (std::ranges::count(sweep.operands, output.name, &Operand::name) > 0) {
        row.field.fail(fmt::format("an operand and an output are both named '{}'", output.name));
      }
    }
    for (const JsonField& header : listed(row, "headers")) {
      if (header.text().empty() || header.text().find_first_of("\"\n") != std::string::npos) {
        header.fail("must be a header's name, without quotes");
      }
      sweep.prelude += fmt::format("#include \"{}\"\n", header.text());
    }
    sweep.is_constant = variant.is_constant;
    const std::optional<JsonField> quick = setting(row, "quick");
    sweep.is_quick = quick ? lists(*quick, variant) : &variant == variants.data();
    // Nothing says that folding must flush, as the instruction that it stands for would.
    const std::optional<JsonField> flushes = rules.field.find("flushes");
    const bool must_flush = flushes && flushes->flag() && !variant.is_constant;
    if (variant.mode != MathMode::plain) {
      sweep.subnormals = must_flush ? Subnormals::flushed : Subnormals::either;
    }
    return sweep;
  }

  Case make_case(const std::string& name, const TableRow& row, const Variant& variant) const {
    const TableRow rules = rules_for(row, variant.mode);
    Sweep sweep = make_sweep(row, rules, variant);
    const std::string suffix = &variant == variants.data() ? "" : fmt::format("+{}", variant.name);
    Case test_case{.name = fmt::format("{}/{}{}", manifest_.stem().string(), name, suffix),
                   .manifest = manifest_,
                   .description = row.field.at("call").text() + std::string(variant.description),
                   .program = {{{folder_ / (name + ".cu")}}, options_for(row, variant.mode)}};
    test_case.hash = digest(join(
        std::vector{row.field.canonical(), rules.field.canonical(), suffix,
                    join(test_case.program.options, "\n"), digest_headers(sweep.prelude, folder_)},
        "\n"));
    test_case.sweep = std::make_shared<const Sweep>(std::move(sweep));
    return test_case;
  }

  JsonField root_;
  Path manifest_;
  Path folder_ = std::filesystem::canonical(std::filesystem::absolute(manifest_).parent_path());
  std::map<std::string, TableRow> rows_;
};

}  // namespace

bool is_table(const JsonField& root) {
  return root.find("functions").has_value();
}

std::vector<Case> read_table(const JsonField& root, const Path& manifest) {
  return TableReader(root, manifest).cases();
}

}  // namespace kerndiff
