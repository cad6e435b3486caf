#include "reports/tools/capture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/support/text.hpp"
#include "reports/tools/draft.hpp"

namespace kerndiff {
namespace {

using capture::CaseReport;
using capture::KernelReport;

constexpr std::size_t longest_kernel_name = 70;
constexpr std::size_t longest_omission_detail = 240;

std::string reason_for(capture::Obstacle obstacle) {
  using enum capture::Obstacle;
  switch (obstacle) {
    case none:
      return "its process ended before the launch was recorded";
    case not_selected:
      return "--kernel does not name it";
    case unknown_code:
      return "its machine code was not built under capture, so its source is unknown";
    case too_large:
      return fmt::format("it can reach more than {} MiB", capture::max_launch_bytes / mebibyte);
    case recording_full:
      return fmt::format("the recording has reached its limit of {} MiB",
                         capture::max_recorded_bytes / mebibyte);
    case in_graph:
      return "it was launched in a graph of the driver API";
    case stream_blocked:
      return "its stream was waiting for the host";
    case tensor_map:
      return "it has a tensor map that lies in memory, or that no manifest can describe";
    case cannot_write:
      return "the recording could not be written, as on a full disk";
  }
  return "";
}

std::string reason_for(capture::Unsuitable cause) {
  using enum capture::Unsuitable;
  switch (cause) {
    case library_kernel:
      return "it belongs to the toolkit's CUB or Thrust, whose kernels differ in each release";
    case device_runtime:
      return "its module launches kernels from the device, and a case cannot link that library";
    case stored_handles:
      return "it reads the handle of a texture or a surface from memory, where no case can put one";
    case no_compile:
      return "its recorded source does not compile by itself";
    case unsupported:
      return "the emulator cannot run it";
    case device_fault:
      return "it makes a bad access, or is given a heap block or a function's address";
    case hazard:
      return "it has a race or another hazard even without optimisation";
    case undefined:
      return "it has undefined behaviour";
    case too_slow:
      return "it takes too long, and no smaller launch is sound";
    case too_large:
      return fmt::format("it needs more than {} MiB, and no smaller launch is sound",
                         capture::max_case_bytes / mebibyte);
    case folder_full:
      return fmt::format("the folder's data has reached its limit of {} MiB",
                         capture::max_folder_bytes / mebibyte);
    case no_effect:
      return "it writes and prints nothing, so there is nothing to check";
    case no_rule:
      return "no rule can hold its output";
    case no_reference:
      return "the reference gives no result";
    case error:
      return "its case could not be made";
  }
  return "";
}

std::string label_of(const KernelReport& kernel) {
  return shortened(kernel.name, longest_kernel_name) +
         (kernel.source.empty() ? "" : " (" + kernel.source + ')');
}

std::string remarks_on(const CaseReport& report) {
  if (!report.verdict) {
    return "already there";
  }
  const std::optional<Reference> reference = report.verdict->reference;
  return fmt::format("{}{}{}{}", reference ? "reference: " : "",
                     reference ? name_of(*reference) : "", report.is_cut ? ", cut" : "",
                     report.widened == 0 ? "" : ", widened by " + counted(report.widened, "case"));
}

std::string case_name_of(const CaseReport& report) {
  return Path(report.manifest).replace_extension();
}

std::string captured_part(const std::vector<KernelReport>& kernels, const Terminal& terminal) {
  std::vector<std::vector<Cell>> rows;
  for (const KernelReport& kernel : kernels) {
    for (const CaseReport& report : kernel.cases) {
      const bool is_first = &report == kernel.cases.data();
      const std::uint64_t launches = std::max<std::uint64_t>(kernel.launches, kernel.cases.size());
      rows.push_back(
          {{case_name_of(report)},
           {is_first ? fmt::format("{} launch{}", launches, launches == 1 ? "" : "es") : ""},
           {remarks_on(report), Colour::faint}});
    }
  }
  return rows.empty() ? "" : "Captured\n" + format_table(rows, terminal);
}

std::string omitted_part(const std::vector<KernelReport>& kernels, const Terminal& terminal) {
  std::map<decltype(capture::Omission::cause), std::string> by_cause;
  for (const KernelReport& kernel : kernels) {
    if (kernel.cases.empty()) {
      const std::string& detail = kernel.omission.detail;
      by_cause[kernel.omission.cause] +=
          "  " +
          terminal.paint(label_of(kernel) + (detail.empty() ? "" : ": ") +
                         shortened(detail, longest_omission_detail)) +
          '\n';
    }
  }
  std::string text;
  for (const auto& [cause, lines] : by_cause) {
    text += fmt::format("Left out, since {}\n{}",
                        std::visit([](auto one) { return reason_for(one); }, cause), lines);
  }
  return text;
}

std::string findings_part(const std::vector<KernelReport>& kernels, const std::string& release,
                          const Terminal& terminal) {
  std::string text;
  for (const KernelReport& kernel : kernels) {
    for (const CaseReport& report : kernel.cases) {
      if (report.verdict && is_failure(report.verdict->status)) {
        text += terminal.paint(fmt::format("FAIL {} with {} for {}: {}", case_name_of(report),
                                           release, report.arch, report.verdict->reason),
                               Colour::red) +
                '\n';
      }
      if (!report.gpu_difference.empty()) {
        text += terminal.paint(fmt::format("The emulator does not give the GPU's values in {}: {}",
                                           case_name_of(report), report.gpu_difference),
                               Colour::yellow) +
                '\n';
      }
    }
  }
  return text;
}

}  // namespace

std::string summary_of(const capture::CaptureReport& report, const Path& out,
                       const std::string& release, const Terminal& terminal) {
  const std::vector<KernelReport>& kernels = report.kernels;
  std::size_t captured = 0;
  std::size_t cases = 0;
  for (const KernelReport& kernel : kernels) {
    captured += kernel.cases.empty() ? 0 : 1;
    for (const CaseReport& one : kernel.cases) {
      cases += 1 + one.widened;
    }
  }
  const std::string next =
      cases == 0 ? ""
                 : fmt::format("; check {} with: {}", counted(cases, "case"),
                               command_line(std::vector<std::string>{"kerndiff", "run", out}));
  return captured_part(kernels, terminal) + omitted_part(kernels, terminal) +
         findings_part(kernels, release, terminal) +
         terminal.paint(
             fmt::format("{} seen, {} captured, {} left out{}", counted(kernels.size(), "kernel"),
                         captured, kernels.size() - captured, next),
             Colour::bold) +
         '\n';
}

std::string captured_manifest(const std::vector<Slot>& slots, const Draft& draft,
                              ManifestLayout layout) {
  return annotated_manifest(
      "Written by `kerndiff capture` from a program's own launch and data. Edit it freely.", slots,
      draft, std::move(layout));
}

}  // namespace kerndiff
