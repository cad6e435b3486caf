#include "harness/toolkit/selection.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

class Selection : public InFolder {
 protected:
  Path add_library(const std::string& name, const std::string& version) {
    return write(
        name,
        "Cuda compilation tools, release %d.%d, Cuda compilation tools, release 1.1, V" + version);
  }

  std::vector<Toolkit> select(const std::string& set) {
    const std::vector<Release> catalogue{{{{1, 1, 5}}}, {{{1, 1, 20}}}, {{{1, 2, 0}}}};
    return select_toolkits(set, catalogue, ToolkitCache(folder() / "cache"));
  }
};

TEST_F(Selection, FindsTheHeadersOfEachLayout) {
  add_library("wheel12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "1.1.5");
  for (const std::string part :
       {"runtime/include/cuda_fp16.h", "cccl/include/a", "nvcc/include/b"}) {
    write("wheel12/nvidia/cuda_" + part, "");
  }
  EXPECT_EQ(toolkit_at(folder() / "wheel12").include_folders.size(), 3);

  add_library("conda/targets/x86_64-linux/lib/libnvrtc.so.13.0.88", "1.1.5");
  std::filesystem::create_symlink("targets/x86_64-linux/lib", folder() / "conda/lib64");
  const Path include = write("conda/targets/x86_64-linux/include/cuda_fp16.h", "").parent_path();
  write("conda/targets/x86_64-linux/include/cccl/a", "");
  EXPECT_THAT(toolkit_at(folder() / "conda").include_folders,
              ElementsAre(include, include / "cccl"));

  const Path library = add_library("usr/lib/x86_64-linux-gnu/libnvrtc.so.11.2", "1.1.5");
  write("usr/include/cuda_fp16.h", "");
  EXPECT_THAT(toolkit_at(library).include_folders, ElementsAre(folder() / "usr/include"));
}

TEST_F(Selection, FindsTheComponentsOfEachLayout) {
  struct Layout {
    const char* prefix;
    const char* version;
    const char* nvrtc;
    const char* nvvm;
    const char* libdevice;
    const char* nvjitlink;
  };
  // The two kinds of wheel share a folder, and must not take each other's libraries.
  for (const Layout& layout : {
           Layout{"site/nvidia/", "12.1.5", "cuda_nvrtc/lib", "cuda_nvcc/nvvm/lib64/libnvvm.so",
                  "cuda_nvcc/nvvm/libdevice", "nvjitlink/lib/libnvJitLink.so.12"},
           Layout{"site/nvidia/", "13.1.5", "cu13/lib", "cu13/lib/libnvvm.so.4",
                  "cu13/nvvm/libdevice", "cu13/lib/libnvJitLink.so.13"},
           Layout{"conda/", "12.1.5", "targets/x86_64-linux/lib", "nvvm/lib64/libnvvm.so.4",
                  "nvvm/libdevice", "targets/x86_64-linux/lib/libnvJitLink.so.12"},
           Layout{"usr/lib/", "12.1.5", "x86_64-linux-gnu", "x86_64-linux-gnu/libnvvm.so.4",
                  "nvidia-cuda-toolkit/libdevice", "x86_64-linux-gnu/libnvJitLink.so.12"},
       }) {
    const std::string prefix = layout.prefix;
    const Path nvrtc = add_library(prefix + layout.nvrtc + "/libnvrtc.so.1", layout.version);
    EXPECT_FALSE(toolkit_at(nvrtc).has(Component::nvvm)) << nvrtc;
    const Path nvvm = write(prefix + layout.nvvm, "");
    const Path libdevice = write(prefix + layout.libdevice + "/libdevice.10.bc", "");
    const Path nvjitlink = write(prefix + layout.nvjitlink, "");
    const Toolkit toolkit = toolkit_at(nvrtc);
    EXPECT_THAT((std::vector{toolkit.nvvm, toolkit.libdevice, toolkit.nvjitlink}),
                ElementsAre(nvvm, libdevice, nvjitlink));
  }
}

TEST_F(Selection, MixesVersionsAndPathsOldestFirst) {
  add_library("cache/1.1.20/lib/libnvrtc.so.1", "1.1.20");
  add_library("own/lib64/libnvrtc.so.1", "1.1.7");
  const std::vector<Toolkit> toolkits = select("1.1," + (folder() / "own").string());
  ASSERT_EQ(toolkits.size(), 2);
  EXPECT_EQ(toolkits[0].version.text(), "1.1.7");
  EXPECT_EQ(toolkits[0].origin, Origin::path);
  EXPECT_EQ(toolkits[1].origin, Origin::cache);
  EXPECT_EQ(select("").size(), 1);
}

TEST_F(Selection, SaysHowToGetWhatIsMissing) {
  add_library("cache/1.1.20/lib/libnvrtc.so.1", "1.1.20");
  EXPECT_EQ(error_of([&] { select("1.1..1.2"); }),
            "not installed: toolkit 1.1.5, 1.2.0; run `kerndiff toolkits install 1.1.5,1.2.0`");
  EXPECT_THAT(error_of([&] { select("1.3"); }), StartsWith("unknown toolkit '1.3'"));
}

TEST_F(Selection, RefusesAPathThatIsNotOneToolkit) {
  const auto refusal = [&](const Path& path) { return error_of([&] { select(path); }); };
  EXPECT_THAT(refusal(folder() / "absent"), HasSubstr("no such file or folder"));
  EXPECT_THAT(refusal(folder()), HasSubstr("no libnvrtc.so"));
  EXPECT_THAT(refusal(write("text", "hello")), HasSubstr("is damaged or is not NVRTC"));
  const std::string first = add_library("two/libnvrtc.so.12", "1.1.5");
  const std::string second = add_library("two/libnvrtc.so.13", "1.1.5");
  EXPECT_THAT(refusal(folder() / "two"), HasSubstr("give the path of one"));
  EXPECT_THAT(refusal(first + "," + second), HasSubstr("are both 1.1.5"));
}

TEST_F(Selection, FindsSystemCondaAndPipInstallations) {
  add_library("system/lib64/libnvrtc.so.1", "1.1.5");
  add_library("conda/lib/libnvrtc.so.1", "1.1.20");
  add_library("site/nvidia/cu13/lib/libnvrtc.so.1", "1.9.9");
  const ScopedVariable system("CUDA_HOME", folder() / "system");
  const ScopedVariable conda("CONDA_PREFIX", folder() / "conda");
  const ScopedVariable pip("PYTHONPATH", folder() / "site");
  const std::vector<Toolkit> toolkits = select("1.1.5,1.1.20,1.9");
  ASSERT_EQ(toolkits.size(), 3);
  EXPECT_EQ(toolkits[0].origin, Origin::system);
  EXPECT_EQ(toolkits[1].origin, Origin::conda);
  EXPECT_EQ(toolkits[2].origin, Origin::pip);
}

}  // namespace
}  // namespace kerndiff
