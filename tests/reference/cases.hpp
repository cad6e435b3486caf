#pragma once

// Builds cases without a manifest.

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "harness/case/inputs.hpp"
#include "reference/reference.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {

/// As a user would read it, or "".
inline std::string problem_of(const Expectation& expectation) {
  return expectation.problem ? expectation.problem->with_advice() : "";
}

using enum ScalarType;
using Numbers = std::vector<double>;

inline Buffer buffer_of(ScalarType type, const Numbers& numbers) {
  Buffer buffer = Buffer::filled(type, numbers.size());
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const double number = numbers[index];
    buffer.set(index, is_float(type) ? from_double(type, number)
                                     : from_integer(type, static_cast<WideInteger>(number)));
  }
  return buffer;
}

inline Numbers numbers_in(const Buffer& buffer) {
  Numbers numbers;
  for (std::size_t index = 0; index < buffer.size(); ++index) {
    numbers.push_back(to_double(buffer.type, buffer[index]));
  }
  return numbers;
}

inline BufferSpec input(std::string name, ScalarType type, const Numbers& numbers) {
  return {std::move(name), type, false, numbers.size(), buffer_of(type, numbers)};
}

inline BufferSpec by_value(std::string name, ScalarType type, const Numbers& numbers) {
  return {std::move(name), type, true, numbers.size(), buffer_of(type, numbers)};
}

inline BufferSpec output(ScalarType type, std::size_t count, std::string name = "out") {
  return {std::move(name), type, false, count};
}

inline Launch threads(std::uint32_t in_block, std::uint32_t blocks = 1) {
  return {{blocks, 1, 1}, {in_block, 1, 1}};
}

/// Runs sources through the host build, with a cache of their own.
class HostFixture : public testing::Test {
 protected:
  HostFixture() {
    test_case.source().path = scratch.path() / "case" / "test.cu";
    test_case.steps = {{Launch{}}};
  }

  Expectation run_source(std::string source, std::vector<BufferSpec> arguments) {
    test_case.source().text = std::move(source);
    test_case.buffers = std::move(arguments);
    return make_expectation(test_case, make_inputs(test_case), settings);
  }

  /// `definition` is a kernel from its parameters on.
  Expectation run(const std::string& definition, std::vector<BufferSpec> arguments) {
    return run_source("extern \"C\" __global__ void k" + definition, std::move(arguments));
  }

  /// The first buffer of a run that must complete.
  static Numbers first_buffer(const Expectation& expectation) {
    EXPECT_EQ(problem_of(expectation), "");
    EXPECT_EQ(expectation.fault_message, "");
    return expectation.buffers.empty() ? Numbers{} : numbers_in(expectation.buffers[0].values);
  }

  ScratchFolder scratch;
  ScopedVariable cache{"KERNDIFF_CACHE", scratch.path() / "cache"};
  Case test_case;
  HostSettings settings{{{"k"}}, "sm_80", {.seconds = 60}};
};

}  // namespace kerndiff
