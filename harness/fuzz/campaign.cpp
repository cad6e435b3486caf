#include "harness/fuzz/campaign.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <utility>

#include "harness/case/inputs.hpp"
#include "harness/case/suite.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/fuzz/shrink.hpp"
#include "harness/ptx/statements.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

using Clock = std::chrono::steady_clock;

constexpr const char* lock_name = ".kerndiff-lock";

/// How many batches each thread may screen while an earlier one waits to be followed up.
constexpr std::size_t lead_per_thread = 16;

std::vector<Program> programs_with(const FuzzOptions& options,
                                   std::span<const std::uint64_t> numbers) {
  std::vector<Program> programs;
  for (const std::uint64_t number : numbers) {
    programs.push_back(program_of(options, number));
  }
  return programs;
}

/// Changes with the generator.
std::string digest_of_programs(Family family) {
  std::vector<std::uint64_t> numbers(10 * programs_per_batch);
  std::iota(numbers.begin(), numbers.end(), 0);
  return digest(case_of_programs(programs_with({.family = family}, numbers), 0).source().text);
}

void drop_first(ScreenedBatch& batch, std::size_t count) {
  const auto drop = [&](auto& list) { list.erase(list.begin(), list.begin() + count); };
  drop(batch.numbers);
  drop(batch.programs);
  drop(batch.answers);
  drop(batch.forms);
  std::ranges::for_each(batch.symptoms, drop);
}

Descriptor claim(const Path& folder) {
  const bool is_unused = !fs::exists(fs::symlink_status(folder)) ||
                         (fs::is_directory(folder) &&
                          std::ranges::all_of(fs::directory_iterator(folder), [](const Path& path) {
                            return path.filename() == lock_name;
                          }));
  if (!is_unused && !fs::exists(folder / fuzz_record_name)) {
    throw Error("--out: {} is not an empty folder; give a new one", folder.string());
  }
  Descriptor lock = try_lock(folder / lock_name);
  if (!lock.is_open()) {
    throw Error("--out: another campaign is running in {}", folder.string());
  }
  return lock;
}

FuzzRecord open_record(const FuzzOptions& options, const FuzzEnvironment& environment) {
  FuzzRecord fresh{options.seed, options.shard.text(), digest_of_programs(options.family)};
  std::ranges::transform(environment.settings, std::back_inserter(fresh.settings), label_of);
  fresh.family = options.family;
  fresh.without = options.without;
  const Path file = environment.folder / fuzz_record_name;
  if (!fs::exists(file)) {
    write_fuzz_record(fresh, file);
    return fresh;
  }
  if (!options.resumes) {
    throw Error("--out: {} holds a campaign; add --resume to go on with it, or give a new folder",
                environment.folder.string());
  }
  FuzzRecord earlier = read_fuzz_record(file);
  const auto require = [&](bool is_same, const std::string& earlier_one) {
    if (!is_same) {
      throw Error("--resume: the campaign in {} has {}", environment.folder.string(), earlier_one);
    }
  };
  require(earlier.family == fresh.family, fmt::format("the family {}", name_of(earlier.family)));
  require(earlier.without == fresh.without, "another --without");
  require(earlier.seed == fresh.seed, fmt::format("the seed {}", earlier.seed));
  require(earlier.shard == fresh.shard, "the shard " + earlier.shard);
  require(earlier.settings == fresh.settings, "other settings: " + join(earlier.settings, "; "));
  require(earlier.generator == fresh.generator,
          "the programs of another release of kerndiff; its findings still run");
  return earlier;
}

/// One that any setting must pass. In C++ it shows whether options keep floats exact.
Case plain_case(Family family) {
  Program plain{.family = family};
  if (!is_lowered(family)) {
    plain.body.parts.push_back({Piece::Kind::statement,
                                "out[0] = __float_as_uint(number(floats[0] / floats[1] * floats[2] "
                                "+ sqrtf(floats[3])));"});
  }
  Case made = case_of_programs({&plain, 1}, 0);
  if (is_lowered(family)) {
    made.buffers[0].expected = input_of(made.buffers[0]);
  }
  return made;
}

/// Threads screen batches side by side. One at a time follows them up, in their order, since what
/// is a duplicate depends on what came before.
class FuzzCampaign {
 public:
  FuzzCampaign(Executor& executor, const FuzzOptions& options, const FuzzEnvironment& environment)
      : executor_(executor),
        options_(options),
        environment_(environment),
        record_(open_record(options, environment)),
        next_number_(record_.next_program),
        earlier_seconds_(record_.seconds) {}

  void work() {
    try {
      std::unique_lock lock(mutex_);
      while (!is_broken_ && (follow_up(lock) || screen_next(lock))) {
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      is_broken_ = true;
      moved_.notify_all();
      throw;
    }
  }

  const FuzzRecord& record() const { return record_; }

 private:
  double seconds() const {
    return earlier_seconds_ + std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// False if there is nothing more to start.
  bool screen_next(std::unique_lock<std::mutex>& lock) {
    const std::uint64_t batch_number = next_number_ / programs_per_batch;
    const std::uint64_t shards = options_.shard.count;
    const std::uint64_t passed_over =
        (options_.shard.index - 1 + shards - batch_number % shards) % shards;
    const std::uint64_t own = batch_number + passed_over;
    const std::uint64_t first = std::max(next_number_, own * programs_per_batch);
    if (first >= options_.count || seconds() >= options_.seconds) {
      return false;
    }
    if (queue_.size() >= lead_per_thread * options_.threads ||
        (!queue_.empty() && queue_.begin()->first < steering_horizon(first, shards))) {
      moved_.wait(lock);
      return true;
    }
    const std::uint64_t end = std::min(options_.count, (own + 1) * programs_per_batch);
    next_number_ = end;
    std::optional<ScreenedBatch>& slot = queue_[first];
    // A program's PTX depends on its neighbours, so a resumed batch is screened from its start.
    ScreenedBatch batch{
        choose_programs(record_.forms, options_.seed, own * programs_per_batch, end, shards)};
    lock.unlock();
    Screen screen(executor_, input_seed_of(options_.seed, first), environment_.settings[0].limits);
    batch.programs = programs_with(options_, batch.numbers);
    batch.forms.resize(batch.programs.size());
    batch.answers = screen.answers_of_host(batch.programs);
    for (const Setting& setting : environment_.settings) {
      batch.symptoms.push_back(
          screen.symptoms(batch.programs, batch.answers, setting, batch.forms));
    }
    lock.lock();
    slot = std::move(batch);
    return true;
  }

  /// False if the oldest batch is not ready, or another thread has it.
  bool follow_up(std::unique_lock<std::mutex>& lock) {
    if (queue_.empty() || !queue_.begin()->second) {
      return false;
    }
    const std::uint64_t first = queue_.begin()->first;
    ScreenedBatch batch = std::exchange(queue_.begin()->second, std::nullopt).value();
    if (batch.programs.size() == programs_per_batch) {
      note_forms_of(batch);
    }
    drop_first(batch, first % programs_per_batch);
    count(first, batch);
    lock.unlock();
    const std::size_t old_groups = record_.groups.size();
    Screen screen(executor_, input_seed_of(options_.seed, first), environment_.settings[0].limits);
    follow_up_failures(screen, batch, environment_, record_);
    record_.seconds = seconds();
    write_fuzz_record(record_, environment_.folder / fuzz_record_name);
    options_.advanced(record_, old_groups);
    lock.lock();
    queue_.erase(first);
    moved_.notify_all();
    return true;
  }

  void note_forms_of(const ScreenedBatch& batch) {
    for (std::size_t position = 0; position < batch.programs.size(); ++position) {
      const auto has_passed = [&](const std::vector<Symptom>& symptoms) {
        return symptoms[position].label.empty() && symptoms[position].doubt.empty();
      };
      if (std::ranges::all_of(batch.symptoms, has_passed)) {
        note_forms(record_.forms, batch.numbers[position], batch.forms[position]);
      }
    }
  }

  void count(std::uint64_t first, const ScreenedBatch& batch) {
    for (std::size_t position = 0; position < batch.programs.size(); ++position) {
      const auto doubted = std::ranges::find_if(
          batch.symptoms, [&](const auto& symptoms) { return !symptoms[position].doubt.empty(); });
      if (doubted != batch.symptoms.end()) {
        const UndecidedPrograms fresh{.first = batch.numbers[position]};
        ++record_.undecided.try_emplace((*doubted)[position].doubt, fresh).first->second.count;
      }
    }
    record_.programs += batch.programs.size();
    record_.next_program = first + batch.programs.size();
  }

  Executor& executor_;
  const FuzzOptions& options_;
  const FuzzEnvironment& environment_;
  /// Only the thread that is following up changes it, and its forms only under the lock.
  FuzzRecord record_;

  std::mutex mutex_;
  std::condition_variable moved_;
  /// By their first numbers. One that a thread is working on is empty.
  std::map<std::uint64_t, std::optional<ScreenedBatch>> queue_;
  std::uint64_t next_number_;
  bool is_broken_ = false;

  double earlier_seconds_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Program program_of(const FuzzOptions& options, std::uint64_t number) {
  Program program = generate_program(options.seed, number, options.family);
  for (const std::string& construct : options.without) {
    program = without_construct(std::move(program), construct);
  }
  return program;
}

std::vector<Setting> runnable_settings(Executor& executor, Family family,
                                       const std::vector<Setting>& wanted,
                                       std::vector<std::string>& skipped) {
  const Case trial = plain_case(family);
  std::vector<Setting> settings;
  for (const Setting& setting : wanted) {
    if (ptx::has_instruction(executor.compile(trial, setting).ptx,
                             {"div|sqrt full|approx", "fma", "mul ftz"})) {
      throw Error("--option-set: {} does not keep float arithmetic exact, as the programs need",
                  join(setting.option_set.options, " "));
    }
    const Verdict verdict = executor.judge(trial, setting);
    if (verdict.status == Status::pass) {
      settings.push_back(setting);
    } else if (verdict.status == Status::skip) {
      skipped.push_back(label_of(setting) + ": " + verdict.reason);
    } else {
      throw Error("not even a plain program passes on {}: {}", label_of(setting), verdict.reason);
    }
  }
  return settings;
}

FuzzRecord run_fuzz_campaign(Executor& executor, const FuzzOptions& options,
                             const FuzzEnvironment& environment) {
  const Descriptor lock = claim(environment.folder);
  FuzzCampaign campaign(executor, options, environment);
  parallel_for(options.threads, options.threads, [&](std::size_t) { campaign.work(); });
  return campaign.record();
}

}  // namespace kerndiff
