#include "harness/capture/case_maker.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/capture/bare_case.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

std::string name_of_launch(const RecordedLaunch& launch) {
  std::string name = fmt::format("{} {} {}", fmt::join(launch.launch.grid, " "),
                                 fmt::join(launch.launch.block, " "), join(launch.parameters, ""));
  for (const RecordedMemory& memory : launch.memory) {
    name += memory.before;
  }
  for (const RecordedView& view : launch.views) {
    name += view.data;
  }
  return digest(name);
}

/// A GPU's results come later than the launch, or never if it crashes.
bool is_complete(const RecordedLaunch& launch) {
  return launch.gpu.empty() ||
         std::ranges::none_of(launch.memory,
                              [](const RecordedMemory& memory) { return memory.after.empty(); });
}

bool has_varied_data(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.blocks, [](const Block& block) {
    const std::string_view bytes = block.bytes;
    return bytes.size() > pointer_size &&
           bytes.substr(pointer_size) != bytes.substr(0, bytes.size() - pointer_size);
  });
}

/// The same wherever and whenever the program was built, and whichever toolkit built it.
std::string identity_of(const Code& code, const RecordedLaunch& launch, const Snapshot& snapshot,
                        const CaseMaker::Options& options) {
  std::string text = fmt::format("{} {} {} {} {} {} {} {}", spoken_signature(launch.kernel),
                                 code.arch, fmt::join(launch.launch.grid, " "),
                                 fmt::join(launch.launch.block, " "), launch.launch.shared_bytes,
                                 has_varied_data(snapshot), options.keeps_size, launch.gpu);
  text += options.widens ? " widened" : "";
  for (const Unit& unit : code.units) {
    text += digest(unit.source.text) + join(unit.options, "\n");
    for (const RecordedFile& header : unit.headers) {
      text += digest(header.text);
    }
  }
  return digest(text);
}

/// The places of sources in the recording mean nothing to the user.
std::string without_scratch_folder(std::string text, const Path& folder) {
  RE2::GlobalReplace(&text, RE2(RE2::QuoteMeta(folder.string()) + R"(/\w+/)", RE2::Latin1), "");
  return text;
}

}  // namespace

CaseMaker::CaseMaker(Recording recording, const CaseFolder& folder, Options options)
    : recording_(std::move(recording)), folder_(folder), options_(std::move(options)) {}

CaseMaker::Batch CaseMaker::next_batch(bool is_last) {
  std::map<Key, std::vector<RecordedLaunch>> fresh;
  for (RecordedLaunch& launch : recording_.launches()) {
    const Key key(launch.code, launch.kernel);
    const Progress& progress = kernels_[key];
    if ((is_last || is_complete(launch)) && !progress.tried.contains(name_of_launch(launch)) &&
        progress.report.cases.size() < most_cases) {
      fresh[key].push_back(std::move(launch));
    }
  }
  Batch batch;
  for (auto& [key, launches] : fresh) {
    std::ranges::sort(launches, {}, &RecordedLaunch::ordinal);
    batch.emplace_back(&kernels_.at(key), std::move(launches));
  }
  if (!batch.empty()) {
    Toolkit toolkit = options_.toolkit();
    if (!executor_ || toolkit.library_include_folders != setting_.toolkit.library_include_folders) {
      executor_ = std::make_unique<Executor>(ExecutorOptions{.threads = usable_cores()});
      setting_ = {std::move(toolkit), open_driver("emulator")};
    }
  }
  return batch;
}

std::variant<CaseReport, Omission> CaseMaker::make_case(const RecordedLaunch& launch,
                                                        const Code& code, const Snapshot& snapshot,
                                                        const std::string& identity) {
  if (std::optional<Path> earlier = folder_.find(identity)) {
    return CaseReport{std::move(*earlier)};
  }
  auto bare =
      bare_case_of(*executor_, setting_, code, launch.kernel, recording_.folder() / "sources");
  if (auto* omission = std::get_if<Omission>(&bare)) {
    return std::move(*omission);
  }
  const auto& [needed, test_case, setting] = std::get<BareCase>(bare);
  auto drafted = draft_case(*executor_, setting, test_case, snapshot,
                            {launch.gpu, options_.keeps_size, options_.widens});
  if (auto* omission = std::get_if<Omission>(&drafted)) {
    return std::move(*omission);
  }
  auto& captured = std::get<CapturedCase>(drafted);
  for (std::string& note : captured.draft.notes) {
    note = without_scratch_folder(note, recording_.folder() / "sources");
  }
  const std::optional<Path> manifest =
      folder_.add(identity, needed, spoken_name(launch.kernel), captured);
  if (!manifest) {
    return Omission{Unsuitable::folder_full};
  }
  captured.report.manifest = *manifest;
  return std::move(captured.report);
}

void CaseMaker::take(const RecordedLaunch& launch, Progress& progress) {
  KernelReport& report = progress.report;
  progress.tried.insert(name_of_launch(launch));
  if (report.cases.size() >= most_cases) {
    return;
  }
  std::variant<CaseReport, Omission> made;
  std::string identity;
  try {
    const Code code = recording_.code(launch.code);
    const Snapshot snapshot = Snapshot::of(launch, recording_);
    identity = identity_of(code, launch, snapshot, options_);
    if (progress.covered.contains(identity)) {
      return;
    }
    made = make_case(launch, code, snapshot, identity);
  } catch (const Error& error) {
    made = Omission{Unsuitable::error, error.what()};
  }
  if (auto* omission = std::get_if<Omission>(&made)) {
    report.omission = {omission->cause,
                       without_scratch_folder(omission->detail, recording_.folder() / "sources")};
    // Other data in the same shape would fare no better, unless this data gave it nothing to do.
    if (omission->cause != decltype(Omission::cause)(Unsuitable::no_effect) &&
        omission->cause != decltype(Omission::cause)(Unsuitable::no_rule)) {
      progress.covered.insert(identity);
    }
    return;
  }
  progress.covered.insert(identity);
  auto& added = std::get<CaseReport>(made);
  if (std::ranges::count(report.cases, added.manifest, &CaseReport::manifest) == 0) {
    report.cases.push_back(std::move(added));
  }
}

void CaseMaker::make_some(const std::stop_token& stop) {
  for (const auto& [progress, launches] : next_batch(false)) {
    for (const RecordedLaunch& launch : launches) {
      if (stop.stop_requested()) {
        return;
      }
      take(launch, *progress);
    }
  }
}

void CaseMaker::make_rest(const std::function<void(std::string_view, std::size_t)>& on_kernel) {
  const Batch batch = next_batch(true);
  parallel_for(batch.size(), usable_cores(), [&](std::size_t index) {
    const auto& [progress, launches] = batch[index];
    on_kernel(spoken_name(launches[0].kernel), batch.size());
    for (const RecordedLaunch& launch : launches) {
      take(launch, *progress);
    }
  });
}

std::vector<KernelReport> CaseMaker::reports() const {
  std::map<Key, KernelReport> all;
  for (const auto& [key, progress] : kernels_) {
    all[key] = progress.report;
  }
  for (const SeenKernel& seen : recording_.seen()) {
    if (seen.launches == 0) {
      continue;  // The driver refused its only launch.
    }
    const Key key(seen.code, seen.kernel);
    all[key].launches += seen.launches;
    if (!kernels_.contains(key) && seen.obstacle != Obstacle::none) {
      all[key].omission.cause = seen.obstacle;
    }
  }
  std::map<std::string, std::string> sources{{"", ""}};
  std::vector<KernelReport> reports;
  for (auto& [key, report] : all) {
    if (!sources.contains(key.first)) {
      sources[key.first] = Path(recording_.code(key.first).units.at(0).source.path).filename();
    }
    report.name = spoken_name(key.second);
    report.source = sources.at(key.first);
    reports.push_back(std::move(report));
  }
  std::ranges::sort(reports, {},
                    [](const KernelReport& one) { return std::tie(one.source, one.name); });
  return reports;
}

}  // namespace kerndiff::capture
