#include "harness/model/identity.hpp"

#include "harness/jit/diagnostics.hpp"
#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

using Pairs = std::vector<std::pair<const char*, const char*>>;

std::string identity(const char* line) {
  return identity_of(read_log(line, Stage::compile, Tool::nvvm, true).at(0));
}

TEST(Identity, IgnoresPathsPtxLinesAndAddedDetail) {
  for (const auto& [one, other] : Pairs{
           {"/a/12.4/x.h(3): error: bad", "/b c/13.0/x.h(90): error: bad"},
           {"k.cu(1): error: cannot open \"/a b/c/x.h\"", "k.cu(1): error: cannot open \"/d/x.h\""},
           {"ptxas application ptx input, line 63; error   : no",
            "ptxas application ptx input, line 25; error   : no"},
           {"ptxas fatal   : non-ASCII on line 26", "ptxas fatal   : non-ASCII on line 27"},
           {"k.cu(9): error: \"f(int)\" is defined",
            "k.cu(9): error: \"f(int)\" is defined (previous definition at line 2)"},
           {"k.cu(2): error: incomplete type is not allowed",
            "k.cu(2): error: incomplete type \"int []\" is not allowed"},
           {"nvrtc: error: invalid value for --std (-std)",
            "nvrtc: error: invalid value for --std(-std)"},
           {"LLVM ERROR: cycle", "cycle"},
           {"k.cu(3): Warning: local", "warning: k.cu:3:1: local"},
       }) {
    EXPECT_EQ(identity(one), identity(other));
  }
}

TEST(Identity, KeepsWhatTellsErrorsApart) {
  for (const auto& [one, other] : Pairs{
           {"k.cu(3): error: bad", "k.cu(4): error: bad"},
           {"k.cu(3): error: bad", "k.cu(3): warning: bad"},
           {"k.cu(3): error: \"x\" is undefined", "k.cu(3): error: \"y\" is undefined"},
           {"k.cu(3): error: no \"f(int)\"", "k.cu(3): error: no \"f(float)\""},
           {"ptxas error   : needs sm_90", "ptxas error   : needs sm_80"},
       }) {
    EXPECT_NE(identity(one), identity(other));
  }
  const Failure segv{.kind = Failure::Kind::crash, .code_name = "SIGSEGV"};
  const Failure abort{.kind = Failure::Kind::crash, .code_name = "SIGABRT"};
  EXPECT_NE(identity_of(segv), identity_of(abort));
}

Compilation fault(std::string_view version, const std::string& name) {
  return compile(version, built_in("faults/" + name), {"sm_80", Route::cubin});
}

TEST(Identity, AnErrorThatGainsASuffixStaysTheSame) {
  const Compilation older = fault("12.4.127", "duplicate_after_warnings");
  const Compilation newer = fault("12.6.85", "duplicate_after_warnings");
  EXPECT_NE(older.failure.value().message, newer.failure.value().message);
  EXPECT_EQ(identity_of(*older.failure), identity_of(*newer.failure));
  EXPECT_GT(warning_identities(older.diagnostics).size(), 100);
  EXPECT_EQ(warning_identities(older.diagnostics), warning_identities(newer.diagnostics));
}

TEST(Identity, ARewordedErrorDiffers) {
  const auto of = [](const char* version) {
    return identity_of(fault(version, "atomic_order_reworded").failure.value());
  };
  EXPECT_EQ(of("12.2.140"), of("12.6.85"));
  EXPECT_NE(of("12.6.85"), of("13.0.88"));
  EXPECT_EQ(of("13.0.88"), of("13.3.33"));
}

TEST(Identity, ANewWarningShows) {
  const auto of = [](const char* version) {
    return warning_identities(fault(version, "double4_deprecated").diagnostics);
  };
  EXPECT_THAT(of("12.6.85"), IsEmpty());
  EXPECT_THAT(of("13.0.88"), ::testing::Contains(HasSubstr("double4")));
  EXPECT_EQ(of("13.0.88"), of("13.3.33"));
}

}  // namespace
}  // namespace kerndiff
