#include "harness/jit/signature.hpp"

#include "harness/model/steps.hpp"
#include "harness/model/symbol_names.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

constexpr std::string_view ptx = R"(
  // .entry commented_out(.param .u32 a)
  .file 1 "/folder/*/k.cu"
  .visible .entry plain(.param .u64 .ptr .align 1 a, .param .f32 b, .param .align 4 .b8 c[12]) {}
  .visible .entry _ZN2ns3boxIiLi5EEEvPT_(.param .u64 a) {}
  /* the end */ .visible .entry bare {})";

const BufferSpec buffer{"out", f32, false, 4};
const BufferSpec number{"scale", f32, true, 1};
const BufferSpec triple{"triple", i32, true, 3};

KernelChoice choose(const std::string& kernel, const std::vector<BufferSpec>& arguments,
                    std::string_view code = ptx) {
  const auto [symbols, problem] = bind_symbols(
      {.kernel = kernel, .buffers = arguments, .steps = {Step{}}}, {.ptx = std::string(code)});
  return {symbols.kernels.empty() ? "" : symbols.kernels[0], problem};
}

TEST(Signature, ANameMayLeaveOutItsTags) {
  const std::string code = ".entry _ZN4main4fillB2v1Ev() {} .entry other() {}";
  for (const char* name : {"main::fill", "main::fill[abi:v1]"}) {
    EXPECT_EQ(choose(name, {}, code).symbol, "_ZN4main4fillB2v1Ev");
  }
}

TEST(Signature, FindsAKernelBySymbolOrSourceName) {
  EXPECT_EQ(choose("plain", {buffer, number, triple}).problem, "");
  EXPECT_EQ(choose("ns::box<int,5>", {buffer}).symbol, "_ZN2ns3boxIiLi5EEEvPT_");
  EXPECT_EQ(choose("_ZN2ns3boxIiLi5EEEvPT_", {buffer}).problem, "");
  EXPECT_EQ(choose("", {}, ".entry only() {}").symbol, "only");
}

TEST(Signature, ALastingNameFindsItsKernelInAnotherFolderOrRelease) {
  struct Row {
    std::string recorded, name, later;
  };
  const std::vector<Row> rows{
      {"_ZN15_GLOBAL__N__one4anonEv", "anon", "_ZN15_GLOBAL__N__two4anonEv"},
      {"__nv_static_4__one__Z2stv", "st", "_Z2stv"},
      {"_Z2ovPi", "ov(int*)", "_Z2ovPi"},
      {"_Z2ovPf", "ov(float*)", "_Z2ovPf"},
      {"_Z2fnIZ4mainEUliE_EvT_", "fn<main::{lambda(int)#1}>(main::{lambda(int)#1})",
       "_Z2fnIZ4mainEUliE_EvT_"},
      {"_ZN3cub16CUB_300001_SM_804scanIiEEvv", "cub::scan<int>()",
       "_ZN3cub15_V_300104_SM_904scanIiEEvv"}};
  std::vector<std::string> recorded;
  std::vector<Kernel> kernels;
  for (const Row& row : rows) {
    recorded.push_back(row.recorded);
    kernels.push_back({row.later});
  }
  for (const Row& row : rows) {
    EXPECT_EQ(lasting_name(row.recorded, recorded), row.name);
    EXPECT_EQ(choose_kernel(row.name, kernels, {}).symbol, row.later);
    EXPECT_EQ(choose_kernel(row.recorded, kernels, {}).symbol, row.later);
    EXPECT_TRUE(name_expressions_of({.kernel = row.name}).empty());
  }
}

TEST(Signature, ListsTheKernelsIfTheChoiceIsUnclear) {
  EXPECT_EQ(choose("", {}).problem, "'kernel' must name one of plain, ns::box<int, 5>, bare");
  EXPECT_THAT(choose("other", {}).problem,
              StartsWith("there is no kernel 'other'; the source has"));
  EXPECT_THAT(choose("", {}, "").problem, StartsWith("the source has no kernel"));
}

TEST(Signature, SaysHowTheArgumentsDoNotFit) {
  EXPECT_EQ(choose("plain", {buffer}).problem,
            "kernel 'plain' takes 3 parameters, but 'args' lists 1");
  EXPECT_EQ(choose("plain", {buffer, {"in", f32, false, 4}, triple}).problem,
            "args[1] 'in' is a buffer, but kernel 'plain' takes a .f32 of 4 bytes there");
  EXPECT_EQ(choose("plain", {number, number, triple}).problem,
            "args[0] 'scale' is 1 value of type f32 (4 bytes), but kernel 'plain' takes a pointer "
            "there");
  EXPECT_THAT(choose("plain", {buffer, {"n", i32, true, 1}, triple}).problem,
              StartsWith("args[1] 'n' is 1 value of type i32"));
  EXPECT_THAT(choose("plain", {buffer, number, number}).problem, HasSubstr("a struct of 12 bytes"));
}

}  // namespace
}  // namespace kerndiff
