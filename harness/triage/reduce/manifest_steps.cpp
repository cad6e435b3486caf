#include "harness/triage/reduce/manifest_steps.hpp"

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/reduce/ir_edits.hpp"
#include "harness/triage/workaround.hpp"

namespace kerndiff {
namespace {

/// A longer buffer keeps its generator, and is not zeroed piece by piece.
constexpr std::size_t longest_list = 64;

/// Seeks a low number that is taken: `least`, then upward in doubling steps, then by bisection.
void lower(Case& test_case, const Offer& offer, std::uint64_t least, std::uint64_t now,
           const std::function<void(Case&, std::uint64_t)>& set) {
  const auto is_taken = [&](std::uint64_t number) {
    return try_edit(test_case, offer, [&](Case& candidate) { set(candidate, number); });
  };
  std::uint64_t low = least;
  for (std::uint64_t number = least; number < now && number >= low;) {
    if (is_taken(number)) {
      now = number;
    } else {
      low = number + 1;
      number = std::max(2 * number, low);
    }
  }
  // The number just below is the likeliest to show that no more is to be had.
  for (std::uint64_t number = now - 1; low < now; number = low + (now - low) / 2) {
    if (is_taken(number)) {
      now = number;
    } else {
      low = number + 1;
    }
  }
}

/// Where the commas and the two brackets of a parameter list are, from the first bracket on.
std::vector<std::size_t> marks_of_list(const std::string& source, std::size_t open) {
  std::vector<std::size_t> marks{open};
  int depth = 0;
  for (std::size_t index = open; index < source.size(); ++index) {
    const char character = source[index];
    depth += std::string_view("(<[").find(character) != std::string_view::npos ? 1 : 0;
    depth -= std::string_view(")>]").find(character) != std::string_view::npos ? 1 : 0;
    if (depth == 0 || (depth == 1 && character == ',')) {
      marks.push_back(index);
    }
    if (depth == 0) {
      return marks;
    }
  }
  return {};
}

/// The source without that parameter, for each kernel that has `count` of them.
std::vector<std::string> without_parameter(const std::string& source, std::size_t position,
                                           std::size_t count) {
  std::vector<std::string> sources;
  for (std::size_t kernel = source.find("__global__"); kernel != std::string::npos;
       kernel = source.find("__global__", kernel + 1)) {
    // Attributes with brackets may come before the parameters.
    std::vector<std::size_t> marks;
    for (std::size_t open = source.find_first_of("({;", kernel);
         open != std::string::npos && source[open] == '(';
         open = marks.empty() ? std::string::npos : source.find_first_of("({;", marks.back())) {
      marks = marks_of_list(source, open);
    }
    if (marks.size() == count + 1) {
      const std::size_t start = position == 0 ? marks[0] + 1 : marks[position];
      const std::size_t end = marks[position + 1] + (position == 0 && count > 1 ? 1 : 0);
      sources.push_back(source.substr(0, start) + source.substr(end));
    }
  }
  return sources;
}

void set_count(BufferSpec& argument, std::size_t count) {
  // What a generator gives may depend on the length.
  if (argument.has_input() &&
      (count <= longest_list || std::holds_alternative<Buffer>(argument.input))) {
    Buffer contents = input_of(argument);
    contents.bytes.resize(count * size_of(argument.type));
    argument.input = std::move(contents);
  }
  argument.count = count;
  argument.rule = clipped(argument.rule, argument.type, count);
}

/// From each step that launches the same kernel as this one, with the buffers that only it passed.
void remove_argument(Case& test_case, std::size_t step, std::size_t position) {
  const bool is_short = has_short_form(test_case);
  for (std::size_t other = 0; other < test_case.steps.size(); ++other) {
    if (kernel_of(test_case, other) == kernel_of(test_case, step)) {
      std::vector<Argument> arguments = arguments_of(test_case, other);
      arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(position));
      test_case.steps[other].arguments = std::move(arguments);
    }
  }
  test_case = without_unused_buffers(std::move(test_case));
  if (is_short) {
    test_case.steps[0].arguments.reset();
  }
}

Bits small_number(ScalarType type, int number) {
  return is_float(type) ? from_double(type, number) : from_integer(type, number);
}

void zero_pieces(Case& test_case, const Offer& offer, std::size_t position) {
  const std::size_t count = test_case.buffers[position].count;
  for (std::size_t length = count / 2; length > 0; length /= 2) {
    for (std::size_t start = 0; start < count; start += length) {
      const Buffer before = input_of(test_case.buffers[position]);
      Buffer after = before;
      for (std::size_t index = start; index < std::min(start + length, count); ++index) {
        after.set(index, 0);
      }
      if (after != before) {
        try_edit(test_case, offer, [&](Case& edited) { edited.buffers[position].input = after; });
      }
    }
  }
}

}  // namespace

bool try_edit(Case& test_case, const Offer& offer, const std::function<void(Case&)>& edit) {
  Case candidate = test_case;
  edit(candidate);
  const bool is_taken = is_consistent(candidate) && offer(candidate);
  if (is_taken) {
    test_case = std::move(candidate);
  }
  return is_taken;
}

void shrink_options(Case test_case, const Offer& offer) {
  for (std::size_t position = count_options(test_case); position-- > 0;) {
    try_edit(test_case, offer, [&](Case& edited) { remove_option(edited, position); });
  }
  for (auto position = std::ssize(test_case.program.sources); position-- > 1;) {
    try_edit(test_case, offer, [&](Case& edited) {
      edited.program.sources.erase(edited.program.sources.begin() + position);
    });
  }
  // NVRTC is quicker, and a standalone program can call it.
  if (test_case.program.uses_nvcc()) {
    try_edit(test_case, offer, [](Case& edited) { edited.program.compiler = CudaCompiler::nvrtc; });
  }
  if (!test_case.program.include_folders.empty()) {
    try_edit(test_case, offer, [](Case& edited) { edited.program.include_folders.clear(); });
  }
  lower(test_case, offer, 0, test_case.contexts,
        [](Case& edited, std::uint64_t count) { edited.contexts = static_cast<unsigned>(count); });
}

void shrink_launch(Case test_case, const Offer& offer) {
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    const Launch launch = test_case.steps[step].launch;
    for (const auto shape : {&Launch::grid, &Launch::block}) {
      for (std::size_t axis = 3; axis-- > 0;) {
        lower(test_case, offer, 1, (launch.*shape)[axis], [&](Case& edited, std::uint64_t extent) {
          (edited.steps[step].launch.*shape)[axis] = static_cast<std::uint32_t>(extent);
        });
      }
    }
    lower(test_case, offer, 0, launch.shared_bytes, [&](Case& edited, std::uint64_t bytes) {
      edited.steps[step].launch.shared_bytes = static_cast<std::uint32_t>(bytes);
    });
  }
}

void shrink_ir(Case test_case, const Offer& offer) {
  for (std::size_t index = 0; index < test_case.program.sources.size(); ++index) {
    if (test_case.program.sources[index].language != Language::nvvm_ir) {
      continue;
    }
    const auto text = [&] { return test_case.program.sources[index].text; };
    const auto is_taken = [&](const std::string& ir) {
      return ir != text() && try_edit(test_case, offer, [&](Case& edited) {
               edited.program.sources[index].text = ir;
             });
    };
    is_taken(without_dead_code(text()));
    // From the end, where one edit may leave the most dead.
    const auto line_count = [&] { return std::ranges::count(text(), '\n'); };
    for (std::ptrdiff_t from_end = 1; from_end <= line_count();) {
      const bool has_shrunk =
          std::ranges::any_of(edits_of_ir_line(text(), line_count() - from_end), is_taken);
      from_end += has_shrunk ? 0 : 1;
    }
  }
}

void drop_arguments(Case test_case, const Offer& offer) {
  const auto without =
      test_case.source().language == Language::nvvm_ir ? without_ir_parameter : without_parameter;
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    for (std::size_t position = arguments_of(test_case, step).size(); position-- > 0;) {
      for (const std::string& source :
           without(test_case.source().text, position, arguments_of(test_case, step).size())) {
        if (try_edit(test_case, offer, [&](Case& edited) {
              edited.source().text = source;
              remove_argument(edited, step, position);
            })) {
          break;
        }
      }
    }
  }
}

void shrink_lengths(Case test_case, const Offer& offer) {
  // A number is often a length, so the numbers go first.
  for (std::size_t position = 0; position < test_case.buffers.size(); ++position) {
    const BufferSpec argument = test_case.buffers[position];
    if (argument.by_value && argument.count == 1 && !is_float(argument.type) &&
        to_integer(argument.type, input_of(argument)[0]) > 0) {
      lower(test_case, offer, 0, input_of(argument)[0], [&](Case& edited, std::uint64_t number) {
        std::get<Buffer>(edited.buffers[position].input).set(0, number);
      });
    }
  }
  for (std::size_t position = 0; position < test_case.buffers.size(); ++position) {
    if (!test_case.buffers[position].by_value && !test_case.buffers[position].tensor_map &&
        !test_case.buffers[position].texture) {
      const auto record =
          std::max<std::size_t>(test_case.buffers[position].rule.unordered_record, 1);
      lower(test_case, offer, 1, test_case.buffers[position].count / record,
            [&](Case& edited, std::uint64_t records) {
              set_count(edited.buffers[position], records * record);
            });
    }
  }
}

void simplify_inputs(Case test_case, const Offer& offer) {
  for (std::size_t position = 0; position < test_case.buffers.size(); ++position) {
    const BufferSpec argument = test_case.buffers[position];
    if (!argument.has_input()) {
      continue;
    }
    const Bits one = small_number(argument.type, 1);
    // Counting from one shows best where each element goes, and zeros that none matters.
    const auto is_replaced_by = [&](const Generator& generator) {
      const Buffer plain = generate(generator, argument.type, argument.count);
      return plain == input_of(argument) || try_edit(test_case, offer, [&](Case& edited) {
               auto& input = edited.buffers[position].input;
               input = generator;
               if (argument.by_value || argument.count <= longest_list) {
                 input = plain;
               }
             });
    };
    if (!is_replaced_by({Generator::Kind::iota, one, one}) && !is_replaced_by({}) &&
        argument.count <= longest_list) {
      zero_pieces(test_case, offer, position);
    }
  }
}

}  // namespace kerndiff
