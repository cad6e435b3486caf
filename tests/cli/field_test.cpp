// The failures from the field, which docs/findings.md describes.

#include "harness/support/text.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

using ::testing::ContainsRegex;
using ::testing::Each;

class Field : public Program {
 protected:
  /// Copies the folder of a case of the suite, and returns the copy of its manifest after `edit`.
  std::string edited(const std::string& name, const std::function<void(Json&)>& edit) {
    const Path original = installed_path("share/kerndiff/cases/" + name + ".json");
    fs::copy(original.parent_path(), folder() / "copy");
    Json manifest = Json::parse(read_file(original));
    edit(manifest);
    return write("copy" / original.filename(), manifest.dump());
  }

  std::string without_expect(const std::string& name) {
    return edited(name, [](Json& manifest) { manifest.erase("expect"); });
  }

  static Words statuses(const Run& ran, const std::string& toolkit) {
    Words found;
    for (const Json& result : ran.file.at("results")) {
      if (result.at("toolkit") == toolkit) {
        found.push_back(result.at("status"));
      }
    }
    EXPECT_THAT(found, Not(IsEmpty())) << toolkit;
    return found;
  }

  static std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

  static std::size_t occurrences(const std::string& text, const std::string& part) {
    return (text.size() - replaced(text, part, "").size()) / part.size();
  }
};

TEST_F(Field, FloormodNamesTheFunctionTheMissingFileAndWhereItLooked) {
  const Toolkit real = ToolkitCache().find(Version::parse("12.4.127").value()).value();
  const Path root = folder() / "cuda";
  fs::create_directories(root / "lib64");
  fs::create_directories(root / "nvvm/lib64");
  // kerndiff looks beside the file that a link to NVRTC leads to.
  fs::copy(real.nvrtc, root / "lib64");
  fs::create_symlink(real.builtins(), root / "lib64" / real.builtins().filename());
  fs::create_symlink(real.nvvm, root / "nvvm/lib64/libnvvm.so.4");

  const Run ran = run({"field/floormod", "--toolkit", root});
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(occurrences(ran.out + ran.err, "\n"), 1);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("unresolved function '__nv_fmodf'"),
                             HasSubstr("libdevice.10.bc is missing; looked in " +
                                       (root / "nvvm/libdevice").string())));
}

// On the cubin route, this release's linker gives the cause only on stderr.
TEST_F(Field, FloormodWithLibdeviceWithheldSaysSoOnBothRoutes) {
  const Run ran = run({without_expect("field/floormod/no_libdevice"), "--toolkit", "12.4.127"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, StartsWith("FAIL no_libdevice: link: unresolved function '__nv_fmodf'"));
  EXPECT_THAT(ran.out, HasSubstr("link: Undefined reference to '__nv_fmodf'"));
  EXPECT_EQ(occurrences(ran.out, "it needs libdevice.10.bc, which the case withholds"), 2);
}

TEST_F(Field, FloormodWithLibdeviceIsRight) {
  const Run ran = run({"field/floormod", "--route", "ptx", "--toolkit", "12.4.127"});
  ASSERT_EQ(ran.file.at("results").size(), 6);
  EXPECT_THAT(statuses(ran, "12.4.127"), Each("pass")) << ran.out;
}

TEST_F(Field, PowOnSm50NamesEachRefusalOn12AndIsSkippedOn13) {
  const Run ran =
      run({"field/pow", "--arch", "sm_50", "--toolkit", "12.4.127,13.0.88", "--allow-no-launch"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(statuses(ran, "12.4.127"), Each("pass"));
  EXPECT_THAT(statuses(ran, "13.0.88"), Each("skip"));
  const std::string intrinsic = ": as expected: error: Unsupported intrinsic: llvm.pow.f32";
  EXPECT_THAT(ran.out, AllOf(HasSubstr("field/pow/llvm_pow" + intrinsic),
                             HasSubstr("field/pow/llvm_pow_no_libdevice" + intrinsic),
                             HasSubstr("unresolved function '__nv_powf': it needs libdevice.10.bc"),
                             HasSubstr(": the toolkit lacks sm_50\n")));
}

TEST_F(Field, PowIsCheckedInEachContext) {
  const Words plan{"field/pow/contexts", "--arch", "sm_80", "--driver",
                   installed_path("tests/libmock_gpu.so")};
  EXPECT_EQ(run(plan).result()["status"], "pass");
  const ScopedVariable stale("MOCK_GPU", "stale");
  const Run ran = run(plan);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(first_line(ran.out), HasSubstr("in context 2 of 3"));
}

TEST_F(Field, TheWorkaroundForPowIsMeasured) {
  const Run ran = run({"field/pow/workaround", "--toolkit", "13.3.33"});
  EXPECT_EQ(ran.status, 0);
  const auto row = [](const std::string& name, const std::string& ulp) {
    return ContainsRegex("workaround/" + name + " +13.3.33 +[0-9]+ +" + ulp + " +[^ ]+~");
  };
  EXPECT_THAT(ran.out, AllOf(row("powf", "1"), row("positive_base", "94"), row("zero_base", "NaN"),
                             row("negative_base", "NaN"), HasSubstr("a GPU's differ")));
}

TEST_F(Field, TheWorkaroundHeldToPowFailsAtSixOfItsEdges) {
  const Run ran = run({edited("field/pow/workaround_edges", [](Json& manifest) {
    manifest["args"][1]["expected"] = manifest["args"][0]["expected"];
  })});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(StartsWith("FAIL workaround_edges: workaround[2] is nan, not 1"),
                             HasSubstr("broken at 2, 3, 4, 5, 6, 7")));
}

TEST_F(Field, TheDuplicateIsTheFirstLineWhateverTheDriver) {
  const Run ran = run({without_expect("field/lattice/duplicate"), "--toolkit", "12.6.85",
                       "--driver", "emulator:12.2"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["error"]["code"], 6);
  for (const std::string& stream : {ran.out, ran.err}) {
    EXPECT_THAT(first_line(stream), HasSubstr("duplicate.cu(14): error: function \"equilibrium\" "
                                              "has already been defined"));
  }
  EXPECT_EQ(occurrences(ran.out, "never referenced"), 1);
  EXPECT_THAT(ran.out, HasSubstr("and 119 more"));
  const std::vector<Path> logs = find_paths(folder(), "out1/kerndiff-artifacts/duplicate/*.log");
  ASSERT_EQ(logs.size(), 1);
  const std::string log = read_file(logs[0]);
  EXPECT_EQ(occurrences(log.substr(0, log.find("already been defined")), "warning #177-D"), 120);
}

TEST_F(Field, TheEquilibriumRunsUnlessTheToolkitIsNewerThanTheDriver) {
  const Run ran =
      run({"field/lattice/*call=*", "--toolkit", "12.2.140,12.6.85", "--driver", "emulator:12.2"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(statuses(ran, "12.2.140"), Each("pass"));
  EXPECT_THAT(statuses(ran, "12.6.85"), Each("skip"));
  EXPECT_THAT(ran.out, HasSubstr("Skipped 10: the PTX is newer than the driver"));
  EXPECT_THAT(
      run_program(command({"doctor", "--toolkit", "12.6.85", "--driver", "emulator:12.2"})).out,
      AllOf(HasSubstr("the toolkit gives PTX 8.5, and the driver is for CUDA 12.2"),
            HasSubstr("update the driver, or use a toolkit up to 12.2")));
}

TEST_F(Field, TheEquilibriumIsACallOnlyWhereItsAxisSaysSo) {
  const Run ran = run({edited("field/lattice/moments", [](Json& manifest) {
    // A failure keeps its PTX.
    manifest["args"][0]["reference"] = "2 * density";
  })});
  ASSERT_EQ(ran.file.at("results").size(), 2);
  for (const Json& result : ran.file["results"]) {
    const std::string ptx =
        read_file(folder() / "out1" / result.at("artifacts").at(0).get<std::string>());
    EXPECT_EQ(ptx.find("call.uni") != std::string::npos, result["case"] == "moments+call=called");
  }
}

TEST_F(Field, TheTopologyDecidesARealCrashThoughThePlainStencilIsRight) {
  const Run ran =
      run({"field/stencil", "faults/cluster_stencil_segv", "--toolkit", "13.0.88,13.1.80"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(statuses(ran, "13.0.88"), Each("pass"));
  EXPECT_THAT(first_line(ran.out), HasSubstr("the compiler died of SIGSEGV"));
  EXPECT_THAT(ran.out, AllOf(HasSubstr("faults/cluster_stencil_segv: TOPOLOGY decides: it fails "
                                       "only when TOPOLOGY=bounded (2 of 4 combinations)"),
                             HasSubstr("(30 pass, 2 crash)")));
}

TEST_F(Field, AnErrorThatBecomesTheCrashIsErrorChanged) {
  const std::string too_long = edited("faults/cluster_stencil_segv", [](Json& manifest) {
    manifest["options"] = Words{"-DCELLS=16384"};
  });
  const Run ran = run({too_long, "--toolkit", "13.0.88,13.1.80"});
  ASSERT_EQ(ran.file.at("changes").size(), 2);
  for (const Json& change : ran.file["changes"]) {
    EXPECT_EQ(change["change"], "error-changed");
    EXPECT_THAT(change["case"].get<std::string>(), HasSubstr("TOPOLOGY=bounded"));
  }
  EXPECT_THAT(ran.out, ContainsRegex("\nerror-changed cluster_stencil_segv[^\n]*\n"
                                     " +13.0.88 +fail [^\n]*uses too much shared data[^\n]*\n"
                                     " +13.1.80 +crash +the compiler died of SIGSEGV"));
}

TEST_F(Field, AThousandAssertsAreOneMessageWithLineCountAndFirstThread) {
  const Run ran = run({"field/complex/all_but_one_complex"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(first_line(ran.out),
              AllOf(HasSubstr("ends as the host build does"), HasSubstr("store.cu:6"),
                    HasSubstr("block: [0,0,0], thread: [1,0,0]"), HasSubstr("(1023 threads)")));
  EXPECT_EQ(occurrences(ran.out + ran.err, "value.imaginary == 0"), 1);
}

TEST_F(Field, OnlyAnImaginaryPartThatIsNotZeroAsserts) {
  const Run ran = run({"field/complex"});
  EXPECT_THAT(statuses(ran, "13.0.88"), Each("pass"));
  Words asserting;
  for (const Json& result : ran.file.at("results")) {
    if (!result.at("error").is_null()) {
      asserting.push_back(result.at("case"));
    }
  }
  EXPECT_THAT(asserting,
              ElementsAre("field/complex/all_but_one_complex", "field/complex/one_complex"));
  EXPECT_THAT(ran.out, HasSubstr("block: [1,0,0], thread: [2,0,0]"));
}

}  // namespace
}  // namespace kerndiff
