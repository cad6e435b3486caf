#include "reports/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/results/changes.hpp"

namespace kerndiff {
namespace {

using Row = std::vector<const Result*>;

/// What the columns are.
struct MatrixAxis {
  std::string_view noun;

  bool is_of_drivers() const { return noun == "driver"; }
  const std::string& step_of(const Result* result) const {
    return is_of_drivers() ? result->key.driver_step() : result->key.toolkit;
  }
};

/// The change from the column before, if the statuses alone would not show it.
std::string_view mark_of(const Verdict& older, const Verdict& newer) {
  const std::optional<ChangeKind> kind = classify(older, newer);
  return kind == ChangeKind::drifted                                         ? "*"
         : kind == ChangeKind::error_changed && older.status == newer.status ? "!"
                                                                             : "";
}

bool has_mark(const Row& row, std::string_view mark) {
  return std::ranges::adjacent_find(row, [&](const Result* older, const Result* newer) {
           return mark_of(older->verdict, newer->verdict) == mark;
         }) != row.end();
}

bool is_edge(const Result* older, const Result* newer) {
  return older->verdict.status != newer->verdict.status ||
         !mark_of(older->verdict, newer->verdict).empty();
}

std::vector<Cell> cells_of(const Row& row) {
  std::vector<Cell> cells;
  for (std::size_t index = 0; index < row.size(); ++index) {
    const Verdict& verdict = row[index]->verdict;
    const std::string_view mark = index > 0 ? mark_of(row[index - 1]->verdict, verdict) : "";
    cells.push_back({fmt::format("{}{}", name_of(verdict.status), mark),
                     !mark.empty() && verdict.status == Status::pass ? Colour::yellow
                                                                     : colour_of(verdict.status)});
  }
  return cells;
}

bool differs(const Row& row) {
  Row ran = row;
  std::erase_if(ran, [](const Result* result) { return result->verdict.status == Status::skip; });
  return std::ranges::adjacent_find(ran, is_edge) != ran.end();
}

/// The releases `first` to `last`, by position.
struct Column {
  std::size_t first = 0;
  std::size_t last = 0;
};

std::vector<Column> merged_columns(const std::vector<Row>& rows) {
  std::vector<Column> columns{{}};
  for (std::size_t toolkit = 1; toolkit < rows[0].size(); ++toolkit) {
    const bool is_new = std::ranges::any_of(
        rows, [&](const Row& row) { return is_edge(row[toolkit - 1], row[toolkit]); });
    (is_new ? columns.emplace_back(Column{toolkit}) : columns.back()).last = toolkit;
  }
  return columns;
}

bool varies(const std::vector<Row>& rows, std::string ResultKey::* part) {
  return std::ranges::any_of(
      rows, [&](const Row& row) { return row[0]->key.*part != rows[0][0]->key.*part; });
}

/// Leaves out what all the rows have in common.
std::vector<std::string> labels_of(const std::vector<Row>& rows, const MatrixAxis& axis) {
  const bool names_toolkit = axis.is_of_drivers() && varies(rows, &ResultKey::toolkit);
  const bool names_driver = !axis.is_of_drivers() && (varies(rows, &ResultKey::driver) ||
                                                      varies(rows, &ResultKey::driver_version));
  const bool names_device = varies(rows, &ResultKey::device);
  std::vector<std::string> labels;
  for (const Row& row : rows) {
    const ResultKey& key = row[0]->key;
    labels.push_back(
        fmt::format("{} ({}{}{}{}{}{})", key.case_name, key.arch,
                    key.route == Route::ptx ? "" : fmt::format(", {}", name_of(key.route)),
                    key.option_set == default_option_set ? "" : ", " + key.option_set,
                    names_toolkit ? ", " + key.toolkit : "",
                    names_driver ? ", " + describe_driver(key.driver, key.driver_version) : "",
                    names_device && !key.driver.starts_with("emulator") ? ", " + key.device : ""));
  }
  return labels;
}

std::string format_block(const std::vector<Row>& rows, const std::vector<std::string>& labels,
                         std::span<const Column> columns, const MatrixAxis& axis,
                         const Terminal& terminal) {
  std::vector<std::vector<Cell>> table{{{}}, {{}}};
  for (const Column& column : columns) {
    table[0].push_back({axis.step_of(rows[0][column.first]), Colour::bold});
    const std::string& last = axis.step_of(rows[0][column.last]);
    table[1].push_back({column.first == column.last ? "" : ".." + last, Colour::bold});
  }
  if (std::ranges::all_of(table[1], [](const Cell& cell) { return cell.text.empty(); })) {
    table.pop_back();
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::vector<Cell> cells = cells_of(rows[index]);
    std::vector<Cell>& line = table.emplace_back(std::vector<Cell>{{labels[index]}});
    for (const Column& column : columns) {
      line.push_back(cells[column.first]);
    }
  }
  return format_table(table, terminal);
}

/// The rows have the same columns.
std::string format_rows(const std::vector<Row>& rows, const MatrixAxis& axis,
                        const Terminal& terminal) {
  const std::vector<std::string> labels = labels_of(rows, axis);
  const std::size_t label_width = std::ranges::max(labels, {}, &std::string::size).size() + 2;
  // Too many columns for the width go on in another block.
  constexpr std::size_t column_width = 12;
  const std::size_t room = terminal.width - std::min(terminal.width, label_width);
  const std::size_t per_block = std::max<std::size_t>(room / column_width, 3);
  const std::vector<Column> columns = merged_columns(rows);
  std::string blocks;
  for (std::span rest(columns); !rest.empty();) {
    const std::span block = rest.first(std::min(per_block, rest.size()));
    blocks += format_block(rows, labels, block, axis, terminal) + '\n';
    rest = rest.subspan(block.size());
  }
  std::string legend;
  for (const auto& [mark, meaning] :
       {std::pair{"*", "drifted: other bits"}, {"!", "another error"}}) {
    if (std::ranges::any_of(rows,
                            [sought = mark](const Row& row) { return has_mark(row, sought); })) {
      legend += fmt::format(" ({} {} than the {} before)", mark, meaning, axis.noun);
    }
  }
  return terminal.paint(fmt::format("What differs by {}", axis.noun), Colour::bold) + legend +
         '\n' + blocks;
}

std::string format_matrix(std::vector<Row> all, const MatrixAxis& axis, const Terminal& terminal) {
  // Runs that were merged need not have the same columns.
  std::map<std::vector<std::string_view>, std::vector<Row>> tables;
  for (Row& row : all) {
    if (differs(row)) {
      std::vector<std::string_view> names;
      std::ranges::for_each(row, [&](const Result* one) { names.push_back(axis.step_of(one)); });
      tables[names].push_back(std::move(row));
    }
  }
  std::string text;
  for (const auto& [names, rows] : tables) {
    text += format_rows(rows, axis, terminal);
  }
  return text;
}

}  // namespace

std::string format_toolkit_matrix(std::span<const Result> results, const Terminal& terminal) {
  return format_matrix(rows_by_toolkit(results), {"toolkit"}, terminal);
}

std::string format_driver_matrix(std::span<const Result> results, const Terminal& terminal) {
  return format_matrix(rows_by_driver(results), {"driver"}, terminal);
}

}  // namespace kerndiff
