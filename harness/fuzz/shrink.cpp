#include "harness/fuzz/shrink.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "harness/fuzz/generator.hpp"

namespace kerndiff {
namespace {

using Kind = Piece::Kind;

/// A change of one piece, which leaves it a piece in the same place.
struct Edit {
  /// In the order of for_each_piece.
  std::size_t position = 0;
  /// The part that takes its place. If there is none, `stand_in` does.
  std::optional<std::size_t> part;
  Piece stand_in{Kind::block};
};

void flatten(Piece& piece) {
  std::ranges::for_each(piece.parts, flatten);
  if (piece.kind != Kind::block) {
    return;
  }
  for (Piece& part : std::exchange(piece.parts, {})) {
    if (part.kind == Kind::block) {
      std::ranges::move(part.parts, std::back_inserter(piece.parts));
    } else {
      piece.parts.push_back(std::move(part));
    }
  }
}

void tidy(Program& program) {
  flatten(program.body);
  for (Definition& global : program.globals) {
    flatten(global.piece);
  }
  prune(program);
}

void replace_by_part(Piece& piece, std::size_t position) {
  Piece part = std::move(piece.parts[position]);
  if (part.kind == Kind::value && part.type != piece.type) {
    piece = converted_value(piece.type, std::move(part));
  } else {
    piece = std::move(part);
  }
}

/// Of several edits of one piece, the first counts.
Program edited(Program program, std::span<const Edit> edits) {
  std::vector<Piece*> pieces;
  for_each_piece(program, [&](Piece& piece, bool) { pieces.push_back(&piece); });
  // A part goes before its whole, whose change would move it.
  std::map<std::size_t, const Edit*, std::greater<>> ordered;
  for (const Edit& edit : edits) {
    ordered.emplace(edit.position, &edit);
  }
  for (const auto& [position, edit] : ordered) {
    if (edit->part) {
      replace_by_part(*pieces[position], *edit->part);
    } else {
      *pieces[position] = edit->stand_in;
    }
  }
  tidy(program);
  return program;
}

bool can_stand_for(const Piece& part, const Piece& whole) {
  if (whole.kind == Kind::value) {
    return part.kind == Kind::value &&
           (type_sets::floats.has(whole.type) || !type_sets::floats.has(part.type));
  }
  Names names;
  add_names(text_of(part), names);
  return part.kind == Kind::block &&
         std::ranges::none_of(whole.binds, [&](const auto& word) { return names.contains(word); });
}

std::vector<Edit> edits_of(Program& program, Kind kind) {
  std::vector<Edit> edits;
  std::size_t count = 0;
  for_each_piece(program, [&](const Piece& piece, bool sees_inputs) {
    const std::size_t position = count++;
    if (piece.kind != kind) {
      return;
    }
    edits.push_back(
        {position, {}, kind == Kind::value ? number_value(piece.type, 0) : Piece{Kind::block}});
    if (kind == Kind::value) {
      edits.push_back({position, {}, number_value(piece.type, 1)});
      edits.push_back(
          {position,
           {},
           sees_inputs
               ? input_value(piece.type, static_cast<int>(position % input_numbers_per_thread))
               : number_value(piece.type, -1)});
    }
    for (std::size_t part = 0; part < piece.parts.size(); ++part) {
      if (can_stand_for(piece.parts[part], piece)) {
        edits.push_back({position, part});
      }
    }
  });
  return edits;
}

/// Every step lowers it, so shrinking ends.
std::size_t weight_of(Program& program) {
  constexpr std::size_t construct_weight = 20;
  std::size_t weight = 0;
  for_each_piece(program, [&](const Piece& piece, bool) {
    weight += piece.pattern.size() + (piece.construct.empty() ? 0 : construct_weight);
  });
  return weight;
}

/// Those of the edits that each keep the failure, when made alone.
std::vector<Edit> keeping_failure(Program& program, std::span<const Edit> edits,
                                  const FailureTest& fails_alike) {
  const std::size_t weight = weight_of(program);
  std::vector<Program> candidates;
  std::vector<Edit> tried;
  for (const Edit& edit : edits) {
    Program candidate = edited(program, {&edit, 1});
    if (weight_of(candidate) < weight) {
      candidates.push_back(std::move(candidate));
      tried.push_back(edit);
    }
  }
  std::vector<Edit> kept;
  const std::vector<bool> failing =
      candidates.empty() ? std::vector<bool>{} : fails_alike(candidates);
  for (std::size_t position = 0; position < failing.size(); ++position) {
    if (failing[position]) {
      kept.push_back(tried[position]);
    }
  }
  return kept;
}

/// The lightest program that the first few of these edits make, and that has the failure.
Program combined(const Program& program, std::span<const Edit> edits,
                 const FailureTest& fails_alike) {
  Program best = edited(program, edits.first(1));
  std::vector<Program> candidates;
  for (std::size_t count = edits.size(); count > 1; count -= 1 + count / 4) {
    candidates.push_back(edited(program, edits.first(count)));
  }
  const std::vector<bool> failing =
      candidates.empty() ? std::vector<bool>{} : fails_alike(candidates);
  for (std::size_t position = 0; position < failing.size(); ++position) {
    if (failing[position] && weight_of(candidates[position]) < weight_of(best)) {
      best = std::move(candidates[position]);
    }
  }
  return best;
}

/// Goes once through the pieces of one kind, and says whether any changed.
bool sweep(Program& program, Kind kind, const FailureTest& fails_alike) {
  bool has_changed = false;
  std::vector<Edit> edits = edits_of(program, kind);
  for (std::size_t start = 0; start < edits.size();) {
    const std::size_t count = std::min<std::size_t>(programs_per_batch, edits.size() - start);
    const std::vector<Edit> kept =
        keeping_failure(program, std::span(edits).subspan(start, count), fails_alike);
    if (kept.empty()) {
      start += count;
      continue;
    }
    program = combined(program, kept, fails_alike);
    edits = edits_of(program, kind);
    has_changed = true;
  }
  return has_changed;
}

/// Says whether it is a fixed piece that still uses the construct.
bool clear_of(Piece& piece, std::string_view construct) {
  bool uses = piece.construct == construct;
  for (Piece& part : piece.parts) {
    uses = clear_of(part, construct) || uses;
  }
  if (uses && piece.kind != Kind::fixed) {
    piece = piece.kind == Kind::value ? thread_value(piece.type) : Piece{Kind::block};
  }
  return uses && piece.kind == Kind::fixed;
}

}  // namespace

Program shrink_program(Program program, const FailureTest& fails_alike) {
  sweep(program, Kind::statement, fails_alike);
  while (sweep(program, Kind::value, fails_alike) && sweep(program, Kind::statement, fails_alike)) {
  }
  return program;
}

Program without_construct(Program program, std::string_view construct) {
  clear_of(program.body, construct);
  for (std::vector<Definition>* definitions : {&program.locals, &program.globals}) {
    for (Definition& definition : *definitions) {
      clear_of(definition.piece, construct);
    }
  }
  tidy(program);
  return program;
}

}  // namespace kerndiff
