#include "reference/host/build.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/source.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "reference/host/compilers.hpp"
#include "reference/host/device_code.hpp"
#include "reference/host/preprocess.hpp"
#include "reference/host/rewrite.hpp"
#include "reference/host/unit.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr Limits compiler_limits{.seconds = 120};

using Flags = std::vector<std::string>;

constexpr auto code_flags = std::to_array<std::string_view>(
    {"-fPIC", "-fvisibility=hidden", "-fno-threadsafe-statics", "-fstack-clash-protection",
     // Every operation is the source's own, rounded as written.
     "-ffp-contract=off", "-fno-builtin", "-fno-math-errno",
     // What GPU code gets away with must work here too.
     "-fno-strict-aliasing", "-fpermissive", "-Wno-narrowing", "-w"});

constexpr auto link_flags =
    std::to_array<std::string_view>({"-shared", "-nodefaultlibs", "-lm", "-lc", "-lgcc"});

Flags flags_for(Instrument instrument, const Path& compiler) {
  // The plain build checks alignment, and C++20 defines every shift by less than the width.
  const std::string exceptions = "-fno-sanitize=alignment,shift-base,vptr";
  const auto with_undefined = [&](std::string_view sanitizer) -> Flags {
    return {"-O0", "-gdwarf-4", "-g1",
            fmt::format("-fsanitize={},undefined,float-cast-overflow", sanitizer), exceptions};
  };
  switch (instrument) {
    case Instrument::address:
      return with_undefined("address");
    case Instrument::memory: {
      Flags flags = with_undefined("memory");
      flags.insert(flags.end(), {"-fsanitize-memory-track-origins", "-fno-sanitize=function"});
      return flags;
    }
    case Instrument::accesses:
      // The worker supplies the sanitizer's hooks.
      return {"-O0", "-fwrapv", "-fsanitize=thread", "-Wl,--wrap=memcpy,--wrap=memset"};
    case Instrument::volatile_accesses:
      return {"-O0", "-fwrapv", "-fsanitize=thread", is_clang(compiler) ? "-mllvm" : "--param",
              is_clang(compiler) ? "-tsan-distinguish-volatile=1" : "tsan-distinguish-volatile=1"};
    case Instrument::none:
      break;
  }
  // A misaligned access must fault, as on a GPU, and what the host does otherwise than a GPU where
  // C++ leaves it undefined must be noted. The worker supplies the sanitizer's handlers.
  return {
      "-O1",
      "-fwrapv",
      "-fno-delete-null-pointer-checks",
      "-fsanitize=alignment,shift-exponent,float-cast-overflow",
      "-fno-sanitize-recover=alignment",
      "-Wl,--wrap=__ubsan_handle_shift_out_of_bounds,--wrap=__ubsan_handle_float_cast_overflow"};
}

/// Changes when the program is replaced. Its version is in the preprocessed text.
std::string identity_of(const Path& program) {
  return fmt::format("{} {} {}", fs::canonical(program).string(), fs::file_size(program),
                     fs::last_write_time(program).time_since_epoch().count());
}

std::string root_cause(const Outcome& outcome) {
  static const RE2 error_line(R"((?m)^.*\b[eE]rror: .*$)", RE2::Latin1);
  // Only the assembler writes "Error" with a capital.
  static const RE2 about_assembly(R"(\basm\b|: Error: )", RE2::Latin1);
  re2::StringPiece found;
  if (!error_line.Match(outcome.err, 0, outcome.err.size(), RE2::UNANCHORED, &found, 1)) {
    return "the host compiler " + describe(outcome.ending);
  }
  // The diagnostic speaks of the host's registers and instructions, which would only mislead.
  if (RE2::PartialMatch(found, about_assembly) ||
      outcome.err.find("<inline asm>") != std::string::npos) {
    return "the host cannot build inline PTX";
  }
  return "the host cannot build this source: " +
         printable(shortened({found.data(), found.size()}, 300));
}

Path cache_of(const HostSettings& settings) {
  return settings.cache.empty() ? cache_folder() / "host" : settings.cache;
}

SharedStorage storage_for(const Case& test_case, const Symbols& symbols, Instrument instrument) {
  if (!symbols.clusters.empty() || std::ranges::any_of(test_case.steps, [](const Step& step) {
        return step.launch.has_clusters() || step.launch.is_cooperative;
      })) {
    return SharedStorage::for_each_block;
  }
  const auto asks_what_is_shared = [](const Source& source) {
    return source.text.find("__isShared") != std::string::npos;
  };
  return instrument == Instrument::address &&
                 std::ranges::none_of(test_case.program.sources, asks_what_is_shared)
             ? SharedStorage::static_variable
             : SharedStorage::thread_local_variable;
}

bool shares_volatile_memory(const Source& source) {
  static const RE2 shared(R"(volatile[^;(){}]*(\*|__shared__)|__shared__[^;]*volatile)",
                          RE2::Latin1);
  return source.text.find("__shared__") != std::string::npos &&
         RE2::PartialMatch(source.text, shared);
}

/// The compiler with the flags for one case. All its files are in a scratch folder in the cache.
class Compiler {
 public:
  Compiler(const HostSettings& settings, Flags flags, Instrument instrument)
      : program_(settings.compiler.empty() ? usual_compiler() : settings.compiler),
        flags_(flags_for(instrument, program_)),
        scratch_(cache_of(settings)) {
    flags_.insert(flags_.end(), code_flags.begin(), code_flags.end());
    std::ranges::move(flags, std::back_inserter(flags_));
  }

  const Path& folder() const { return scratch_.path(); }
  Path file(std::string_view name) const { return scratch_.path() / name; }

  std::string identity() const { return identity_of(program_) + join(flags_, "\n"); }

  Outcome run(const std::vector<std::string>& more) const {
    Command command{{program_}, {"LC_ALL=C", "TMPDIR=" + scratch_.path().string()}};
    command.arguments.insert(command.arguments.end(), flags_.begin(), flags_.end());
    command.arguments.insert(command.arguments.end(), more.begin(), more.end());
    return run_program(command, compiler_limits);
  }

 private:
  Path program_;
  std::vector<std::string> flags_;
  ScratchFolder scratch_;
};

HostBuild compile_units(const Compiler& compiler, const std::vector<std::string>& texts,
                        const Path& cache) {
  const Path library = cache / (digest(compiler.identity() + join(texts, "")) + ".so");
  if (fs::exists(library)) {
    return {library};
  }
  std::vector<std::string> arguments{"-o", compiler.file("kernel.so")};
  for (const std::string& text : texts) {
    arguments.push_back(compiler.file(fmt::format("unit{}.ii", arguments.size())));
    write_file(arguments.back(), text);
  }
  arguments.insert(arguments.end(), link_flags.begin(), link_flags.end());
  if (const Outcome outcome = compiler.run(arguments); !outcome.ending.succeeded()) {
    return {.failure = root_cause(outcome)};
  }
  // A rename is atomic, so nobody sees half a file, and of two equal builds either may win.
  fs::rename(compiler.file("kernel.so"), library);
  return {library};
}

/// Where a link to the build lies, if that can be told without preprocessing, which costs much
/// beside a small kernel's compile for the GPU. It can where the case reads no header, not even by
/// a name that is spliced or pasted together. A cache that the caller names travels to other
/// installations, which these links would not serve.
std::optional<Path> link_to_build(const Case& test_case, const Unit& unit, const Compiler& compiler,
                                  const HostSettings& settings, SharedStorage storage) {
  static const RE2 may_read_header(R"(include|import|embed|\\\s|\?\?[=/]|##|%:|__DATE__|__TIME)",
                                   RE2::Latin1);
  static const std::string installation = [] {
    std::set<std::string> files{identity_of("/proc/self/exe")};
    for (const auto& file :
         fs::recursive_directory_iterator(installed_path("share/kerndiff/shim"))) {
      files.insert(file.is_regular_file() ? identity_of(file) : "");
    }
    return digest(fmt::format("{}", files));
  }();
  const ProgramSpec& program = test_case.program;
  if (!settings.cache.empty() || !program.has_one_source() || unit.is_for_nvcc ||
      RE2::PartialMatch(test_case.source().text + join(program.options, " "), may_read_header)) {
    return std::nullopt;
  }
  return cache_folder() / "host-by-source" /
         digest(fmt::format("{} {} {} {} {} {}", installation, compiler.identity(),
                            settings.symbols.kernels, settings.symbols.variables,
                            static_cast<int>(storage), unit.text));
}

}  // namespace

HostBuild build_for_host(const Case& test_case, const HostSettings& settings, FloatFolding folding,
                         Instrument instrument) {
  const Path shim = installed_path("share/kerndiff/shim");
  std::vector<Unit> units;
  for (const Source& source : test_case.program.sources) {
    units.push_back(make_unit(test_case, source, settings.arch, shim));
  }
  Flags flags{units[0].standard,
              folding == FloatFolding::forbidden ? "-frounding-math" : "-fno-rounding-math"};
  if (folding == FloatFolding::fused) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("fma")) {
      return {.failure = "this processor has no fused multiply-add"};
    }
    flags.emplace_back("-mfma");
#endif
    // g++ fuses only from -O2 on, and a vectorised sum keeps its products apart.
    flags.insert(flags.end(), {"-O2", "-ffp-contract=fast", "-fno-tree-vectorize"});
  }
  if (units.size() == 1) {
    // g++ then drops what the kernel does not reach, inline PTX and all.
    flags.emplace_back("-fwhole-program");
  }
  const Compiler compiler(settings, flags, instrument);
  const SharedStorage storage = storage_for(test_case, settings.symbols, instrument);
  const std::vector<Source>& sources = test_case.program.sources;
  const std::optional<Path> link = link_to_build(test_case, units[0], compiler, settings, storage);
  if (link && fs::exists(*link)) {
    return {.library = cache_of(settings) / fs::read_symlink(*link).filename(),
            .uses_volatile = shares_volatile_memory(sources[0])};
  }

  std::vector<std::string> texts;
  for (const Unit& unit : units) {
    auto [outcome, text] =
        preprocess(unit, compiler.folder(), [&](const Flags& more) { return compiler.run(more); });
    if (!outcome.ending.succeeded()) {
      return {.failure = root_cause(outcome)};
    }
    texts.push_back(std::move(text));
  }
  const std::vector<Exports> exports = exports_by_source(sources, texts, settings.symbols);
  DeviceCode code = test_case.program.uses_nvcc()
                        ? device_code_of(texts, shim, names_in(settings.symbols))
                        : DeviceCode{{texts}, std::ranges::any_of(sources, shares_volatile_memory)};
  HostBuild build;
  for (std::vector<std::string>& version : code.versions) {
    for (std::size_t index = 0; index < version.size(); ++index) {
      version[index] = rewrite_for_host(version[index], exports[index], storage);
    }
    build = compile_units(compiler, version, cache_of(settings));
    if (build.failure.empty()) {
      break;
    }
  }
  build.uses_volatile = code.says_volatile;
  if (link && build.failure.empty()) {
    std::error_code already_there;
    fs::create_directories(link->parent_path());
    fs::create_symlink(".." / Path("host") / build.library.filename(), *link, already_there);
  }
  return build;
}

std::optional<Path> worker_for(const HostSettings& settings, Instrument instrument) {
  if (instrument != Instrument::address && instrument != Instrument::memory) {
    return installed_path("libexec/kerndiff/kerndiff-host");
  }
  const Path body = installed_path("lib/kerndiff/libkerndiff-host.so");
  const Compiler compiler(settings, {}, instrument);
  Path worker = cache_of(settings) / (digest(compiler.identity() + body.string()) + ".worker");
  if (!fs::exists(worker)) {
    // An instrumented unit in the program is what tells MemorySanitizer to track origins.
    write_file(compiler.file("unit.cpp"), "void kerndiff_instrumented() {}\n");
    if (!compiler.run({compiler.file("unit.cpp"), body, "-o", compiler.file("worker")})
             .ending.succeeded()) {
      return std::nullopt;
    }
    fs::rename(compiler.file("worker"), worker);
  }
  return worker;
}

}  // namespace kerndiff
