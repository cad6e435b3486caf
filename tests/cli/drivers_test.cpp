// Real drivers' JIT compilers, which need no GPU.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class RealDrivers : public Program {
 protected:
  static Outcome call(const Words& arguments) { return run_program(command(arguments)); }

  /// On a machine with a GPU too, only the compilers get the code.
  Run on(const std::string& drivers, Words arguments) {
    arguments.insert(arguments.end(), {"--driver", drivers});
    if (std::ranges::count(arguments, "--toolkit") == 0) {
      arguments.insert(arguments.end(), {"--toolkit", "11.8.89"});
    }
    return run(arguments);
  }

  static Path folder_of(const std::string& version) { return cache_folder() / "drivers" / version; }

  /// A folder with the libcuda of 550 and, under the name of its JIT compiler, any library.
  Path driver_with_jit(const Path& library) {
    const Path copy = write("copy/README", "").parent_path();
    std::filesystem::copy(folder_of("550.163.01") / "libcuda.so.550.163.01", copy);
    std::filesystem::create_symlink(library, copy / "libnvidia-ptxjitcompiler.so.550.163.01");
    return copy;
  }

  const std::string crashing = "errors/load_target_missing";
  const std::string plain = "errors/load_target_missing_twin";
};

TEST_F(RealDrivers, TheListSaysWhatIsInstalledAndAMissingOneHasARemedy) {
  EXPECT_THAT(call({"drivers", "list"}).out,
              ::testing::ContainsRegex("550.163.01 +CUDA 12.4 +installed"));
  const Outcome missing = run_program({command({"run", plain, "--driver", "590", "--dry-run",
                                                "--toolkit", cache_folder() / "toolkits/13.0.88"})
                                           .arguments,
                                       {"KERNDIFF_CACHE=" + folder().string()}});
  EXPECT_EQ(missing.ending.code, 2);
  EXPECT_THAT(missing.err, HasSubstr("kerndiff drivers install 590.48.01"));
  EXPECT_EQ(call({"drivers", "install", "123"}).ending.code, 2);
}

TEST_F(RealDrivers, WithoutAGpuAVersionMeansItsCompilerAndThenTheEmulator) {
  const ScopedVariable no_gpu("CUDA_VISIBLE_DEVICES", "");
  const Run ran = on(exists(Path("/dev/nvidiactl")) ? "jit:550" : "550", {plain});
  ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("its machine code was not run"));
  EXPECT_EQ(ran.result().at("driver_version"), "550.163.01");
  EXPECT_EQ(ran.result().at("verified"), "run");
  EXPECT_GT(ran.result().at("measurements").at("registers"), 0);
  EXPECT_EQ(ran.file.at("drivers").at(0).at("jit_file"),
            canonical(folder_of("550.163.01") / "libnvidia-ptxjitcompiler.so.550.163.01").string());
}

TEST_F(RealDrivers, ACrashIsAResultAndAChangeBetweenNeighbours) {
  const Run ran = on("jit:550,jit:525", {crashing, plain});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(StartsWith("CRASH " + crashing + ": the driver"), HasSubstr("SIGSEGV"),
                             HasSubstr("What differs by driver")));
  const Json& change = ran.file.at("changes").at(0);
  EXPECT_EQ(change.at("change"), "fixed");
  EXPECT_EQ(change.at("from"), "525.147.05");
  EXPECT_EQ(change.at("to"), "550.163.01");
  EXPECT_EQ(on("jit:550,jit:525", {crashing, plain, "--known", "built-in"}).status, 0);
}

TEST_F(RealDrivers, BisectAndBlameNameTheDriver) {
  EXPECT_THAT(call({"bisect", crashing, "--toolkit", "11.8.89", "--driver",
                    "jit:525,jit:535.216.03,jit:550"})
                  .out,
              StartsWith(crashing + " was fixed between jit:525.147.05 and jit:535.216.03"));
  const Outcome blamed =
      call({"blame", crashing, "--toolkit", "13.0.88", "--driver", "jit:525", "--json"});
  EXPECT_EQ(Json::parse(blamed.out).at("side"), "back-half");
}

TEST_F(RealDrivers, PtxThatIsTooNewIsASkipAndADriverWithNothingElseIsNoPass) {
  const Run ran = on("jit:535.216.03,jit:550", {"basics/saxpy", "--toolkit", "12.4.127"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, HasSubstr("no kernel was launched with driver 535.216.03"));
  EXPECT_THAT(ran.reason(), HasSubstr("the PTX is newer than the driver"));
  EXPECT_EQ(ran.file.at("results").at(1).at("status"), "pass");
}

TEST_F(RealDrivers, ACompilerThatHangsIsATimeout) {
  std::string ptx =
      ".version 7.0\n.target sm_80\n.address_size 64\n.entry k(.param .u64 p) {\n"
      ".reg .u64 %a; .reg .f64 %x;\nld.param.u64 %a, [p]; ld.f64 %x, [%a];\n";
  for (int line = 0; line < 100000; ++line) {
    ptx += "div.rn.f64 %x, 3.0, %x;\n";
  }
  write("slow.ptx", ptx + "st.f64 [%a], %x; }\n");
  const Run ran = on("jit:550", {write("slow.json", R"({"source": "slow.ptx"})"), "--timeout", "1",
                                 "--retries", "0"});
  EXPECT_EQ(ran.result().at("status"), "timeout");
  EXPECT_EQ(ran.result().at("error").at("stage"), "load");
}

TEST_F(RealDrivers, ACompilerWithoutTheDocumentedCallsIsRefused) {
  const Path copy = driver_with_jit(installed_path("tests/libstub_driver.so"));
  const Run ran = on("jit:" + copy.string(), {plain});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("does not export the nvPTXCompiler calls"));
}

TEST_F(RealDrivers, AnotherVersionsCompilerIsRefused) {
  const Path copy =
      driver_with_jit(folder_of("525.147.05") / "libnvidia-ptxjitcompiler.so.525.147.05");
  EXPECT_THAT(on("jit:" + copy.string(), {plain}).err,
              HasSubstr("it is 550.163.01, but would get the JIT compiler of 525.147.05"));
}

TEST_F(RealDrivers, AFolderThatIsUpgradedStillPairsWithItsBaseline) {
  const Path link = folder() / "current";
  const std::string driver = "jit:" + link.string();
  std::filesystem::create_directory_symlink(folder_of("525.147.05"), link);
  on(driver, {crashing, plain, "--out", folder() / "monday"});
  std::filesystem::remove(link);
  std::filesystem::create_directory_symlink(folder_of("550.163.01"), link);
  const Run tuesday = on(driver, {crashing, plain, "--baseline", folder() / "monday"});
  EXPECT_EQ(tuesday.status, 0);
  EXPECT_THAT(tuesday.out, HasSubstr("the baseline had version 525.147.05"));
  ASSERT_EQ(tuesday.file.at("changes").size(), 1);
  EXPECT_EQ(tuesday.file.at("changes").at(0).at("change"), "fixed");

  const Run merged =
      run_into_new_folder(command({"merge", folder() / "monday", folder() / "out2"}));
  EXPECT_EQ(merged.file.at("results").size(), 4) << merged.err;
  EXPECT_EQ(merged.file.at("changes").at(0).at("between_drivers"), true);
}

TEST_F(RealDrivers, AStagedRunIsFinishedOnThem) {
  const Path job = folder() / "job";
  call({"run", crashing, plain, "--toolkit", "11.8.89", "--compile-only", "--out", job});
  const Run ran =
      run_into_new_folder({{job / "bin/kerndiff", "finish", job, "--driver", "jit:525,jit:550"}});
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_EQ(ran.result().at("status"), "crash");
  EXPECT_EQ(ran.file.at("results").at(1).at("status"), "pass");
}

}  // namespace
}  // namespace kerndiff
