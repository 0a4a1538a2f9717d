#include "writes/wording.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "sql/write_guard.hpp"

namespace sluice::writes {
namespace {

std::string label_of(const Report& report, std::size_t index) {
  return report.effects.size() == 1 ? "" : fmt::format("Statement {}: ", index + 1);
}

std::string summary_of(const Effect& effect, const Change& change, bool is_preview) {
  if (effect.rows) return counted(*effect.rows, "row") + (is_preview ? " would be affected." : " affected.");
  if (change.alters_schema()) return is_preview ? "The schema would be changed." : "The schema was changed.";
  return sql::is_write(change.statement) ? "The number of rows affected is not known." : "It only reads.";
}

}  // namespace

JsonText text_of(const Report& report, const std::vector<Change>& changes, bool is_preview) {
  JsonText text;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    append_json_escaped(text.escaped,
                        label_of(report, i) + summary_of(report.effects[i], changes[i], is_preview) + '\n');
    text.escaped += report.effects[i].csv.escaped;
  }
  return text;
}

std::vector<std::string> notes_of(const Report& report) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < report.effects.size(); ++i) {
    for (const std::string& note : report.effects[i].notes) notes.push_back(label_of(report, i) + note);
  }
  return notes;
}

}  // namespace sluice::writes
