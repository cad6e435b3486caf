// kerndiff-host: loads one kernel's host build, launches it once, and reports how that ended.

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>
#include <csignal>
#include <map>
#include <vector>

#include "harness/model/members.hpp"
#include "harness/support/channel.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "reference/shim/runtime.hpp"
#include "reference/worker/leaning.hpp"
#include "reference/worker/memory.hpp"
#include "reference/worker/printing.hpp"
#include "reference/worker/races.hpp"
#include "reference/worker/report.hpp"
#include "reference/worker/sanitizers.hpp"
#include "reference/worker/scheduler.hpp"
#include "reference/worker/terms.hpp"
#include "reference/worker/undefined.hpp"

namespace kerndiff {
namespace {

using runtime::ParameterKind;

/// One for each argument, and last the dynamic shared memory. Signal handlers read it.
std::vector<GuardedMemory> memories;

struct Tripped {
  std::string first_line;
  std::uint64_t threads = 0;
};

/// The assertions that have failed, by the addresses of their strings and their line.
std::map<std::tuple<const char*, const char*, int>, Tripped> tripped;

HostResult assertion_result() {
  HostResult result{.fault = ErrorClass::assertion};
  for (const auto& [place, assertion] : tripped) {
    result.assertions.read(assertion.first_line, assertion.threads);
  }
  const std::vector<FailedAssertion>& failed = result.assertions.failed;
  result.fault_message = failed.empty() ? "an assertion failed" : failed[0].message;
  return result;
}

std::string describe_address(const void* address) {
  for (const GuardedMemory& memory : memories) {
    if (const auto description = memory.describe(address)) {
      return *description;
    }
  }
  return "an address outside every buffer";
}

/// The signals are the kernel's own doing, so no lock is held that this could need.
void on_signal(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == SIGFPE) {
    report_problem(
        ReferenceProblem::Kind::erratic,
        fmt::format(
            "{} divides an integer by zero or overflows a division, which C++ leaves undefined",
            running_thread()));
  }
  report_fault(ErrorClass::illegal_address,
               fmt::format("{} accesses {}", running_thread(), describe_address(details->si_addr)));
}

void catch_signals() {
  // A stack of its own lets the handler run after an overflow too.
  static std::array<char, 256 * std::size_t{1024}> stack;
  const stack_t alternate{.ss_sp = stack.data(), .ss_size = stack.size()};
  checked(sigaltstack(&alternate, nullptr), "set a signal stack");
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
    checked(sigaction(signal, &action, nullptr), "catch a signal");
  }
}

runtime::Kernel load_kernel(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* describe = library == nullptr ? nullptr : dlsym(library, "kerndiff_kernel");
  if (describe == nullptr) {
    const std::string cause = dlerror();
    constexpr std::string_view undefined = "undefined symbol: ";
    if (const std::size_t start = cause.find(undefined); start != std::string::npos) {
      report_problem(ReferenceProblem::Kind::no_host_build,
                     "the host has no definition of " +
                         boost::core::demangle(&cause[start + undefined.size()]));
    }
    report_problem(
        ReferenceProblem::Kind::cannot_run,
        fmt::format("cannot load the host build: {}; delete that file, or set KERNDIFF_CACHE to a "
                    "folder that allows programs",
                    printable(cause)));
  }
  return reinterpret_cast<runtime::Kernel (*)()>(describe)();
}

std::string describe_parameter(const runtime::Parameter& parameter) {
  constexpr auto kinds =
      std::to_array<std::string_view>({"a pointer", "an integer", "a float", "a struct"});
  const std::string_view kind = kinds[static_cast<std::size_t>(parameter.kind)];
  return parameter.kind == ParameterKind::pointer
             ? std::string(kind)
             : fmt::format("{} of {}", kind, counted(parameter.size, "byte"));
}

std::string describe_argument(const HostArgument& argument) {
  const Buffer& contents = argument.contents;
  if (!argument.by_value) {
    return "a buffer";
  }
  return fmt::format("{} ({})",
                     counted(contents.size(), fmt::format("{} value", name_of(contents.type))),
                     counted(contents.bytes.size(), "byte"));
}

bool fits(const HostArgument& argument, const runtime::Parameter& parameter) {
  if (!argument.by_value || parameter.kind == ParameterKind::pointer) {
    return !argument.by_value && parameter.kind == ParameterKind::pointer;
  }
  const Buffer& contents = argument.contents;
  const auto kind = is_float(contents.type) ? ParameterKind::floating : ParameterKind::integer;
  return contents.bytes.size() == parameter.size &&
         (parameter.kind == ParameterKind::object || parameter.kind == kind);
}

void check_arguments(const std::vector<HostArgument>& arguments, const runtime::Kernel& kernel) {
  const std::vector<ParameterLayout> layouts = lay_out_parameters(arguments);
  if (layouts.size() != kernel.parameter_count) {
    report_problem(ReferenceProblem::Kind::invalid_case,
                   fmt::format("the kernel takes {}, but `args` has {}",
                               counted(kernel.parameter_count, "parameter"), layouts.size()));
  }
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    const ParameterLayout& layout = layouts[index];
    const HostArgument& argument = arguments[layout.first];
    const runtime::Parameter& parameter = kernel.parameters[index];
    if (layout.is_struct ? layout.size != parameter.size : !fits(argument, parameter)) {
      report_problem(ReferenceProblem::Kind::invalid_case,
                     fmt::format("args[{}] ('{}') is {}, but the kernel takes {} there",
                                 layout.first, argument.name,
                                 layout.is_struct ? "in a struct of " + counted(layout.size, "byte")
                                                  : describe_argument(argument),
                                 describe_parameter(parameter)));
    }
  }
}

[[noreturn]] void launch(HostJob job) {
  for (const HostArgument& argument : job.arguments) {
    memories.emplace_back(fmt::format("'{}'", argument.name), argument.contents.bytes,
                          argument.other_slack);
  }
  memories.emplace_back("dynamic shared memory", std::string(job.launch.shared_bytes, '\0'));
  const runtime::Kernel kernel = load_kernel(job.library);
  check_arguments(job.arguments, kernel);
  catch_signals();

  std::vector<void*> addresses(job.arguments.size());
  for (std::size_t index = 0; index < job.arguments.size(); ++index) {
    addresses[index] = memories[index].bytes().data();
    if (job.arguments[index].ulp_of_terms) {
      follow_terms(memories[index].bytes(), job.arguments[index].contents.type);
    }
  }
  std::vector<void*> parameters;
  for (const std::string& bytes : pack_parameters(job.arguments, addresses)) {
    parameters.push_back(GuardedMemory("a parameter", bytes).bytes().data());
  }
  mark_initialised(static_cast<void*>(parameters.data()), parameters.size() * sizeof(void*));
  if (job.seeks_races) {
    watch_for_races(std::span(memories).first(job.arguments.size()));
  }
  set_math_latitude(job.latitude);
  run_grid(job, [&] {
    kernel.run(parameters.data());
    settle_last_write();
  });

  for (const GuardedMemory& memory : memories) {
    if (const char* stray = memory.find_stray_write()) {
      report_fault(ErrorClass::illegal_address, "the kernel writes " + describe_address(stray));
    }
  }
  HostResult result{.printed = finish_printing(),
                    .math = math_used(),
                    .undefined = first_undefined_operation(),
                    .barriers = barriers_passed()};
  for (std::size_t index = 0; index < job.arguments.size(); ++index) {
    if (!job.arguments[index].by_value) {
      check_initialised(memories[index], job.arguments[index].ignored.bytes);
    }
    const std::optional<std::uint64_t> ulp = job.arguments[index].ulp_of_terms;
    result.sums.push_back(ulp ? bounds_of_sums(memories[index].bytes(), *ulp) : SumBounds{});
    Buffer& buffer = result.buffers.emplace_back(std::move(job.arguments[index].contents));
    std::ranges::copy(memories[index].bytes(), buffer.bytes.begin());
  }
  report(result);
}

bool contains(std::span<const char> memory, std::uintptr_t address) {
  return address - reinterpret_cast<std::uintptr_t>(memory.data()) < memory.size();
}

/// For dl_iterate_phdr: whether the address is among this library's thread-local variables.
int holds_thread_local(dl_phdr_info* library, std::size_t /*size*/, void* address) {
  const std::span segments(library->dlpi_phdr, library->dlpi_phnum);
  const auto* start = static_cast<const char*>(library->dlpi_tls_data);
  return std::ranges::any_of(segments, [&](const auto& segment) {
    return segment.p_type == PT_TLS && start != nullptr &&
           contains({start, segment.p_memsz}, reinterpret_cast<std::uintptr_t>(address));
  });
}

/// NVRTC writes a parameter as "int *", where g++ writes "int*".
std::string spaced_like_nvrtc(std::string_view signature) {
  std::string spaced;
  for (const char character : signature) {
    const bool follows_type =
        !spaced.empty() && (std::isalnum(spaced.back()) != 0 || spaced.back() == '>');
    if (follows_type && (character == '*' || character == '&')) {
      spaced += ' ';
    }
    spaced += character;
  }
  return spaced;
}

const Channel& parent() {
  static const Channel channel = Channel::to_parent();
  return channel;
}

}  // namespace

void report(const HostResult& result) {
  if (tripped.empty()) {
    parent().send(to_wire(result));
  } else {
    HostResult asserted = assertion_result();
    asserted.assertions.is_complete = result.completed();
    parent().send(to_wire(asserted));
  }
  _exit(0);
}

void* runtime::dynamic_shared_memory() {
  return memories.back().bytes().data();
}

bool runtime::is_shared(const volatile void* address) {
  return contains(memories.back().bytes(), reinterpret_cast<std::uintptr_t>(address)) ||
         dl_iterate_phdr(holds_thread_local, const_cast<void*>(address)) != 0;
}

void runtime::trap() {
  report_fault(ErrorClass::trap, running_thread() + " traps");
}

void runtime::fail_assertion(const char* expression, const char* file, int line,
                             const char* function) {
  Tripped& assertion = tripped[{expression, file, line}];
  if (assertion.threads++ == 0) {
    assertion.first_line = fmt::format("{}:{}: {}: {} Assertion `{}` failed.", file, line,
                                       spaced_like_nvrtc(function), running_thread(), expression);
    if (tripped.size() == 1) {
      HostResult first = assertion_result();
      first.is_provisional = true;
      parent().send(to_wire(first));
    }
  }
  abandon_thread();
}

/// Code built with -fsanitize=alignment calls this, by the name that the sanitizer gives it.
[[noreturn]] void on_misaligned_access(const void* site, const void* address) __asm__(
    "__ubsan_handle_type_mismatch_v1_abort");

void on_misaligned_access(const void* /*site*/, const void* address) {
  report_fault(ErrorClass::misaligned_address,
               fmt::format("{} makes a misaligned access to {}", running_thread(),
                           describe_address(address)));
}

}  // namespace kerndiff

int main() {
  kerndiff::trust_own_calls();
  try {
    kerndiff::launch(kerndiff::from_wire<kerndiff::HostJob>(kerndiff::parent().receive().value()));
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
  }
}
