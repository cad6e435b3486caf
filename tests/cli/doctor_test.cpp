#include "harness/toolkit/install.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

Toolkit installed(std::string_view version) {
  return ToolkitCache().find(Version::parse(version).value()).value();
}

/// Has a toolkit of its own to damage, made of links to the files of a real one.
class Doctor : public Program {
 protected:
  void SetUp() override {
    // kerndiff looks beside the file that a link to NVRTC leads to.
    fs::create_directories(root / "lib64");
    fs::copy(real.nvrtc, root / "lib64");
    link(real.builtins(), builtins);
    link(real.nvvm, nvvm);
    link(real.libdevice, libdevice);
    link(real.nvjitlink, nvjitlink);
  }

  static void link(const Path& target, const Path& name) {
    fs::remove(name);
    fs::create_directories(name.parent_path());
    fs::create_symlink(target, name);
  }

  /// Replaces the link, and leaves its target alone.
  static void cut_short(const Path& file) {
    const std::string start = read_file(file).substr(0, 200'000);
    fs::remove(file);
    write_file(file, start);
  }

  Outcome doctor(Words flags) {
    for (const auto& [flag, value] :
         {std::pair{"--toolkit", root.string()}, {"--driver", "emulator"}}) {
      if (std::ranges::count(flags, flag) == 0) {
        flags.insert(flags.end(), {flag, value});
      }
    }
    flags.insert(flags.begin(), "doctor");
    return run_program(command(flags));
  }

  /// "PART: FINDING; REMEDY" of the only problem.
  std::string problem(Words flags = {}) {
    flags.emplace_back("--json");
    const Outcome outcome = doctor(flags);
    EXPECT_EQ(outcome.ending.code, 2) << outcome.out << outcome.err;
    Words problems;
    const Json report = Json::parse(outcome.out);
    for (const Json& one : report.at("findings")) {
      if (one["health"] == "broken" || one["health"] == "foreign") {
        problems.push_back(one["part"].get<std::string>() + ": " +
                           one["finding"].get<std::string>() + "; " +
                           one["remedy"].get<std::string>());
      }
    }
    EXPECT_EQ(problems.size(), 1) << outcome.out;
    return problems.at(0);
  }

  const Toolkit real = installed("12.6.85");
  const Toolkit other = installed("12.2.140");
  const Path root = folder() / "cuda";
  const Path builtins = root / "lib64/libnvrtc-builtins.so.12.6";
  const Path nvvm = root / "nvvm/lib64/libnvvm.so.4";
  const Path libdevice = root / "nvvm/libdevice/libdevice.10.bc";
  const Path nvjitlink = root / "lib64/libnvJitLink.so.12";
};

TEST_F(Doctor, ASoundSetUpExits0AndSoDoesAReleaseWithoutAComponent) {
  const Outcome outcome = doctor({"--toolkit", "11.8," + root.string()});
  EXPECT_TRUE(outcome.ending.succeeded()) << outcome.out;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("NVRTC, builtins, libNVVM, libdevice, nvJitLink, sm_80 on emulator"),
                    HasSubstr("note    nvJitLink: the toolkit lacks nvJitLink\n"),
                    HasSubstr("Found no problem.")));
}

TEST_F(Doctor, NamesWhatIsWrongWithTheBuiltins) {
  link(other.builtins(), builtins);
  EXPECT_THAT(problem(), AllOf(StartsWith("builtins: "), HasSubstr("from another release"),
                               HasSubstr("libnvrtc-builtins.so.12.2")));
  cut_short(builtins);
  EXPECT_THAT(problem(), HasSubstr("builtins damaged"));
  fs::remove(builtins);
  EXPECT_THAT(problem(), AllOf(HasSubstr(builtins.string() + " is missing"),
                               HasSubstr("`kerndiff toolkits install 12.6`")));
}

TEST_F(Doctor, NamesWhatIsWrongWithLibdevice) {
  link(other.libdevice, libdevice);
  EXPECT_THAT(problem(), AllOf(StartsWith("libdevice: "), HasSubstr("from another release")));
  cut_short(libdevice);
  EXPECT_THAT(problem(), HasSubstr(libdevice.string() + " is damaged"));
  fs::remove(libdevice);
  EXPECT_THAT(problem(), HasSubstr("is missing; looked in " + libdevice.parent_path().string()));
}

TEST_F(Doctor, NamesALibraryThatIsDamagedOrFromAnotherRelease) {
  link(other.nvjitlink, nvjitlink);
  EXPECT_THAT(problem(), HasSubstr("nvJitLink is from another release, 12.2.140"));
  EXPECT_THAT(run({"routes/lto_scan", "--toolkit", root}).reason(), HasSubstr("another release"));
  link(real.nvjitlink, nvjitlink);
  cut_short(nvvm);
  EXPECT_THAT(problem(), StartsWith("libNVVM: " + nvvm.string() + " is damaged"));
}

TEST_F(Doctor, NamesAStubAnOldDriverADroppedArchAndAMissingToolkit) {
  EXPECT_THAT(problem({"--driver", installed_path("tests/libstub_driver.so")}),
              AllOf(HasSubstr("stub"), HasSubstr("install NVIDIA's driver")));
  EXPECT_THAT(problem({"--driver", "emulator:12.4"}),
              AllOf(HasSubstr("the toolkit gives PTX 8.5, and the driver is for CUDA 12.4"),
                    HasSubstr("use a toolkit up to 12.4")));
  EXPECT_THAT(problem({"--toolkit", "12.6,13.0", "--arch", "sm_50"}),
              AllOf(HasSubstr("has dropped sm_50"), HasSubstr("use an older toolkit")));
  const ScopedVariable cache("KERNDIFF_CACHE", folder() / "empty");
  EXPECT_THAT(problem({"--toolkit", "12.1.55"}), HasSubstr("`kerndiff toolkits install 12.1.55`"));
}

TEST_F(Doctor, AGpuIsTriedWithItsOwnArch) {
  const Outcome outcome = doctor({"--driver", installed_path("tests/libmock_gpu.so")});
  EXPECT_TRUE(outcome.ending.succeeded()) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("sm_86 on "));
  const ScopedVariable mood("MOCK_GPU", "crash");
  EXPECT_THAT(problem({"--driver", installed_path("tests/libmock_gpu.so")}), HasSubstr("SIGSEGV"));
}

TEST_F(Doctor, ARunReportsAMissingLibdeviceOnceAndOnlyIfItNeedsIt) {
  fs::remove(libdevice);
  const Run stopped = run({"routes", "--toolkit", root});
  EXPECT_EQ(stopped.status, 2);
  EXPECT_EQ(std::ranges::count(stopped.out + stopped.err, '\n'), 1);
  EXPECT_THAT(stopped.err, HasSubstr("unresolved function '__nv_fmodf' in case routes/ir_fmod: "
                                     "libdevice.10.bc is missing; looked in " +
                                     libdevice.parent_path().string()));
  EXPECT_EQ(run({"routes/ir_two_modules", "routes/ir_fmod_withheld", "--toolkit", root}).status, 0);
}

}  // namespace
}  // namespace kerndiff
