#include "harness/case/manifest.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <functional>

#include "harness/case/arch.hpp"
#include "harness/case/release_field.hpp"
#include "harness/case/source.hpp"
#include "harness/case/steps.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

/// A thread's local memory is at most this on every arch.
constexpr std::uint64_t most_stack_bytes = 512 * std::uint64_t{1024};
constexpr std::uint64_t most_heap_bytes = 4096 * mebibyte;

Source read_listed_source(const JsonField& field, const Path& manifest) {
  const std::string name = field.text();
  try {
    return read_source(manifest.parent_path(), name);
  } catch (const Error& error) {
    field.fail(error.what());
  }
}

void read_sources(const JsonField& field, Case& test_case) {
  const std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  if (items.empty() || items.size() > source_count_limit) {
    field.fail(fmt::format("must list 1 to {} files", source_count_limit));
  }
  test_case.program.sources.clear();
  for (const JsonField& item : items) {
    test_case.program.sources.push_back(read_listed_source(item, test_case.manifest));
  }
}

Path read_include_folder(const JsonField& field, const Path& manifest) {
  const Path folder = manifest.parent_path() / field.text();
  if (!fs::is_directory(folder)) {
    field.fail(fmt::format("there is no folder {}", folder.string()));
  }
  return fs::canonical(folder);
}

/// The keys that only some languages have a use for.
void read_language_keys(const Overlay& root, Case& test_case) {
  if (const auto field = root.find("include")) {
    if (!uses(test_case, Language::cuda)) {
      field->fail("only a .cu source includes headers");
    }
    for (const JsonField& item : field->items()) {
      test_case.program.include_folders.push_back(read_include_folder(item, test_case.manifest));
    }
  }
  if (const auto field = root.find("compiler")) {
    if (!uses(test_case, Language::cuda)) {
      field->fail("only a .cu or .cuh source has a choice of compilers");
    }
    test_case.program.compiler = field->named<CudaCompiler>();
  }
  if (const auto field = root.find("after"); field && test_case.program.uses_nvcc()) {
    field->fail("nvcc starts anew for each compile, so no earlier one could matter");
  }
  if (const auto field = root.find("libdevice")) {
    if (!uses(test_case, Language::nvvm_ir)) {
      field->fail("only a .ll source is given libdevice; NVRTC has a copy of its own");
    }
    constexpr auto choices = std::to_array<std::string_view>({"given", "withheld"});
    test_case.program.withholds_libdevice = field->choice(choices) == 1;
  }
}

std::string hash_of(const std::string& manifest_digest, const Case& test_case) {
  std::string digests = manifest_digest + name_suffix(test_case.parameters);
  for (const Source& source : test_case.program.sources) {
    digests += digest(source.text) + digest_headers(source.text, source.path.parent_path(),
                                                    test_case.program.include_folders);
  }
  for (const BufferSpec& argument : test_case.buffers) {
    digests += argument.files_digest;
  }
  return digest(digests);
}

std::vector<std::string> read_options(const JsonField& field) {
  for (const JsonField& option : field.items()) {
    if (sets_arch(option.text())) {
      option.fail("kerndiff sets the arch itself; list it under 'archs'");
    }
  }
  return field.texts();
}

/// A list of where a case applies: not empty, and without repeats.
template <class Read>
auto read_scope(const JsonField& field, Read read) {
  std::vector<std::invoke_result_t<Read, JsonField>> values;
  for (const JsonField& item : field.items()) {
    auto value = std::invoke(read, item);
    if (std::ranges::find(values, value) != values.end()) {
      item.fail("it is listed twice");
    }
    values.push_back(std::move(value));
  }
  if (values.empty()) {
    field.fail("the list is empty, so the case would never run; leave the key out for the default");
  }
  return values;
}

ExpectedError read_expect(const JsonField& field, bool launches) {
  field.allow_keys({"error", "message"});
  ExpectedError expect{.error_class = field.at("error").named<ErrorClass>()};
  if (expect.error_class >= ErrorClass::launch && !launches) {
    field.at("error").fail("only a case with 'launch' or 'steps' can meet this error");
  }
  if (const auto message = field.find("message")) {
    expect.message = message->text();
    if (const RE2 pattern(expect.message, RE2::Quiet); !pattern.ok()) {
      message->fail("not a regular expression: " + pattern.error());
    }
  }
  return expect;
}

double read_timeout(const JsonField& field) {
  if (field.number() <= 0) {
    field.fail("must be above zero");
  }
  return field.number();
}

void read_prints(const JsonField& field, Case& test_case) {
  if (test_case.expect) {
    field.fail("a kernel that stops may lose what it printed, so 'expect' rules this key out");
  }
  if (!field.is_list()) {
    field.choice(std::to_array<std::string_view>({"anything"}));
    test_case.may_print_anything = true;
    return;
  }
  for (const JsonField& line : field.items()) {
    if (line.text().find('\n') != std::string::npos) {
      line.fail("each item is one line, without its newline");
    }
  }
  test_case.prints = field.texts();
}

void read_reference_toolkit(const JsonField& field, Case& test_case) {
  const Version release{read_release(field)};
  if (release.parts.size() != 3) {
    field.fail("a reference must not move, so give a full version such as 12.9.86");
  }
  if (release < test_case.since) {
    field.fail("that is older than 'since'");
  }
  if (test_case.expect) {
    field.fail("'expect' says how the case ends, which leaves nothing to compare");
  }
  if (uses_only(test_case, Language::ptx)) {
    field.fail("no front end compiles PTX, so every release would give the same");
  }
  test_case.reference_toolkit = release.text();
}

/// The keys that only a case with a launch has a use for.
void read_launch_keys(const Overlay& root, Case& test_case) {
  for (const std::string_view key :
       {"contexts", "heap_bytes", "prints", "recorded_on", "reference_toolkit", "stack_bytes"}) {
    if (const auto field = root.find(key); field && !test_case.launches()) {
      field->fail("without 'launch' the case only compiles, so these would never be checked");
    }
  }
  if (const auto field = root.find("contexts")) {
    test_case.contexts = static_cast<unsigned>(field->whole_number(1, context_limit));
  }
  if (const auto field = root.find("stack_bytes")) {
    test_case.limits.stack_bytes = field->whole_number(1, most_stack_bytes);
  }
  if (const auto field = root.find("heap_bytes")) {
    test_case.limits.heap_bytes = field->whole_number(1, most_heap_bytes);
  }
  if (const auto field = root.find("prints")) {
    read_prints(*field, test_case);
  }
  if (const auto field = root.find("reference_toolkit")) {
    read_reference_toolkit(*field, test_case);
  }
  if (const auto field = root.find("recorded_on")) {
    test_case.recorded_on = field->text();
    if (std::ranges::none_of(test_case.buffers,
                             [](const BufferSpec& one) { return one.expected.has_value(); })) {
      field->fail("this says where the 'expected' values are from, and no buffer has any");
    }
  }
}

void check_keys(const Overlay& root) {
  root.allow_keys(
      {"description", "source",       "kernel",   "options",   "archs",       "routes",
       "launch",      "args",         "after",    "timeout_s", "expect",      "include",
       "libdevice",   "link_options", "contexts", "prints",    "since",       "reference_toolkit",
       "$schema",     "axes",         "when",     "if",        "extra_archs", "stack_bytes",
       "heap_bytes",  "buffers",      "steps",    "compiler",  "recorded_on"});
  if (const auto field = root.find("$schema")) {
    field->text();
  }
  if (const auto field = root.layers()[0].find("if")) {
    field->fail("only a rule under 'when' has this key");
  }
  for (const JsonField& rule : std::span(root.layers()).subspan(1)) {
    for (const char* key : {"axes", "when"}) {
      if (const auto field = rule.find(key)) {
        field->fail("a rule cannot replace this key");
      }
    }
  }
}

Case read_one(const Combination& combination, const Path& manifest, ArrayFolder& arrays) {
  const Overlay& root = combination.manifest;
  check_keys(root);
  Case test_case{.name = manifest.stem().string() + name_suffix(combination.parameters),
                 .manifest = manifest,
                 .selector = manifest.string(),
                 .parameters = combination.parameters};
  read_sources(root.at("source"), test_case);
  read_language_keys(root, test_case);
  if (const auto field = root.find("description")) {
    test_case.description = field->text();
  }
  if (const auto field = root.find("kernel")) {
    test_case.kernel = field->text();
  }
  if (const auto field = root.find("options")) {
    test_case.program.options = read_options(*field);
  }
  if (combination.macro_axis && test_case.source().language != Language::cuda) {
    combination.macro_axis->fail("only a .cu source has macros; use an axis of 'options'");
  }
  std::ranges::copy(combination.options, std::back_inserter(test_case.program.options));
  if (const auto field = root.find("link_options")) {
    test_case.program.link_options = read_options(*field);
  }
  if (const auto field = root.find("after")) {
    for (const JsonField& earlier : field->items()) {
      earlier.allow_keys({"options"});
      const auto options = earlier.find("options");
      test_case.program.after.push_back(options ? read_options(*options)
                                                : std::vector<std::string>{});
    }
  }
  if (const auto field = root.find("archs")) {
    test_case.archs = read_scope(*field, read_arch);
  }
  if (const auto field = root.find("extra_archs")) {
    test_case.extra_archs = read_scope(*field, read_arch);
  }
  if (const auto field = root.find("routes")) {
    test_case.routes = read_scope(*field, &JsonField::named<Route>);
  }
  test_case.since = read_release(root.find("since"));
  if (const auto field = root.find("timeout_s")) {
    test_case.timeout_seconds = read_timeout(*field);
  }
  read_steps(combination, arrays, test_case);
  if (const auto field = root.find("expect")) {
    test_case.expect = read_expect(*field, test_case.launches());
  }
  read_launch_keys(root, test_case);
  return test_case;
}

}  // namespace

std::vector<Case> read_manifest(const JsonField& root, const Path& manifest) {
  const std::string text = root.canonical();
  const std::string manifest_digest = digest(text);
  const std::vector<Combination> combinations = read_combinations(root, read_options);
  ArrayFolder arrays(manifest.parent_path());
  std::vector<Case> cases;
  for (const Combination& combination : combinations) {
    Case& test_case = cases.emplace_back(read_one(combination, manifest, arrays));
    test_case.hash = hash_of(manifest_digest, test_case);
    std::size_t size = text.size();
    for (const Source& source : test_case.program.sources) {
      size += source.text.size();
    }
    if (combinations.size() > 1 && size * combinations.size() > expansion_size_limit) {
      root.at("axes").fail(
          fmt::format("{} copies of the manifest and its sources are past the limit of {} MiB",
                      combinations.size(), expansion_size_limit / mebibyte));
    }
  }
  return cases;
}

Case read_case(const Path& manifest) {
  const JsonFile file(manifest, manifest_size_limit);
  return with_arrays_read(read_manifest(file.root(), manifest).front());
}

}  // namespace kerndiff
