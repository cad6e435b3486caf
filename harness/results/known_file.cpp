#include "harness/results/known_file.hpp"

#include <re2/re2.h>

#include "harness/case/suite.hpp"
#include "harness/results/record_io.hpp"
#include "harness/results/scope_field.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t known_format = 1;
constexpr std::size_t known_size_limit = 64 * mebibyte;
constexpr std::string_view empty_file = "{\n  \"format\": 1,\n  \"failures\": [\n  ]\n}\n";

BugTrace read_trace(const JsonField& field) {
  field.allow_keys({"source", "ptx", "error", "zero_sign"});
  const auto pattern = [&](std::string_view key) {
    const std::optional<JsonField> found = field.find(key);
    if (found && !RE2(found->text(), RE2::Quiet).ok()) {
      found->fail("is not a regular expression");
    }
    return found ? found->text() : "";
  };
  const std::optional<JsonField> zero_sign = field.find("zero_sign");
  return {pattern("source"), pattern("ptx"), pattern("error"), zero_sign && zero_sign->flag()};
}

KnownFailure read_entry(const JsonField& field) {
  static const RE2 signature(R"((fail|crash|timeout) [a-z-]+ [0-9a-f]{12})");
  // The notes are for people and for other tools, and may hold anything.
  KnownFailure failure{read_scope(field, {"signature", "reason", "workaround", "trace", "notes"}),
                       field.at("signature").text(), read_reason(field)};
  if (failure.scope.cases.empty()) {
    field.fail("the key 'cases' is missing");
  }
  if (!RE2::FullMatch(failure.signature, signature)) {
    field.at("signature")
        .fail("must be a result's, such as \"fail values 3f2a9c1d7b10\"; --write-known writes it");
  }
  if (const std::optional<JsonField> workaround = field.find("workaround")) {
    failure.workaround = workaround->text();
  }
  if (const std::optional<JsonField> trace = field.find("trace")) {
    failure.trace = read_trace(*trace);
  }
  return failure;
}

struct ListEnd {
  /// Just after the list's last token.
  std::size_t last_token = 0;
  /// Just after any comments that follow that.
  std::size_t last_comment = 0;
};

/// The list of failures is the only one at the top of a valid file, so it has the last bracket.
ListEnd find_list_end(const std::string& text) {
  static const RE2 piece(R"((//[^\r\n]*|/\*(?s:.)*?\*/)|("(?:[^"\\]|\\.)*"|\S))", RE2::Latin1);
  ListEnd found;
  ListEnd latest;
  re2::StringPiece rest(text);
  for (re2::StringPiece comment, token; RE2::FindAndConsume(&rest, piece, &comment, &token);) {
    found = token == "]" ? latest : found;
    latest.last_comment = text.size() - rest.size();
    latest.last_token = token.empty() ? latest.last_token : latest.last_comment;
  }
  return found;
}

}  // namespace

Path built_in_known_failures() {
  return built_in_suite() / known_failures_name;
}

std::vector<KnownFailure> read_known(const Path& file) {
  const JsonFile json(file, known_size_limit);
  const JsonField root = json.root();
  if (const JsonField format = root.at("format");
      format.whole_number(1, 1'000'000) > known_format) {
    format.fail(fmt::format("it is in format {}, and this kerndiff reads up to format {}",
                            format.numeral(), known_format));
  }
  root.allow_keys({"format", "failures"});
  std::vector<KnownFailure> failures;
  for (const JsonField& field : root.at("failures").items()) {
    const std::string place =
        fmt::format("{}: failures[{}]", file.filename().string(), failures.size());
    failures.emplace_back(read_entry(field)).place = place;
  }
  return failures;
}

void add_known(const Path& file, std::span<const KnownFailure> failures) {
  const bool exists = std::filesystem::exists(file);
  const bool has_entries = exists && !read_known(file).empty();
  std::string text = exists ? read_file(file) : std::string(empty_file);
  std::string added;
  for (const KnownFailure& failure : failures) {
    added += fmt::format("{}\n    {{{},\n     \"signature\": \"{}\",\n     \"reason\": {}}}",
                         added.empty() ? "" : ",", spell_scope(failure.scope), failure.signature,
                         records::one_line(failure.reason));
  }
  const ListEnd end = find_list_end(text);
  text.insert(end.last_comment, added);
  text.insert(end.last_token, has_entries && !failures.empty() ? "," : "");
  write_file(std::filesystem::weakly_canonical(file), text);
}

}  // namespace kerndiff
