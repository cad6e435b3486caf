// The samples were written by NumPy 2.4.6, those of bf16 and FP8 with ml_dtypes 0.7.0.

#include "harness/case/npy.hpp"

#include <fmt/core.h>

#include "harness/case/inputs.hpp"
#include "harness/case/manifest.hpp"
#include "harness/case/suite.hpp"
#include "harness/support/text.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Path sample(const std::string& name) {
  return Path(SAMPLES) / (name + ".npy");
}

class Npy : public InFolder {
 protected:
  Case read_argument(const std::string& keys) {
    write("k.cu", "");
    return read_case(write("k.json", R"({"source": "k.cu", "launch": {"grid": 1, "block": 1},
                                         "args": [{"name": "x", )" +
                                         keys + "}]}"));
  }

  /// The type and the elements.
  std::string input_from(const std::string& name, const std::string& keys = "") {
    write("x.npy", read_file(sample(name)));
    const Buffer values =
        std::get<Buffer>(read_argument(keys + R"("input": {"file": "x.npy"})").buffers[0].input);
    std::string text(name_of(values.type));
    for (std::size_t index = 0; index < values.size(); ++index) {
      text += ' ' + to_decimal(values.type, values[index]);
    }
    return text;
  }

  std::string refusal_of(const std::string& contents, const std::string& keys = "") {
    write("x.npy", contents);
    return error_of([&] { read_argument(keys + R"("expected": {"file": "x.npy"})"); });
  }

  std::string matrix = read_file(sample("f32_matrix"));
};

TEST_F(Npy, TypeAndLengthComeFromTheFile) {
  EXPECT_EQ(input_from("f32_matrix"), "f32 1 2.5 -0 inf 5 6");
  EXPECT_EQ(input_from("f64_version_2"), "f64 0.1 -2");
  EXPECT_EQ(input_from("u64_version_3"), "u64 18446744073709551615");
  EXPECT_EQ(input_from("bool"), "u8 1 0 1");
  EXPECT_EQ(input_from("bfloat16"), "bf16 1 -2.5");
  EXPECT_EQ(input_from("float8_e4m3fn"), "e4m3 1 -448 0.001953125 nan");
  EXPECT_EQ(input_from("float8_e5m2"), "e5m2 1 -57344 0.75 inf");
  EXPECT_EQ(input_from("complex64_big_endian"), "f32 1 2 3 -4");
}

TEST_F(Npy, ElementsComeInCsOrderWhateverTheFiles) {
  std::string counting = "i16";
  for (int number = -3; number < 21; ++number) {
    counting += fmt::format(" {}", number);
  }
  EXPECT_EQ(input_from("i16_big_endian_fortran"), counting);
}

TEST_F(Npy, WhatIsWrittenIsWhatNumPyWrites) {
  const NpyArray array = read_npy(sample("f32_matrix"), ScalarType::f32, mebibyte);
  EXPECT_EQ(to_npy(array.values, array.shape), matrix);
  EXPECT_THAT(to_npy(array.values), HasSubstr("'shape': (6,)"));
}

TEST_F(Npy, EveryTypeComesBackAsItWasSaved) {
  for (const std::string_view name : names_of(ScalarType{})) {
    const Buffer values{*from_name<ScalarType>(name), "sixteen bytes \xff."};
    EXPECT_EQ(read_npy(write("x.npy", to_npy(values)), values.type, mebibyte).values, values);
  }
}

TEST_F(Npy, TheContentsCountInTheHash) {
  const auto hash_with = [&](const std::string& contents) {
    write("x.npy", contents);
    return read_argument(R"("input": {"file": "x.npy"})").hash;
  };
  const std::string first = hash_with(matrix);
  EXPECT_EQ(hash_with(matrix), first);
  EXPECT_NE(hash_with(replaced(matrix, "\xc0\x40", "\xc0\x41")), first);
}

TEST_F(Npy, ASuiteHoldsNoElementsAndNoticesAFileThatChanges) {
  for (const char* name : {"f32_matrix", "i16_big_endian_fortran", "complex64_big_endian"}) {
    write("x.npy", read_file(sample(name)));
    const BufferSpec whole =
        read_argument(R"("input": {"file": "x.npy"}, "expected": {"file": "x.npy"})").buffers[0];
    const BufferSpec lazy = select_cases(std::array{folder().string()}, {}).at(0).buffers[0];
    EXPECT_TRUE(std::holds_alternative<ArrayFile>(lazy.input));
    EXPECT_TRUE(std::holds_alternative<ArrayFile>(*lazy.expected));
    const Buffer values = input_of(whole);
    EXPECT_EQ(input_of(lazy), values);
    EXPECT_EQ(expected_of(lazy), values);
    // Stored results hold case hashes, which are made of this.
    EXPECT_THAT(lazy.files_digest,
                StartsWith(digest(values.bytes) + std::string(name_of(values.type))));

    write("x.npy", to_npy(Buffer::filled(values.type, values.size())));
    EXPECT_THAT(error_of([&] { input_of(lazy); }),
                AllOf(HasSubstr("the 'input' of 'x': "), HasSubstr("x.npy: it has changed")));
  }
}

TEST_F(Npy, ABadFileIsRefusedWithItsCause) {
  EXPECT_THAT(refusal_of(matrix, R"("type": "f64", )"),
              AllOf(HasSubstr("k.json: args[0].expected.file: "),
                    HasSubstr("x.npy: it holds f32, but the buffer's type is f64")));
  EXPECT_THAT(refusal_of(matrix, R"("type": "bf16", )"), HasSubstr("bit patterns as uint16"));
  EXPECT_THAT(refusal_of(matrix, R"("count": 7, )"), HasSubstr("the array has 6 elements"));
  const auto with_shape = [&](const std::string& shape) {
    return replaced(matrix, "(2, 3), }" + std::string(shape.size() - 6, ' '), shape + ", }");
  };
  for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "ends too early"},
           {matrix.substr(0, 40), "ends too early"},
           {"1.0, 2.0, 3.0\n", "not a .npy file"},
           {"PK\3\4 and so on", "an archive"},
           {replaced(matrix, "NUMPY\1", "NUMPY\4"), "version 4"},
           {matrix.substr(0, matrix.size() - 1), "needs 24 bytes of data, but it has 23"},
           {matrix + matrix, "needs 24 bytes of data"},
           {with_shape("(2, 0)"), "is empty"},
           {with_shape("(2,-3)"), "no valid 'shape'"},
           {with_shape("(8192, 8193)"), "past the limit of 256 MiB"},
           {with_shape("(4294967296, 4294967296)"), "past the limit of 256 MiB"},
           {read_file(sample("structured")), "structured"},
           {read_file(sample("text")), "'<U2' is none of kerndiff's types"}}) {
    EXPECT_THAT(refusal_of(contents), HasSubstr(cause));
  }
  EXPECT_THAT(error_of([&] { read_argument(R"("input": {"file": "gone.npy"})"); }),
              HasSubstr("gone.npy: there is no such file"));
}

}  // namespace
}  // namespace kerndiff
