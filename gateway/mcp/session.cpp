#include "mcp/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "mcp/seal.hpp"

namespace sluice::mcp {
namespace {

constexpr std::array<std::string_view, 5> revision_dates = {"2024-11-05", "2025-03-26", "2025-06-18",
                                                            "2025-11-25", "2026-07-28"};
constexpr std::string_view with_forms = ".f.";
constexpr std::string_view without_forms = ".n.";

}  // namespace

std::shared_ptr<const Caller> anonymous_caller() {
  static const Caller anonymous{Caller::Kind::anonymous, "anonymous"};
  return {std::shared_ptr<void>(), &anonymous};
}

std::string_view date_of(Revision revision) {
  return revision_dates.at(static_cast<std::size_t>(revision));
}

std::optional<Revision> handshake_revision(std::string_view date) {
  const auto revision = static_cast<Revision>(std::find(revision_dates.begin(), revision_dates.end(), date) -
                                              revision_dates.begin());
  return revision <= newest_handshake_revision ? std::optional(revision) : std::nullopt;
}

Session Session::begin(Revision revision, bool shows_forms) {
  return {revision, shows_forms, random_token()};
}

std::string Session::id() const {
  return fmt::format("{}{}{}", date_of(revision), shows_forms ? with_forms : without_forms, scope);
}

std::optional<Session> Session::from_id(std::string_view id) {
  const std::size_t date_size = revision_dates.front().size();
  if (id.size() != date_size + with_forms.size() + random_token_size) return std::nullopt;
  const auto revision = handshake_revision(id.substr(0, date_size));
  const std::string_view forms = id.substr(date_size, with_forms.size());
  if (!revision || (forms != with_forms && forms != without_forms)) return std::nullopt;
  return Session{*revision, forms == with_forms, std::string(id.substr(date_size + forms.size()))};
}

}  // namespace sluice::mcp
