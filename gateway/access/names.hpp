#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "access/view.hpp"
#include "base/text.hpp"
#include "catalog/lookups.hpp"
#include "sql/statement.hpp"

// Names as a statement has them.
namespace sluice::access {

std::string quoted(const source::Session& session, std::string_view name);

/// In quotes, if the engine would misread it bare.
std::string spelled(const source::Session& session, std::string_view name);

/// With its schema, if a bare name does not reach it.
std::string spelled(const source::Session& session, const catalog::Table& table);

/// For a message.
std::string dotted(std::string_view schema, std::string_view name);

/// "Close names: ..." for the tables that `name` most likely misspells, or nothing.
std::string close_tables(const source::Session& session, std::string_view name,
                         std::span<const catalog::Table> tables);

/// The one among `namesakes` that the engine takes `reference` for, or null.
const catalog::Table* resolve(const source::Session& session, const sql::TableRef& reference,
                              std::span<const catalog::Table> namesakes);

/// What each of the statement's tables is, in their order; nothing for a name that the catalog lacks.
std::vector<std::optional<catalog::Table>> resolve_tables(const View& view, const sql::Statement& statement);

}  // namespace sluice::access
