#include "harness/jit/steps.hpp"

#include "harness/case/headers.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"

namespace kerndiff {
namespace {

/// What a library's failure is, unless its log says otherwise.
struct Role {
  Stage stage;
  ErrorClass error_class;
  Tool tool;
  const char* subject;
};

constexpr Role compiler_role{Stage::compile, ErrorClass::compile, Tool::nvvm, "the compiler"};

Role role_of(Library library) {
  switch (library) {
    case Library::nvjitlink:
      return {Stage::link, ErrorClass::link, Tool::nvjitlink, "the linker"};
    case Library::driver_jit:
      return {Stage::load, ErrorClass::load, Tool::driver, "the driver"};
    default:
      return compiler_role;
  }
}

/// Has ptxas and the linker say what each kernel needs.
void ask_for_resources(JitRequest& request) {
  if (request.output != Form::cubin || request.library == Library::driver_jit) {
    return;
  }
  const char* option = request.library == Library::nvrtc ? "--ptxas-options=-v" : "-verbose";
  for (Options& options : request.compiles) {
    if (std::ranges::count(options, option) == 0) {
      options.emplace_back(option);
    }
  }
}

}  // namespace

void JitCalls::read(std::uint64_t start, std::uint64_t end) {
  log_->for_each_line(start, end, [&](std::string_view line) {
    reader_.read(line);
    resources_.read(line);
  });
}

bool JitCalls::is_toolkit_header(const std::string& path) const {
  const auto holds_it = [&](const Path& folder) {
    return path.starts_with((folder / "").native());
  };
  // A whole installation's nvcc reaches its headers by way of its own folder.
  return std::ranges::any_of(toolkit_.include_folders, holds_it) ||
         std::ranges::any_of(toolkit_.library_include_folders, holds_it) ||
         (!toolkit_.nvcc.empty() && holds_it(toolkit_.nvcc.parent_path() / ".."));
}

void JitCalls::fail_abruptly(const Ending& ending, Stage stage, std::string_view subject) {
  Failure said;
  adopt_errors(said, reader_.diagnostics());
  failure_ = failure_of(ending, stage, subject, said.message);
  failure_->cause = said.cause;
}

void JitCalls::note_headers(const Path& folder, std::span<const std::string> opened) {
  for (const std::string& path : opened) {
    const bool is_about_machine = path.starts_with("/proc/") || path.starts_with("/sys/");
    if (!is_about_machine && !is_toolkit_header(path) && !headers_.contains(path)) {
      headers_[path] = header_digest(folder / path);
    }
  }
}

JitReply JitCalls::run(JitRequest request) {
  if (failure_) {
    return {};
  }
  const Role role = role_of(request.library);
  request.library_file = request.library == Library::nvjitlink ? toolkit_.nvjitlink : toolkit_.nvvm;
  ask_for_resources(request);
  const std::uint64_t start = log_->size();
  Outcome outcome = server_.call(to_wire(request), limits_, &log_->descriptor());

  reader_.begin(role.stage, role.tool);
  if (!outcome.reply) {
    read(start, log_->size());
    reader_.end(true);
    fail_abruptly(outcome.ending, role.stage, role.subject);
    return {};
  }
  auto reply = from_wire<JitReply>(std::move(*outcome.reply));
  if (!reply.problem.empty()) {
    throw Error("{}", reply.problem);
  }
  note_headers(request.folder, reply.opened_files);
  usage_.add(reply.usage);
  // Where both have an error, the log's is the cause and the printed one its detail.
  read(reply.log_start, log_->size());
  read(reply.printed_start, reply.log_start);
  reader_.end(reply.status != 0);
  if (reply.status == 0 && !reader_.has_error()) {
    return reply;
  }
  failure_ = Failure{.stage = role.stage,
                     .error_class = role.error_class,
                     .code = reply.status,
                     .code_name = reply.status_name,
                     .message = reply.status_name};
  adopt_errors(*failure_, reader_.diagnostics());
  return {};
}

JitReply JitCalls::run(const Order& order, const Source& source, Form output,
                       std::span<const std::string> name_expressions) {
  if (failure_) {
    return {};
  }
  NvccRun run = run_nvcc(order, source, output, name_expressions, limits_);
  const std::uint64_t start = log_->size();
  log_->append(run.log);
  usage_.add(run.reply.usage);
  note_headers(order.folder(), run.reply.opened_files);
  const bool has_exited = run.ending.kind == Ending::Kind::exited;
  reader_.begin(Stage::compile, Tool::nvvm);
  read(start, log_->size());
  reader_.end(has_exited && !run.ending.succeeded());
  if (run.ending.succeeded()) {
    return std::move(run.reply);
  }
  if (has_exited) {
    failure_ = Failure{.code = run.ending.code,
                       .code_name = code_of(run.ending),
                       .message = "nvcc " + describe(run.ending)};
    adopt_errors(*failure_, reader_.diagnostics());
  } else {
    fail_abruptly(run.ending, Stage::compile, compiler_role.subject);
  }
  return {};
}

void JitCalls::refuse_link(const std::string& message) {
  if (failure_) {
    return;
  }
  const std::string text = "kerndiff: error: " + message;
  log_->append(text + '\n');
  reader_.add({.stage = Stage::link,
               .error_class = ErrorClass::link,
               .tool = Tool::kerndiff,
               .message = message,
               .text = text});
  adopt_errors(failure_.emplace(), reader_.diagnostics());
}

Compilation JitCalls::finish(Compilation code) const {
  if (failure_) {
    code = {.failure = failure_, .ptx = std::move(code.ptx)};
  } else {
    code.resources = resources_.kernels();
    code.usage = usage_;
  }
  code.log = log_->read(0, mebibyte);
  if (log_->size() > code.log.size()) {
    code.whole_log = log_;
  }
  // Reports list only the first few warnings, and those should be the user's to mend.
  std::vector<Diagnostic> last;
  for (Diagnostic& diagnostic : reader_.diagnostics()) {
    diagnostic.is_in_toolkit_header = is_toolkit_header(diagnostic.file);
    const bool is_folded =
        diagnostic.is_in_toolkit_header && diagnostic.severity == Severity::warning;
    (is_folded ? last : code.diagnostics).push_back(std::move(diagnostic));
  }
  std::ranges::move(last, std::back_inserter(code.diagnostics));
  code.headers = headers_;
  return code;
}

}  // namespace kerndiff
