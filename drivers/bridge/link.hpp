// What ODBC and JDBC have in common. Every function fails by throwing sdk::Failure, of the kind
// SLUICE_ERROR_BROKEN if the library knows that the connection is gone.
#pragma once

#include <memory>
#include <optional>

#include "bridge/cells.hpp"

namespace sluice::bridge {

/// What a source says of itself. What it does not say is empty.
struct Product {
  std::string name, version, catalog, schema, quote;
  std::string pattern_escape;  ///< Takes the meaning from `_` and `%` in a catalog call.
  std::uint32_t flags = 0;     ///< Those of sluice_session that concern names.
};

struct Column {
  std::string name, type;
  std::int32_t kind = SLUICE_TEXT;
};

struct Command {
  std::string_view sql;
  std::span<const sluice_value> parameters{};  ///< For the library to bind.
  std::uint64_t most_rows = UINT64_MAX;        ///< The library may stop there.
  bool names_types = false;                    ///< Some libraries ask the server for each Column::type.
  bool only_query = false;                     ///< Asks the library to refuse a statement without rows.
};

/// Both APIs give the answers to these the same columns.
enum class CatalogCall { tables, columns, primary_key, foreign_keys, indexes };

/// What the library does about transactions. Until it is told, it leaves them to the statements.
enum class Transactions { read_only, read_write };

/// A connection through a vendor's library, with at most one open result.
class Link {
 public:
  virtual ~Link() = default;

  virtual std::string product_name() = 0;
  virtual Product product() = 0;

  /// Closes the last command, and opens this one's first result that has columns, if there is one.
  virtual void run(const Command& command) = 0;
  /// Opens the command's next result that has columns, if there is one.
  virtual void next_result() = 0;
  /// Opens the answer, which has no columns if the library lacks the call. The first two calls take patterns.
  /// An empty name stands for any.
  virtual void ask(CatalogCall call, const std::string& schema, const std::string& table) = 0;
  /// Adds the next rows of the open result, or none at its end.
  virtual void read(Cells& rows) = 0;
  /// Drops the rest of the command's results.
  virtual void close() = 0;

  /// Of the open result.
  const std::vector<Column>& columns() const { return columns_; }
  /// These two are of the last command. The warnings are whole once it is closed.
  std::int64_t rows_changed() const { return rows_changed_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// These two do what the library can, which may be nothing.
  virtual void use(Transactions transactions) = 0;
  virtual void end_transaction(bool commit) = 0;

  /// Has the server drop all the state of the session. False if the library has no such call.
  virtual bool reset_session() = 0;
  /// Replaces the session with a new one. If that fails, the link is of no more use.
  void reconnect() {
    try {
      connect_again();
    } catch (sdk::Failure& failure) {
      failure.kind = SLUICE_ERROR_BROKEN;
      throw;
    }
  }
  virtual std::unique_ptr<Link> another() const = 0;
  virtual bool is_alive() = 0;

  /// Whether a command without parameters reaches the server as text, and its rows come as the server sends
  /// them. If not, the library may prepare it, hold its whole result and write its values anew.
  virtual bool passes_through() const = 0;

  /// As in driver.h. These two, and `another`, may be called from any thread.
  virtual void cancel() = 0;
  virtual void sever() noexcept = 0;

 protected:
  virtual void connect_again() = 0;

  std::vector<Column> columns_;
  std::int64_t rows_changed_ = -1;
  std::vector<std::string> warnings_;
};

/// NULL is the empty string.
using Row = std::vector<std::string>;

/// Reads the rest of the open result, and closes the command.
inline std::vector<Row> rest_of(Link& link) {
  std::vector<Row> rows;
  for (Cells cells; link.read(cells), !cells.empty(); cells.clear()) {
    for (const sluice_value& cell : cells.values()) {
      if (rows.empty() || rows.back().size() == link.columns().size()) rows.emplace_back();
      rows.back().emplace_back(sdk::view(cell));
    }
  }
  link.close();
  return rows;
}

/// Runs a statement of the driver's own.
inline std::vector<Row> rows_of(Link& link, std::string_view sql) {
  link.run({sql});
  return rest_of(link);
}

}  // namespace sluice::bridge
