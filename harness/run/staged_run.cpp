#include "harness/run/staged_run.hpp"

#include <atomic>
#include <cereal/types/memory.hpp>

#include "harness/case/array_file.hpp"
#include "harness/execute/reference_cache.hpp"
#include "harness/model/sweep.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/pack.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/file_digest.hpp"
#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

/// A long log has a file of its own, and the folder's code does not change with the headers.
template <class Archive>
void serialize(Archive& archive, Compilation& stored) {
  auto& [failure, ptx, cubin, log, whole_log, diagnostics, entry, gpu_cubin, headers] = stored;
  archive(failure, ptx, cubin, log, diagnostics, entry, gpu_cubin);
}

namespace {

namespace fs = std::filesystem;

using StoredPlan = std::pair<Matrix, std::vector<ToolkitRecord>>;

constexpr std::string_view plan_file = "staged/plan";
/// The encoding is private to one build, which is why the folder carries that build.
constexpr std::string_view program_file = "staged/program";

std::string code_file(const Job& job, Build build) {
  return fmt::format("staged/{}/code-{}-{}-{}-{}", job.test_case, job.toolkit, job.target.arch,
                     name_of(job.target.route), static_cast<int>(build));
}

std::string reference_code_file(const Job& job, Build build) {
  return fmt::format("staged/{}/reference-{}-{}-{}", job.test_case, job.target.arch,
                     name_of(job.target.route), static_cast<int>(build));
}

std::string elsewhere_file(const Job& job) {
  return code_file(job, Build::debug) + ".elsewhere";
}

std::string refusal_file(const Job& job) {
  return code_file(job, Build::own) + ".refused";
}

std::string log_file(const Job& job) {
  return code_file(job, Build::own) + ".log";
}

std::string expectation_file(const Matrix& matrix, const Job& job, const std::string& entry) {
  return fmt::format("staged/{}/expected-{}", job.test_case,
                     digest(expectation_key(matrix.cases[job.test_case], job, entry)));
}

/// The run is finished elsewhere, so its arrays go along. Their paths then start from `folder`.
void take_arrays_along(Matrix& matrix, const Path& folder) {
  for (Case& test_case : matrix.cases) {
    for (ArrayFile* file : array_files_in(test_case)) {
      const Path copy = fmt::format("staged/arrays/{}-{}.npy", file->digest, name_of(file->type));
      if (!fs::exists(folder / copy)) {
        write_file(folder / copy, to_npy(read_array(*file)));
      }
      file->path = copy;
    }
  }
}

/// Stores what another supplier gives.
class Recorder : public Supplier {
 public:
  Recorder(const Matrix& matrix, const Supplier& source, Path folder)
      : matrix_(matrix), source_(source), folder_(std::move(folder)) {}

  std::optional<Compilation> compile(const Job& job, Build build) const override {
    const std::optional<Compilation> code = source_.compile(job, build);
    store_value(folder_ / code_file(job, build), code);
    if (build == Build::own) {
      if (code->whole_log) {
        code->whole_log->copy_to(folder_ / log_file(job));
      }
      ++compiles_;
      failed_ += code->failure ? 1 : 0;
    }
    return code;
  }

  std::optional<Compilation> compile_reference(const Job& job, Build build) const override {
    const std::optional<Compilation> code = source_.compile_reference(job, build);
    store_value(folder_ / reference_code_file(job, build), code);
    return code;
  }

  std::optional<OtherRelease> compile_elsewhere(const Job& job) const override {
    const std::optional<OtherRelease> other = source_.compile_elsewhere(job);
    store_value(folder_ / elsewhere_file(job), other);
    return other;
  }

  Compilation assemble(const Job& job, const std::string& ptx) const override {
    Compilation assembled = source_.assemble(job, ptx);
    if (assembled.failure) {
      store_value(folder_ / refusal_file(job), assembled);
    }
    return assembled;
  }

  Expectation expect(const Job& job, const std::string& entry,
                     std::span<const Buffer> inputs) const override {
    Expectation expectation = source_.expect(job, entry, inputs);
    store_value(folder_ / expectation_file(matrix_, job, entry), expectation);
    return expectation;
  }

  std::vector<ToolkitRecord> toolkits() const override { return source_.toolkits(); }

  StagingCounts counts() const { return {compiles_, failed_}; }

 private:
  const Matrix& matrix_;
  const Supplier& source_;
  Path folder_;
  mutable std::atomic<std::size_t> compiles_ = 0;
  mutable std::atomic<std::size_t> failed_ = 0;
};

}  // namespace

StagingCounts stage_run(const Matrix& matrix, const Supplier& supplier, unsigned threads,
                        const Path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("{} is not empty; a compiled run needs a folder of its own", folder.string());
  }
  const Path destination = resolved_folder(folder);
  const ScratchFolder scratch(destination.parent_path());
  const Path draft = scratch.path() / "draft";
  pack_program(draft);

  Matrix stored = matrix;
  stored.default_arch = portable_arch;
  stored.drivers.resize(1);  // The plan has a job only for code that some driver would run.
  const Recorder recorder(stored, supplier, draft);
  rehearse_matrix(stored, recorder, threads);
  stored.drivers.clear();
  take_arrays_along(stored, draft);
  store_value(draft / plan_file, StoredPlan{stored, supplier.toolkits()});
  write_file(draft / program_file, program_digest());
  fs::rename(draft, destination);
  return recorder.counts();
}

StagedRun::StagedRun(Path folder) : folder_(std::move(folder)) {
  if (!fs::exists(folder_ / program_file)) {
    throw Error("{} holds no compiled run; `kerndiff run --compile-only` makes one",
                folder_.string());
  }
  if (read_file(folder_ / program_file) != program_digest()) {
    throw Error("{} was compiled by another build of kerndiff; finish it with its own, {}",
                folder_.string(), (folder_ / "bin/kerndiff").string());
  }
  std::tie(matrix_, toolkits_) = load_value<StoredPlan>(folder_ / plan_file);
  for (Case& test_case : matrix_.cases) {
    for (ArrayFile* file : array_files_in(test_case)) {
      file->path = folder_ / file->path;
    }
  }
}

std::optional<Compilation> StagedRun::compile(const Job& job, Build build) const {
  const Path file = folder_ / code_file(job, build);
  if (build != Build::own && !fs::exists(file)) {
    return std::nullopt;
  }
  auto code = load_value<std::optional<Compilation>>(file);
  if (build == Build::own && fs::exists(folder_ / log_file(job))) {
    code->whole_log = std::make_shared<LogFile>(folder_ / log_file(job));
  }
  return code;
}

std::optional<Compilation> StagedRun::compile_reference(const Job& job, Build build) const {
  const Path file = folder_ / reference_code_file(job, build);
  return build != Build::own && !fs::exists(file) ? std::nullopt
                                                  : load_value<std::optional<Compilation>>(file);
}

std::optional<OtherRelease> StagedRun::compile_elsewhere(const Job& job) const {
  const Path file = folder_ / elsewhere_file(job);
  return fs::exists(file) ? load_value<std::optional<OtherRelease>>(file) : std::nullopt;
}

Compilation StagedRun::assemble(const Job& job, const std::string& /*ptx*/) const {
  const Path file = folder_ / refusal_file(job);
  return fs::exists(file) ? load_value<Compilation>(file) : Compilation{};
}

Expectation StagedRun::expect(const Job& job, const std::string& entry,
                              std::span<const Buffer> /*inputs*/) const {
  return load_value<Expectation>(folder_ / expectation_file(matrix_, job, entry));
}

}  // namespace kerndiff
