#include "harness/fuzz/record.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "harness/support/json_field.hpp"

namespace kerndiff {
namespace {

constexpr int record_format = 1;

std::uint64_t count_in(const JsonField& field) {
  return field.whole_number(0, std::numeric_limits<std::uint64_t>::max());
}

FailureGroup read_group(const JsonField& field) {
  const std::vector<std::string> constructs = field.at("constructs").texts();
  FailureGroup group{field.at("name").text(),           count_in(field.at("program")),
                     field.at("fault").text(),          {constructs.begin(), constructs.end()},
                     field.at("setting").text(),        field.at("settings").texts(),
                     count_in(field.at("count")),       field.at("reason").text(),
                     field.at("side").named<Culprit>(), field.at("blame").text()};
  if (const std::optional<JsonField> known_bug = field.find("known_bug")) {
    group.known_bug = known_bug->text();
  }
  if (group.name.empty() || group.name.find_first_of("/.") != std::string::npos) {
    field.at("name").fail("must be the plain name of a folder");
  }
  return group;
}

}  // namespace

std::uint64_t FuzzRecord::count_findings() const {
  return std::ranges::count_if(groups, &FailureGroup::is_finding);
}

bool FuzzRecord::proves_too_little() const {
  std::uint64_t doubtful = 0;
  for (const auto& [reason, alike] : undecided) {
    doubtful += alike.count;
  }
  for (const FailureGroup& group : groups) {
    doubtful += group.is_finding() ? 0 : group.count;
  }
  return doubtful * 20 > programs;
}

void write_fuzz_record(const FuzzRecord& record, const Path& file) {
  using Json = nlohmann::ordered_json;
  Json root{{"format", record_format},     {"seed", record.seed},
            {"shard", record.shard},       {"generator", record.generator},
            {"settings", record.settings}, {"next_program", record.next_program},
            {"programs", record.programs}, {"seconds", record.seconds},
            {"undecided", Json::object()}, {"findings", Json::array()},
            {"ruled_out", Json::array()},  {"family", name_of(record.family)},
            {"without", record.without},   {"forms", record.forms}};
  for (const auto& [reason, programs] : record.undecided) {
    root["undecided"][reason] = {{"program", programs.first}, {"count", programs.count}};
  }
  for (const FailureGroup& group : record.groups) {
    root[group.is_finding() ? "findings" : "ruled_out"].push_back({{"name", group.name},
                                                                   {"program", group.program},
                                                                   {"fault", group.label},
                                                                   {"constructs", group.constructs},
                                                                   {"setting", group.setting},
                                                                   {"settings", group.settings},
                                                                   {"count", group.count},
                                                                   {"reason", group.reason},
                                                                   {"side", name_of(group.culprit)},
                                                                   {"blame", group.blame},
                                                                   {"known_bug", group.known_bug}});
  }
  write_file(file, root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

FuzzRecord read_fuzz_record(const Path& file) {
  const JsonFile json(file, 64 * mebibyte);
  const JsonField root = json.root();
  if (count_in(root.at("format")) != record_format) {
    root.at("format").fail("this release of kerndiff reads only format 1");
  }
  FuzzRecord record{count_in(root.at("seed")),         root.at("shard").text(),
                    root.at("generator").text(),       root.at("settings").texts(),
                    count_in(root.at("next_program")), count_in(root.at("programs")),
                    root.at("seconds").number()};
  if (const std::optional<JsonField> family = root.find("family")) {
    record.family = family->named<Family>();
  }
  if (const std::optional<JsonField> without = root.find("without")) {
    const std::vector<std::string> constructs = without->texts();
    record.without = {constructs.begin(), constructs.end()};
  }
  if (const std::optional<JsonField> forms = root.find("forms")) {
    for (const std::string& form : forms->keys()) {
      std::ranges::transform(forms->at(form).items(), std::back_inserter(record.forms[form]),
                             count_in);
    }
  }
  const JsonField undecided = root.at("undecided");
  for (const std::string& reason : undecided.keys()) {
    const JsonField programs = undecided.at(reason);
    record.undecided[reason] = {count_in(programs.at("count")), count_in(programs.at("program"))};
  }
  for (const char* key : {"findings", "ruled_out"}) {
    std::ranges::transform(root.at(key).items(), std::back_inserter(record.groups), read_group);
  }
  return record;
}

}  // namespace kerndiff
