#include "reports/html/result_data.hpp"

#include <fmt/core.h>

#include "harness/case/tables/replay.hpp"
#include "harness/judge/fault.hpp"
#include "harness/judge/output.hpp"
#include "harness/support/text.hpp"
#include "reports/accuracy.hpp"
#include "reports/coverage.hpp"
#include "reports/evidence.hpp"
#include "reports/messages.hpp"

namespace kerndiff {
namespace {

template <class Items, class Convert>
PageValue list_of(const Items& items, const Convert& convert) {
  PageValue list = PageValue::array();
  for (const auto& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

/// Steps are text, since a script's numbers cannot hold all of 64 bits.
PageValue sweep_of(const Accuracy& accuracy, ScalarType type) {
  const auto bound = [](const BoundFigures& one) {
    return PageValue{{"rule", one.rule},
                     {"kind", name_of(one.kind)},
                     {"limit", one.limit ? PageValue(*one.limit) : PageValue(nullptr)},
                     {"where", one.where},
                     {"inputs", one.inputs},
                     {"mismatches", one.mismatches},
                     {"steps", steps_text(one.max_ulp)},
                     {"error", one.max_error ? fmt::format("{:.4g}", *one.max_error) : ""}};
  };
  const auto bar = [](const HistogramBar& one) {
    return PageValue::array(
        {fmt::format(fmt::runtime(one.from == one.to ? "{}" : "{} to {}"), one.from, one.to),
         one.count});
  };
  const auto specimen = [&](const Specimen& one) {
    return PageValue::array({one.input, spell_value(type, one.got), spell_value(type, one.want),
                             steps_text(one.ulp), error_text(one.ulp_exact)});
  };
  const auto binade = [](const BinadeError& one) {
    return PageValue::array({one.exponent, one.max_ulp_exact});
  };
  return {{"operands", accuracy.operands},
          {"inputs", accuracy.inputs},
          {"isComplete", accuracy.is_complete},
          {"bounds", list_of(accuracy.bounds, bound)},
          {"histogram", list_of(accuracy.histogram, bar)},
          {"binades", list_of(accuracy.binades, binade)},
          {"worst", list_of(accuracy.worst, specimen)}};
}

PageValue output_of(const Output& output, Pool& sweeps) {
  PageValue value{{"name", output.name},
                  {"type", name_of(output.type)},
                  {"rule", describe_rule(output)},
                  {"checked", output.checked},
                  {"mismatches", output.mismatches},
                  {"steps", steps_text(output.max_ulp)},
                  {"digest", output.digest}};
  if (output.max_ulp_exact) {
    value["exact"] = error_text(*output.max_ulp_exact);
  }
  if (output.accuracy) {
    value["sweep"] = sweeps.add(sweep_of(*output.accuracy, output.type));
    if (output.accuracy->drift) {
      value["drift"] = describe_drift(output);
    }
  }
  return value;
}

/// 0 stands for the case's name and 1 for the toolkit.
PageValue command_of(const std::vector<std::string>& words, const ResultKey& key) {
  return list_of(words, [&](const std::string& word) {
    const std::string quoted = shell_word(word);
    const bool is_of_key = quoted == word && (word == key.case_name || word == key.toolkit);
    return is_of_key ? PageValue(word == key.case_name ? 0 : 1) : PageValue(quoted);
  });
}

PageValue diagnostic_of(const Diagnostic& one) {
  return {{"severity", name_of(one.severity)},
          {"tool", name_of(one.tool)},
          {"code", one.code},
          {"file", one.file},
          {"line", one.line},
          {"message", one.message},
          {"count", one.count}};
}

PageValue facts_of(const Result& result) {
  std::vector<std::vector<Cell>> rows = evidence_rows(result);
  // The page has a table for the diagnostics.
  const Verdict others{.error = result.verdict.error, .printed = result.verdict.printed};
  std::ranges::move(message_rows(others), std::back_inserter(rows));
  return list_of(rows, [](const std::vector<Cell>& row) {
    const Colour colour = row[1].colour;
    return PageValue::array({row[0].text, row[1].text,
                             colour == Colour::red     ? "bad"
                             : colour == Colour::green ? "good"
                                                       : ""});
  });
}

std::string_view mark_of(const Result& result) {
  const Status status = result.verdict.status;
  if (is_failure(status) && !result.is_unexpected()) {
    return result.known.empty() ? "baseline" : "known";
  }
  if (result.is_flaky()) {
    return "flaky";
  }
  return status == Status::pass && !result.stale.empty() ? "stale" : name_of(status);
}

}  // namespace

PageValue outcome_of(const Result& result, SharedParts& shared) {
  const Verdict& verdict = result.verdict;
  PageValue value{{"mark", mark_of(result)}, {"status", name_of(verdict.status)}};
  const auto set = [&](const char* name, PageValue part) {
    const bool is_blank = part.is_string() ? part.get_ref<const std::string&>().empty()
                                           : part.empty() || part == false;
    if (!is_blank) {
      value[name] = std::move(part);
    }
  };
  set("reason", verdict.reason);
  set("verified", verdict.verified ? name_of(*verdict.verified) : "");
  set("reference", verdict.reference ? name_of(*verdict.reference) : "");
  set("isApproximated", verdict.approximated);
  set("known", result.known);
  set("stale", result.stale);
  set("signature", signature_of(verdict));
  set("depth", name_of(result.depth));
  set("caseHash", result.case_hash);
  set("sameCodeAs", result.same_code_as);
  set("seeds", list_of(result.seeds, [](const auto& seed) {
        return fmt::format("{}: {}", seed.first, seed.second);
      }));
  if (const std::optional<Failure>& error = verdict.error) {
    set("error", fmt::format("{}: {} ({} {})", name_of(error->stage), error->message,
                             error->code_name, error->code));
  }
  if (const std::optional<Coverage>& coverage = result.coverage) {
    set("coverage", describe(*coverage));
    set("isThinlyCovered", coverage->is_low());
    set("linesNeverRun", coverage->lines_never_run);
  }
  set("facts", facts_of(result));
  set("diagnostics", list_of(verdict.diagnostics, diagnostic_of));
  set("outputs",
      list_of(verdict.outputs, [&](const Output& one) { return output_of(one, shared.sweeps); }));
  for (const auto& [name, words] :
       {std::pair{"repeat", result.repeat}, {"replay", replay_command(result)}}) {
    if (!words.empty()) {
      set(name, shared.commands.add(command_of(words, result.key)));
    }
  }
  return value;
}

}  // namespace kerndiff
