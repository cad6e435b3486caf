#include "harness/case/inputs.hpp"
#include "harness/case/npy.hpp"
#include "tests/scaffold/new_fixture.hpp"

namespace kerndiff {
namespace {

TEST_F(New, FlagsOverrideEachGuess) {
  make("saxpy.cu", {"--count", "77", "--block", "32", "--grid", "5", "--arg", "a=-2", "--arg",
                    "x=3..4", "--count", "y=100"});
  EXPECT_EQ(value("n"), 77);
  EXPECT_EQ(count("x"), 77);
  EXPECT_EQ(count("y"), 100);
  EXPECT_EQ(made.steps[0].launch.grid[0], 5);
  EXPECT_EQ(made.steps[0].launch.block[0], 32);
  EXPECT_EQ(to_double(ScalarType::f32, value("a")), -2);
  EXPECT_EQ(to_double(ScalarType::f32, std::get<Generator>(argument("x").input).first), 3);
}

TEST_F(New, AnArrayGivesAnInputAndTheSizes) {
  const Buffer array =
      generate({Generator::Kind::iota, 0, from_double(ScalarType::f32, 0.01)}, ScalarType::f32, 35);
  const Path file = write("data/in.npy", to_npy(array, {5, 7}));
  make("softmax.cu", {"--arg", "in=" + file.string()});
  EXPECT_EQ(value("rows"), 5);
  EXPECT_EQ(value("cols"), 7);
  EXPECT_EQ(std::get<Buffer>(argument("in").input), array);
  EXPECT_THAT(read_file(manifest), HasSubstr(R"({"file": "data/in.npy"})"));
}

TEST_F(New, ATemplateNeedsAnInstance) {
  call(copy_of("generic.cu"));
  EXPECT_EQ(status, 2);
  EXPECT_THAT(said, HasSubstr("'shift' is a template"));
  make("generic.cu", {"--kernel", "ops::shift<unsigned short, 3>"});
  EXPECT_EQ(argument("data").type, ScalarType::u16);
}

TEST_F(New, OptionsAndPathsGoIntoAManifestElsewhere) {
  write("headers/item.cuh", "using Item = TYPE;\n");
  const Path out = folder() / "cases/mine.json";
  call(write("k.cu", "#include <item.cuh>\n__global__ void k(Item* out) { out[threadIdx.x] = 7; }"),
       {"-DTYPE=short", "-I", folder() / "headers", "--out", out});
  EXPECT_EQ(status, 0) << said;
  EXPECT_THAT(read_file(out), AllOf(HasSubstr(R"("../k.cu")"), HasSubstr(R"(["../headers"])"),
                                    HasSubstr(R"("type": "i16")")));
}

TEST_F(New, AManifestIsReplacedOnlyOnRequest) {
  write("unguarded.json", "mine");
  call(copy_of("unguarded.cu"));
  EXPECT_EQ(status, 2);
  EXPECT_THAT(said, HasSubstr("--force"));
  EXPECT_EQ(read_file(manifest), "mine");
  make("unguarded.cu", {"--force"});
}

TEST_F(New, HostCodeGetsAdviceThatWorks) {
  call(copy_of("program.cu"), {"--toolkit", "12.8.61"});  // No package has its nvcc.
  EXPECT_EQ(status, 2);
  EXPECT_THAT(said, AllOf(HasSubstr("line 8 is host code"), HasSubstr("#ifndef __CUDACC_RTC__")));
  const std::string guarded =
      replaced(replaced(read_file(source), "__global__", "#endif\n__global__"), "int main",
               "#ifndef __CUDACC_RTC__\nint main");
  call(write("guarded.cu", "#ifndef __CUDACC_RTC__\n" + guarded + "#endif\n"));
  EXPECT_EQ(status, 0) << said;
}

TEST_F(New, BadInputIsRefusedAndWritesNothing) {
  const Path saxpy = copy_of("saxpy.cu");
  const Path doubles = write("doubles.npy", to_npy(Buffer::filled(ScalarType::f64, 4)));
  const std::vector<std::tuple<Path, Words, std::string>> mistakes{
      {folder() / "absent.cu", {}, "absent.cu"},
      {write("notes.txt", ""), {}, "is not a .cu, .cuh, .ll or .ptx file"},
      {write("empty.cu", ""), {}, "there is no kernel in it"},
      {write("broken.cu", "__global__ void k() { nonsense; }"), {}, "\"nonsense\" is undefined"},
      {saxpy, {"--kernel", "daxpy"}, "the source has saxpy"},
      {saxpy, {"--block", "64,64"}, "at most 1024 threads"},
      {saxpy, {"--grid", "0"}, "--grid 0: '0' is not a whole number"},
      {saxpy, {"--count", "99999999999"}, "from 1 to 4194304"},
      {saxpy, {"--count", "a=4"}, "'a' is no buffer"},
      {saxpy, {"--arg", "z=1"}, "it has n, a, x, y"},
      {saxpy, {"--arg", "n=1.5"}, "--arg n=1.5: "},
      {saxpy, {"--arg", "x=2..1"}, "the low one first"},
      {saxpy, {"--arg", "x=" + doubles.string()}, "doubles.npy"},
      {saxpy, {"--inputs", "odd"}, "'odd' is not one of ordinary, edges"},
      {saxpy, {"--option=-arch=sm_90"}, "give it with --arch"},
      {saxpy, {"--out", saxpy, "--force"}, "does not end in .json"},
      {copy_of("several.cu"), {"--out", folder() / "one.json"}, "among fill, root"}};
  for (const auto& [file, flags, message] : mistakes) {
    call(file, flags);
    EXPECT_EQ(status, 2) << said;
    EXPECT_THAT(said, HasSubstr(message));
  }
  EXPECT_THAT(find_paths(folder(), "*.json"), IsEmpty());
}

}  // namespace
}  // namespace kerndiff
