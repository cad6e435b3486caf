#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

TEST(JoinPtx, PtxasTakesWhatItMakesOfEveryBuild) {
  for (const char* version : {"12.2.140", "13.3.33"}) {
    const Compiler compiler(installed(version));
    for (const char* name : {"routes/linked_cuda", "routes/linked_three_languages"}) {
      for (const Build build : {Build::own, Build::debug, Build::with_lines}) {
        const Case joined{
            .program = {
                {{"/joined.ptx", compiler.compile(built_in(name), {"sm_80"}, generous, build).ptx,
                  Language::ptx}}}};
        const Compilation cubin = compiler.compile(joined, {"sm_80", Route::cubin}, generous);
        EXPECT_THAT(cubin.cubin, StartsWith("\177ELF")) << name << version << cubin.log;
      }
    }
  }
}

}  // namespace
}  // namespace kerndiff
