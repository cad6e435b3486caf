#include "harness/fuzz/follow_up.hpp"

#include <fmt/core.h>

#include "harness/case/inputs.hpp"
#include "harness/case/manifest.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/grammar.hpp"
#include "harness/fuzz/shrink.hpp"
#include "harness/judge/fault.hpp"
#include "harness/results/known_bug.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_constructs_in_name = 3;
/// A manifest's limit is for its compiles too.
constexpr double least_seconds_of_hang = 10;
/// While a kernel that hangs is shrunk, each candidate that still does waits out this limit, which
/// is a hundred times what a program takes. Only so many are tried.
constexpr double seconds_of_shrunk_hang = 0.25;
constexpr std::size_t most_hanging_candidates = 120;

bool holds(const std::vector<std::string>& labels, const std::string& label) {
  return std::ranges::count(labels, label) != 0;
}

bool is_same_group(const FailureGroup& one, const FailureGroup& other) {
  // A shrunk program may keep a construct only for the values that it gives.
  const auto covers = [](const Names& more, const Names& fewer) {
    return more == fewer || (!fewer.empty() && std::ranges::includes(more, fewer));
  };
  return one.label == other.label && one.settings == other.settings &&
         (covers(one.constructs, other.constructs) || covers(other.constructs, one.constructs));
}

Names common_constructs(const FailureGroup& one, const FailureGroup& other) {
  Names common;
  std::ranges::set_intersection(one.constructs, other.constructs,
                                std::inserter(common, common.end()));
  return common;
}

/// One construct in common would be too little to join two new bugs by.
bool is_same_known_bug(const FailureGroup& one, const FailureGroup& other) {
  return one.is_finding() && !one.known_bug.empty() && one.known_bug == other.known_bug &&
         one.label == other.label && one.settings == other.settings &&
         !common_constructs(one, other).empty();
}

/// Such as "1207-values-memcpy-memset".
std::string name_for(const FailureGroup& group, const FaultKind& kind,
                     const std::vector<FailureGroup>& others) {
  std::vector<std::string> words{std::to_string(group.program)};
  if (kind.status != Status::fail) {
    words.emplace_back(name_of(kind.status));
  }
  words.emplace_back(kind.name());
  std::copy_n(group.constructs.begin(), std::min(group.constructs.size(), most_constructs_in_name),
              std::back_inserter(words));
  // One program can have several failures.
  if (const auto twins = std::ranges::count(others, group.program, &FailureGroup::program)) {
    words.push_back(std::to_string(twins + 1));
  }
  return join(words, "-");
}

/// One program's failure in one setting.
class FailingProgram {
 public:
  FailingProgram(Screen& screen, const ScreenedBatch& batch, const FuzzEnvironment& environment,
                 std::size_t position, std::size_t setting)
      : screen_(screen),
        batch_(batch),
        environment_(environment),
        position_(position),
        setting_(environment.settings[setting]),
        kind_(batch.symptoms[setting][position].kind),
        label_(batch.symptoms[setting][position].label),
        debug_(setting_.with_option("-G")) {
    const std::vector<Answer> answers = screen.answers_of({&program(), 1}, debug_);
    is_debug_right_ = answers[0].bytes == batch.answers[position].bytes;
  }

  /// The group that it is counted in.
  const FailureGroup& file(FuzzRecord& record) {
    auto group = std::ranges::find_if(
        record.groups, [&](const FailureGroup& known) { return is_explained_by(known); });
    if (group != record.groups.end()) {
      ++group->count;
      return *group;
    }
    const std::vector<Program> programs = smallest_form();
    FailureGroup made = group_of(programs);
    group = std::ranges::find_if(
        record.groups, [&](const FailureGroup& known) { return is_same_group(known, made); });
    if (group != record.groups.end()) {
      ++group->count;
      group->constructs = std::ranges::min(group->constructs, made.constructs, {}, &Names::size);
      return *group;
    }
    made.name = name_for(made, kind_, record.groups);
    const ScratchFolder draft(environment_.folder);
    const Suspect suspect = write_and_run(programs, record.seed, draft.path(), made);
    group = std::ranges::find_if(
        record.groups, [&](const FailureGroup& known) { return is_same_known_bug(known, made); });
    if (group != record.groups.end()) {
      ++group->count;
      group->constructs = common_constructs(*group, made);
      return *group;
    }
    blame_and_keep(suspect, made);
    return record.groups.emplace_back(std::move(made));
  }

 private:
  const Program& program() const { return batch_.programs[position_]; }
  bool is_hang() const { return kind_.status == Status::timeout; }

  std::vector<bool> fail_alike(std::span<const Program> programs, bool may_trust_debug) {
    const std::vector<Answer> answers = may_trust_debug && is_debug_right_
                                            ? screen_.answers_of(programs, debug_)
                                            : screen_.answers_of_host(programs);
    std::vector<bool> failing;
    for (const Symptom& symptom : screen_.symptoms(programs, answers, setting_)) {
      failing.push_back(symptom.label == label_);
    }
    return failing;
  }

  bool fails_alike(const Program& alone) { return fail_alike({&alone, 1}, false)[0]; }

  /// Whether it fails wherever the group does, and passes once any of the group's constructs goes.
  /// That takes one compile, where shrinking takes dozens.
  bool is_explained_by(const FailureGroup& group) {
    if (group.label != label_ || group.constructs.empty() ||
        !holds(group.settings, label_of(setting_)) ||
        !std::ranges::includes(constructs_of(program()), group.constructs)) {
      return false;
    }
    for (std::size_t setting = 0; setting < environment_.settings.size(); ++setting) {
      if (holds(group.settings, label_of(environment_.settings[setting])) &&
          batch_.symptoms[setting][position_].label != label_) {
        return false;
      }
    }
    std::vector<Program> cleared;
    for (const std::string& construct : group.constructs) {
      cleared.push_back(without_construct(program(), construct));
    }
    return std::ranges::none_of(fail_alike(cleared, true), std::identity());
  }

  /// One program, unless the failure needs the whole batch.
  std::vector<Program> smallest_form() {
    if (is_hang()) {
      return {is_shrinkable() ? smallest_hang() : program()};
    }
    if (screen_.symptoms({&program(), 1}, {&batch_.answers[position_], 1}, setting_)[0].label !=
        label_) {
      return batch_.programs;
    }
    // A candidate may fail only in its batch, or because the debug build is wrong about it. So the
    // outcome is tried alone and against the host, and else sought again with more care.
    const Program start = lightest_start();
    Program small = shrink_program(
        start, [&](std::span<const Program> programs) { return fail_alike(programs, true); });
    if (!fails_alike(small)) {
      small = shrink_program(start, [&](std::span<const Program> programs) {
        return fail_alike_alone(programs, setting_);
      });
    }
    small.is_inlined = !is_lowered(small.family);
    small.is_inlined = small.is_inlined && fails_alike(small);
    return {small};
  }

  /// The libraries' headers take most of each compile, so they go first if the failure stays.
  Program lightest_start() {
    if (program().family != Family::libraries) {
      return program();
    }
    Program light = program();
    for (const auto rows : {value_productions(), statement_productions()}) {
      for (const Production& row : rows) {
        if (row.feature == Feature::libraries) {
          light = without_construct(std::move(light), std::string(row.construct));
        }
      }
    }
    return fails_alike(light) ? light : program();
  }

  /// A compiler that hangs cannot be given a short limit.
  bool is_shrinkable() const {
    return !is_hang() || kind_.what == decltype(kind_.what)(Stage::execute);
  }

  Program smallest_hang() {
    Setting impatient = setting_;
    impatient.limits.run_seconds = seconds_of_shrunk_hang;
    std::size_t hangs = 0;
    const Program start = lightest_start();
    const Program small = shrink_program(start, [&](std::span<const Program> programs) {
      std::vector<bool> failing(programs.size());
      if (hangs < most_hanging_candidates) {
        failing = fail_alike_alone(programs, impatient);
        hangs += std::ranges::count(failing, true);
      }
      return failing;
    });
    return fails_alike(small) ? small : program();
  }

  std::vector<bool> fail_alike_alone(std::span<const Program> programs, const Setting& setting) {
    const std::vector<Answer> answers = screen_.answers_of_host(programs);
    std::vector<bool> failing;
    for (std::size_t position = 0; position < programs.size(); ++position) {
      failing.push_back(
          screen_.symptoms(programs.subspan(position, 1), {&answers[position], 1}, setting)[0]
              .label == label_);
    }
    return failing;
  }

  FailureGroup group_of(std::span<const Program> programs) {
    FailureGroup group{
        .program = batch_.numbers[position_], .label = label_, .setting = label_of(setting_)};
    const bool is_shrunk = programs.size() == 1 && is_shrinkable();
    const std::vector<Answer> answers =
        is_shrunk ? screen_.answers_of_host(programs) : batch_.answers;
    for (std::size_t setting = 0; setting < environment_.settings.size(); ++setting) {
      const Symptom symptom =
          is_shrunk ? screen_.symptoms(programs, answers, environment_.settings[setting])[0]
                    : batch_.symptoms[setting][position_];
      if (symptom.label == label_) {
        group.settings.push_back(label_of(environment_.settings[setting]));
      }
    }
    group.constructs = is_shrunk ? constructs_of(programs[0]) : Names{};
    return group;
  }

  /// The host cannot build a lowered case, so it states what the same programs give in C++, and
  /// that source is kept beside it. A case that writes nothing states that too, or it could pass
  /// nowhere.
  void add_expected(std::span<const Program> programs, Case& made) {
    const std::vector<Answer> answers = screen_.answers_of_host(programs);
    if (is_lowered(program().family)) {
      expect_answers(answers, made);
      write_file(made.manifest.parent_path() / "meaning.cu",
                 reference_case_of(programs, screen_.input_seed()).source().text);
    } else if (answers[0].bytes == input_of(made.buffers[0]).bytes) {
      expect_answers(answers, made);
    }
  }

  Suspect write_and_run(std::span<const Program> programs, std::uint64_t seed, const Path& draft,
                        FailureGroup& group) {
    const Path manifest = fs::absolute(manifest_of(draft, group));
    Case made = case_of_programs(programs, screen_.input_seed(), manifest);
    made.description = fmt::format("Program {} of seed {}, which goes wrong on {}", group.program,
                                   seed, setting_.release());
    made = with_options(std::move(made), setting_.option_set);
    made.archs = {setting_.target.arch};
    if (is_hang()) {
      made.timeout_seconds = std::max(setting_.limits.for_run(made).seconds, least_seconds_of_hang);
    }
    made.routes = {setting_.target.route};
    add_expected(programs, made);
    write_case_files(made);

    Suspect suspect{read_case(manifest), setting_};
    suspect.setting.option_set = {};
    const CaseRun run = screen_.executor().run(suspect.test_case, suspect.setting);
    suspect.verdict = run.result.verdict;
    group.known_bug =
        describe_known_bug(run.result, suspect.test_case, run.code.ptx, environment_.known_bugs);
    return suspect;
  }

  void blame_and_keep(const Suspect& suspect, FailureGroup& group) {
    const Path& manifest = suspect.test_case.manifest;
    const Blame blame = assign_blame(screen_.executor(), suspect, environment_.alternatives);
    group.reason = suspect.verdict.reason;
    group.culprit = blame.side;
    group.blame = blame.summary();
    const std::string evidence = environment_.format_blame(suspect, blame);
    if (!group.is_finding()) {
      write_file(environment_.folder / "ruled-out" / (group.name + ".txt"),
                 evidence + '\n' + suspect.test_case.source().text);
      return;
    }
    write_file(manifest.parent_path() / "blame.txt", evidence);
    // A campaign that was killed may have got this far before.
    fs::remove_all(environment_.folder / group.name);
    fs::rename(manifest.parent_path(), environment_.folder / group.name);
  }

  Screen& screen_;
  const ScreenedBatch& batch_;
  const FuzzEnvironment& environment_;
  std::size_t position_;
  const Setting& setting_;
  FaultKind kind_;
  std::string label_;
  Setting debug_;
  bool is_debug_right_ = false;
};

}  // namespace

std::string label_of(const Setting& setting) {
  return setting.label() + (setting.option_set.options.empty() ? "" : " ") +
         join(setting.option_set.options, " ");
}

const Setting& setting_of(const FuzzEnvironment& environment, const FailureGroup& group) {
  const auto found = std::ranges::find(environment.settings, group.setting, label_of);
  if (found == environment.settings.end()) {
    throw Error("{}: the campaign has no setting {}", group.name, group.setting);
  }
  return *found;
}

Path manifest_of(const Path& folder, const FailureGroup& group) {
  return folder / group.name / (group.name + ".json");
}

void follow_up_failures(Screen& screen, const ScreenedBatch& batch,
                        const FuzzEnvironment& environment, FuzzRecord& record) {
  for (std::size_t position = 0; position < batch.programs.size(); ++position) {
    std::vector<std::string> explained;
    // The newest release first: a failure that is still there matters most.
    for (std::size_t setting = environment.settings.size(); setting-- > 0;) {
      if (!batch.symptoms[setting][position].label.empty() &&
          !holds(explained, label_of(environment.settings[setting]))) {
        const FailureGroup& group =
            FailingProgram(screen, batch, environment, position, setting).file(record);
        std::ranges::copy(group.settings, std::back_inserter(explained));
      }
    }
  }
}

}  // namespace kerndiff
