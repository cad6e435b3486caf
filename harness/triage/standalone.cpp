#include "harness/triage/standalone.hpp"

#include <fmt/format.h>

#include "harness/case/headers.hpp"
#include "harness/case/source.hpp"
#include "harness/jit/routes.hpp"
#include "harness/jit/signature.hpp"
#include "harness/judge/fault.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/standalone_values.hpp"

namespace kerndiff {
namespace {

/// More would take the host compiler minutes.
constexpr std::size_t most_elements = std::size_t{1} << 20;
constexpr std::size_t gpu_guard_bytes = 4096;

/// A C++ string literal, in one piece for each line. No byte of `text` can end it.
std::string literal(std::string_view text) {
  std::string code = "\"";
  for (const char& character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte == '\n') {
      code += &character == &text.back() ? "\\n" : "\\n\"\n    \"";
    } else if (byte == '"' || byte == '\\' || (byte == '?' && code.ends_with('?'))) {
      code += {'\\', character};
    } else {
      code += byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, character);
    }
  }
  return code + '"';
}

std::string file_literal(const std::string& name, std::string_view text) {
  return fmt::format("{{{},\n    {}}}", literal(name), literal(text));
}

std::string list_of(const std::vector<std::string>& items) {
  return items.empty() ? "{}" : "{\n  " + join(items, ",\n  ") + "}";
}

Stage stage_of(ErrorClass error_class) {
  return error_class <= ErrorClass::link     ? Stage::compile
         : error_class == ErrorClass::load   ? Stage::load
         : error_class == ErrorClass::launch ? Stage::launch
                                             : Stage::execute;
}

bool has_wrong_values(const Verdict& verdict) {
  return std::ranges::any_of(verdict.outputs, &Output::mismatches);
}

/// How far the program has to go.
Stage last_stage_of(const Case& test_case, const Verdict& verdict) {
  return verdict.error      ? verdict.error->stage
         : test_case.expect ? stage_of(test_case.expect->error_class)
                            : Stage::execute;
}

std::string obstacle_to(const Case& test_case, const Verdict& verdict, Route route) {
  if (test_case.program.uses_nvcc()) {
    return "the case is built by nvcc, not by a library";
  }
  if (const std::vector<Component> more = components_for(test_case, route); !more.empty()) {
    return fmt::format("the case needs {} too", title_of(more[0]));
  }
  if (test_case.has_tensor_maps() || test_case.has_textures() ||
      std::ranges::any_of(test_case.steps, [](const Step& step) {
        return step.launch.has_clusters() || step.launch.is_cooperative;
      })) {
    return "the launch has clusters, tensor maps or textures, or is cooperative";
  }
  if (!test_case.program.has_one_source() ||
      (verdict.error && verdict.error->stage == Stage::link)) {
    return "the case needs a linker too";
  }
  for (const Header& header :
       headers_of(test_case.source().text, test_case.source().path.parent_path(),
                  test_case.program.include_folders)) {
    if (header.text.find('\xff') != std::string::npos) {
      return header.name + " holds the byte 0xff, at which NVRTC ends a header given in memory";
    }
  }
  if (!verdict.error && !test_case.expect && !has_wrong_values(verdict)) {
    return "the fault is not in a buffer's values, and is no error, crash or hang";
  }
  return {};
}

std::string describe_fault(const Case& test_case, const Verdict& verdict) {
  const std::optional<Failure>& error = verdict.error;
  const char* symptom = verdict.status == Status::crash     ? "crash"
                        : verdict.status == Status::timeout ? "hang"
                        : error                             ? "error"
                        : test_case.expect                  ? "no_error"
                                                            : "wrong_values";
  // A diagnostic's message is cut short and escaped, so only its start is sure to be in a log.
  std::string message = fails_to_compile(verdict) && error->cause ? error->cause->message : "";
  message.resize(
      std::min({message.size(), message.find('\\'), message.find("..."), message.find(" (")}));
  return fmt::format(
      "const char* const description = {};\n"
      "const Symptom symptom = Symptom::{};\n"
      "const Stage fault_stage = Stage::{};\n"
      "const int fault_code = {};\n"
      "const char* const fault_message = {};\n"
      "const Stage expected_error_stage = Stage::{};\n\n",
      literal(printable(verdict.reason)), symptom, name_of(last_stage_of(test_case, verdict)),
      error ? error->code : 0, literal(message),
      test_case.expect ? name_of(stage_of(test_case.expect->error_class)) : "never");
}

std::string describe_compiles(const Case& test_case, const CaseRun& failing) {
  const Target target{failing.result.key.arch, failing.result.key.route};
  // Without a toolkit, the options hold no path of this machine.
  const Toolkit none;
  const Order order{none, test_case, target};
  const bool makes_cubin = target.route == Route::cubin;
  std::vector<std::string> compiles;
  std::vector<std::string> headers;
  if (test_case.source().language == Language::cuda) {
    for (Options options :
         with_history(test_case, nvrtc_options(order, test_case.program.sources[0],
                                               makes_cubin ? Form::cubin : Form::ptx))) {
      std::ranges::transform(options, options.begin(), literal);
      compiles.push_back('{' + join(options, ", ") + '}');
    }
    for (const Header& header :
         headers_of(test_case.source().text, order.folder(), test_case.program.include_folders)) {
      headers.push_back(file_literal(header.name, header.text));
    }
  }
  return fmt::format(
      "const File source = {};\n"
      "const std::vector<File> headers = {};\n"
      "// The options of each compile. They run in one process, and the last one counts.\n"
      "const std::vector<std::vector<const char*>> compiles = {};\n"
      "const bool makes_cubin = {};\n"
      "const std::string nvrtc_name = \"libnvrtc.so.{}\";\n\n",
      file_literal(order.short_name(test_case.source().path), test_case.source().text),
      list_of(headers), list_of(compiles), makes_cubin,
      failing.setting.toolkit.version.parts.at(0));
}

/// One element if all are equal.
std::size_t elements_to_list(const Buffer& contents) {
  const std::string_view bytes = contents.bytes;
  const std::size_t width = size_of(contents.type);
  return bytes.substr(width) == bytes.substr(0, bytes.size() - width) ? 1 : contents.size();
}

std::string describe_buffer(const ScriptBuffer& buffer) {
  const Buffer& contents = buffer.contents;
  const ScalarType type = contents.type;
  const std::size_t each_line = size_of(type) == 8 ? 4 : 8;
  const std::size_t count = buffer.keeps_initial_value ? 0 : elements_to_list(contents);
  std::string elements;
  for (std::size_t index = 0; index < count; ++index) {
    elements += index == 0 ? "" : index % each_line == 0 ? ",\n    " : ", ";
    elements += to_hex(type, contents[index]);
  }
  const char kind = is_float(type) ? 'f' : is_signed_integer(type) ? 'i' : 'u';
  return fmt::format("{{{}, '{}', {}, {}, {}, {{{}}}, {{\n    {}}}}}", literal(buffer.name), kind,
                     size_of(type), contents.size(), literal(buffer.variable),
                     fmt::join(buffer.pointers, ", "), elements);
}

std::string describe_script_step(const ScriptStep& step) {
  std::string arguments;
  for (const PackedArgument& argument : step.arguments) {
    Buffer words{ScalarType::u64, argument.contents.bytes};
    words.bytes.resize((words.bytes.size() + 7) / 8 * 8);
    std::vector<std::string> numbers;
    for (std::size_t index = 0; index < words.size(); ++index) {
      numbers.push_back(fmt::format("{:#x}", words[index]));
    }
    arguments += fmt::format("    {{{{{}}}, {{{}}}}},  // {}\n", fmt::join(argument.pointers, ", "),
                             join(numbers, ", "), argument.label);
  }
  const Launch& launch = step.launch;
  return fmt::format("{{{}, {{{}}}, {{{}}}, {}, {{\n{}  }}}}", literal(step.kernel),
                     fmt::join(launch.grid, ", "), fmt::join(launch.block, ", "),
                     launch.shared_bytes, arguments);
}

/// The name expressions that the compile took, and the script with those in their symbols' place,
/// since another release may spell a symbol otherwise.
std::pair<std::vector<std::string>, Script> script_behind(const CheckedLaunch& launch,
                                                          const Compilation& code) {
  const Case& test_case = launch.test_case;
  const bool is_taken = code.failure || !code.instantiations.empty();
  const auto expressions = is_taken ? name_expressions_of(test_case) : std::vector<std::string>{};
  Binding binding = bind_symbols(test_case, code);
  if (!binding.problem.empty() || launch.inputs.size() != test_case.buffers.size()) {
    return {expressions, {.limits = test_case.limits}};
  }
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    if (std::ranges::count(expressions, kernel_of(test_case, step)) > 0) {
      binding.symbols.kernels[step] = kernel_of(test_case, step);
    }
  }
  return {expressions, make_script(test_case, launch.inputs, binding.symbols)};
}

template <class Items, class Spell>
std::string list_of(const Items& items, Spell spell) {
  std::vector<std::string> texts;
  std::ranges::transform(items, std::back_inserter(texts), spell);
  return list_of(texts);
}

std::string describe_launch(const CheckedLaunch& launch, const Compilation& code, bool has_guards) {
  const Case& test_case = launch.test_case;
  const auto [expressions, script] = script_behind(launch, code);
  const auto describe_check = [&](const ElementCheck& check) {
    const auto& [buffer, index, want, low, high, wants_nan] = check;
    const ScalarType type = test_case.buffers[buffer].type;
    return fmt::format("{{{}, {}, {}, {}, {}, {}}}", buffer, index, to_hex(type, want),
                       to_hex(type, low), to_hex(type, high), wants_nan);
  };
  return fmt::format(
      "const std::vector<const char*> name_expressions = {};\n"
      "const unsigned contexts = {};\n"
      "const size_t guard_bytes = {};\n"
      "// Zero leaves the device's default.\n"
      "const size_t stack_bytes = {}, heap_bytes = {};\n"
      "const std::vector<Buffer> buffers = {};\n"
      "std::vector<Step> steps = {};\n"
      "const std::vector<Check> checks = {};\n\n",
      list_of(expressions, literal), std::max(test_case.contexts, 1U),
      has_guards ? gpu_guard_bytes : 0, script.limits.stack_bytes.value_or(0),
      script.limits.heap_bytes.value_or(0), list_of(script.buffers, describe_buffer),
      list_of(script.steps, describe_script_step), list_of(launch.checks, describe_check));
}

}  // namespace

Standalone make_standalone(const Case& test_case, const CaseRun& failing, const Verdict* passing) {
  const Verdict& verdict = failing.result.verdict;
  if (std::string obstacle = obstacle_to(test_case, verdict, failing.result.key.route);
      !obstacle.empty()) {
    return {.obstacle = std::move(obstacle)};
  }
  const Stage last_stage = last_stage_of(test_case, verdict);
  const CheckedLaunch launch = last_stage > Stage::load ? launch_behind(test_case, verdict, passing)
                                                        : CheckedLaunch{test_case};
  if (launch.checks.empty() && has_wrong_values(verdict)) {
    return {.obstacle = "the wrong values are unordered, partly ignored or pointers"};
  }
  std::size_t elements = 0;
  for (const Buffer& contents : launch.inputs) {
    elements += elements_to_list(contents);
  }
  if (elements > most_elements) {
    return {.obstacle = fmt::format("its inputs are past the limit of {} elements", most_elements)};
  }
  const std::string data =
      describe_fault(test_case, verdict) + describe_compiles(test_case, failing) +
      describe_launch(launch, failing.code, !failing.setting.driver.device.is_emulator) +
      fmt::format(
          "const double seconds_for_each_stage = {};\nconst size_t compile_mebibytes = {};\n",
          failing.setting.limits.for_run(test_case).seconds,
          failing.setting.limits.compile_mebibytes);
  std::string source = read_file(installed_path("share/kerndiff/standalone.cpp.in"));
  constexpr std::string_view marker = "@CASE@";
  source.replace(source.find(marker), marker.size(), data);
  return {.source = std::move(source), .needs_driver = last_stage > Stage::compile};
}

}  // namespace kerndiff
