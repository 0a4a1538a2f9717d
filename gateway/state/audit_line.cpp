#include "state/audit_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/utc.hpp"
#include "base/utf8.hpp"

namespace sluice::state {
namespace {

/// Container runtimes split longer lines.
constexpr std::size_t most_logged_bytes = 8192;

/// The fields of one line. In both formats, quotes enclose a JSON string.
class LineFields {
 public:
  LineFields(std::string& out, bool json) : out_(out), json_(json) {}

  void word(std::string_view key, std::string_view value) {
    const auto is_plain = [](char c) { return c > '"' && c < '\x7f' && c != '=' && c != '\\'; };
    if (json_ || value.empty() || !std::ranges::all_of(value, is_plain)) return text(key, value);
    start(key) += value;
  }

  void text(std::string_view key, std::string_view value) {
    if (value.empty()) return;
    append_json_escaped(start(key) += '"', utf8::prefix(value, most_logged_bytes));
    out_ += value.size() > most_logged_bytes ? " [cut]\"" : "\"";
  }

  void number(std::string_view key, std::uint64_t value) {
    const fmt::format_int digits(value);
    start(key).append(digits.data(), digits.size());
  }

  void thousandths(std::string_view key, std::uint64_t value) {
    number(key, value / 1000);
    (out_ += '.').append(fmt::format_int(1000 + value % 1000).data() + 1, 3);
  }

 private:
  std::string& start(std::string_view key) {
    if (json_) return out_.append(",\"").append(key).append("\":");
    return (out_ += ' ').append(key) += '=';
  }

  std::string& out_;
  const bool json_;
};

}  // namespace

void append_audit_line(std::string& out, const Entry& entry, config::AuditSettings::Format format) {
  const bool json = format == config::AuditSettings::Format::json;
  if (json) out += R"({"tag":"[MCP-AUDIT]","time":")";
  append_utc(out, entry.time);
  out += json ? "\"" : " info [MCP-AUDIT]";

  LineFields fields(out, json);
  fields.word("caller", entry.caller);
  fields.word("tool", entry.tool);
  fields.word("source", entry.source);
  fields.word("outcome", entry.outcome);
  if (entry.rows) fields.number("rows", *entry.rows);
  fields.thousandths("duration_ms",
                     static_cast<std::uint64_t>(std::max<std::int64_t>(entry.duration.count(), 0)));
  fields.word("approval", entry.approval_id);
  fields.word("file", entry.file);
  if (entry.line > 0) fields.number("line", entry.line);
  fields.word("statement", entry.statement_id);
  fields.text("sql", entry.sql);
  fields.text("error", entry.error);
  out += json ? "}\n" : "\n";
}

}  // namespace sluice::state
