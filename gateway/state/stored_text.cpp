#include "state/stored_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "state/passwords.hpp"

namespace sluice::state {
namespace {

constexpr std::size_t most_name_bytes = 1024;
constexpr std::size_t most_error_bytes = 2048;

bool is_plain_byte(char byte) {
  return static_cast<signed char>(byte) > text_separator;
}

std::string spelled_out(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_reserved = text[0] == '\0' || text[0] == text_separator;
    const std::size_t length = is_reserved ? 0 : utf8::character_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace

void make_storable(std::string& text, std::size_t most) {
  const std::size_t size = text.size();
  if (size <= most && std::ranges::all_of(text, is_plain_byte)) return;
  const std::string whole = spelled_out(utf8::prefix(text, most));
  text = std::string(utf8::prefix(whole, most));
  if (size > most || whole.size() > most) text += fmt::format(" [cut: {} bytes in all]", size);
  text.shrink_to_fit();
}

std::string storable_name(std::string name) {
  make_storable(name, most_name_bytes);
  return name;
}

void make_plan_storable(std::string& plan, const sql::Syntax& syntax) {
  if (plan.empty()) return;
  if (std::string none; hide_passwords(plan, none, syntax) != Hidden::nothing) {
    std::string comment = "-- *** stands for a password. Put it back before you run this.\n-- ";
    for (const char c : plan) {
      comment += c;
      if (c == '\n' || c == '\r') comment += "-- ";
    }
    plan = std::move(comment);
  }
  if (plan.size() > most_write_bytes)
    plan = fmt::format("-- The plan has {} bytes, too many to keep.", plan.size());
  make_storable(plan, SIZE_MAX);
}

void clean(Entry& entry, std::size_t most_sql) {
  // The further lines are a preview, and rows of data do not belong in a log.
  if (entry.outcome == name_of(ErrorCode::approval_required))
    entry.error = entry.error.substr(0, entry.error.find('\n'));
  if (hide_passwords(entry.sql, entry.parameters, entry.syntax) == Hidden::nothing) {
    hide_passwords(entry.error);
  } else if (!entry.error.empty()) {
    entry.error = "(left out, because it may quote a password)";
  }
  // What was sent as a name can be a database URL.
  for (std::string* name :
       {&entry.tool, &entry.source, &entry.file, &entry.statement_id, &entry.approval_id}) {
    hide_passwords(*name);
    make_storable(*name, most_name_bytes);
  }
  make_storable(entry.caller, most_name_bytes);
  make_storable(entry.error, most_error_bytes);
  make_storable(entry.sql, most_sql);
  make_storable(entry.parameters, most_sql);
  make_plan_storable(entry.rollback_plan, entry.syntax);
}

}  // namespace sluice::state
