#pragma once

#include <algorithm>

#include "harness/case/manifest.hpp"
#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {

/// Runs `kerndiff new` on a copy of a kernel in kernels/, and reads back what it wrote.
class New : public Program {
 protected:
  Path copy_of(const std::string& name) const {
    return write(name, read_file(Path(KERNELS) / name));
  }

  void call(const Path& file, Words flags = {}) {
    source = file;
    manifest = Path(file).replace_extension(".json");
    if (std::ranges::count(flags, "--toolkit") == 0) {
      flags.insert(flags.end(), {"--toolkit", "13.0.88"});
    }
    if (!has_all_inputs && std::ranges::count(flags, "--inputs") == 0) {
      flags.insert(flags.end(), {"--inputs", "ordinary"});
    }
    flags.insert(flags.begin(), {"new", file});
    const Outcome outcome = run_program(command(flags));
    status = outcome.ending.code;
    // The output is wrapped, and a phrase may span lines.
    said = replaced(replaced(outcome.out + outcome.err, "\n  ", " "), "\n", " ");
    progress = outcome.err;
    made = exists(manifest) && status != 2 ? read_case(manifest) : Case{};
  }

  /// For a kernel whose manifest must run and pass.
  void make(const std::string& name, const Words& flags = {}) {
    call(copy_of(name), flags);
    EXPECT_EQ(status, 0) << said;
    EXPECT_THAT(said, HasSubstr("It runs, and passes"));
  }

  const BufferSpec& argument(std::string_view name) const {
    return made.buffers.at(std::ranges::find(made.buffers, name, &BufferSpec::name) -
                           made.buffers.begin());
  }

  std::size_t count(std::string_view name) const { return argument(name).count; }
  Bits value(std::string_view name) const { return std::get<Buffer>(argument(name).input)[0]; }

  /// The status of the manifest when the toolkit is given other code than the host build.
  std::string status_if_miscompiled(const std::string& right, const std::string& wrong) {
    const std::string text = read_file(source);
    EXPECT_THAT(text, HasSubstr(right));
    write_file(source, "#ifdef KERNDIFF_HOST_BUILD\n" + text + "#else\n" +
                           replaced(text, right, wrong) + "#endif\n");
    const Run result = run({manifest, "--arch", "sm_80"});
    write_file(source, text);
    return result.result().at("status");
  }

  /// Most tests are not about the further sets of inputs, which take time.
  bool has_all_inputs = false;
  Path source;
  Path manifest;
  int status = 0;
  std::string said;
  std::string progress;
  Case made;
};

}  // namespace kerndiff
