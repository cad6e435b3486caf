#include "harness/model/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/symbol_names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

void add_addresses_in(const std::vector<Argument>& arguments, std::vector<BufferAddress>& found) {
  for (const Argument& argument : arguments) {
    if (const auto* target = std::get_if<BufferAddress>(&argument.form)) {
      found.push_back(*target);
    } else if (const auto* members = std::get_if<std::vector<Argument>>(&argument.form)) {
      add_addresses_in(*members, found);
    }
  }
}

}  // namespace

std::vector<BufferAddress> addresses_in(const Case& test_case) {
  std::vector<BufferAddress> found;
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    add_addresses_in(arguments_of(test_case, step), found);
  }
  for (const BufferSpec& buffer : test_case.buffers) {
    for (const StoredPointer& pointer : buffer.pointers) {
      if (pointer.target) {
        found.push_back(*pointer.target);
      }
    }
  }
  return found;
}

std::size_t position_of(const Case& test_case, std::string_view buffer) {
  return std::ranges::find(test_case.buffers, buffer, &BufferSpec::name) -
         test_case.buffers.begin();
}

std::string_view struct_of(std::string_view name) {
  const std::size_t dot = name.find('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

bool has_short_form(const Case& test_case) {
  const std::vector<Step>& steps = test_case.steps;
  return steps.empty() || (steps.size() == 1 && steps[0].kernel.empty() && !steps[0].arguments);
}

std::vector<Argument> arguments_of(const Case& test_case, std::size_t step) {
  if (const auto& listed = test_case.steps.at(step).arguments) {
    return *listed;
  }
  std::vector<Argument> arguments;
  std::string_view open_struct;
  for (const BufferSpec& buffer : test_case.buffers) {
    if (!buffer.variable.empty()) {
      continue;
    }
    Argument argument{BufferAddress{buffer.name}};
    const std::string_view whole = struct_of(buffer.name);
    if (whole.empty()) {
      arguments.push_back(std::move(argument));
    } else if (whole == open_struct) {
      std::get<std::vector<Argument>>(arguments.back().form).push_back(std::move(argument));
    } else {
      arguments.push_back({std::vector<Argument>(1, argument)});
    }
    open_struct = whole;
  }
  return arguments;
}

std::set<std::string> referenced_buffers(const Case& test_case) {
  std::set<std::string> names;
  for (const BufferAddress& address : addresses_in(test_case)) {
    names.insert(address.buffer);
  }
  return names;
}

bool is_consistent(const Case& test_case) {
  const auto is_valid = [&](const BufferAddress& address) {
    const std::size_t position = position_of(test_case, address.buffer);
    return position < test_case.buffers.size() &&
           address.offset <= test_case.buffers[position].count;
  };
  const auto holds_its_pointers = [](const BufferSpec& buffer) {
    return buffer.pointers.empty() ||
           buffer.pointers.back().at + sizeof(Bits) / size_of(buffer.type) <= buffer.count;
  };
  return std::ranges::all_of(addresses_in(test_case), is_valid) &&
         std::ranges::all_of(test_case.buffers, holds_its_pointers);
}

const std::string& kernel_of(const Case& test_case, std::size_t step) {
  const bool has_own = test_case.launches() && !test_case.steps.at(step).kernel.empty();
  return has_own ? test_case.steps[step].kernel : test_case.kernel;
}

std::vector<std::string> name_expressions_of(const Case& test_case) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (name.find('<') != std::string::npos && !is_signature(name) &&
        std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  };
  add(test_case.kernel);
  for (const Step& step : test_case.steps) {
    add(step.kernel);
  }
  return names;
}

std::string describe_step(const Case& test_case, std::size_t step) {
  const std::string& kernel = kernel_of(test_case, step);
  return fmt::format("step {} of {}{}", step + 1, test_case.steps.size(),
                     kernel.empty() ? "" : " (" + printable(shortened(kernel, 100)) + ")");
}

Case without_unused_buffers(Case test_case) {
  const std::set<std::string> used = referenced_buffers(test_case);
  std::erase_if(test_case.buffers, [&](const BufferSpec& buffer) {
    return buffer.variable.empty() && !used.contains(buffer.name);
  });
  return test_case;
}

Case with_steps_through(Case test_case, std::size_t step) {
  test_case.steps.resize(step + 1);
  return test_case;
}

}  // namespace kerndiff
