// Plans as Dameng's manual has it: a bare EXPLAIN gives no result set, and EXPLAIN FOR a table of 19 columns.
// The URL, dmtest:ENGINE, gives the engine's name. There is one table, ORDERS, with no index.
#include <sluice/url.hpp>

namespace {

using namespace sluice;
using Row = std::vector<const char*>;

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : engine_(sdk::percent_decoded(sdk::view(login.url).substr(sizeof "dmtest"))) {}

  void describe(sluice_session& session) {
    session.engine = sdk::text(engine_);
    session.dialect = sdk::text("standard");
    session.schema = sdk::text("SYSDBA");
    session.flags = SLUICE_HAS_SCHEMAS | SLUICE_FOLDS_TO_UPPER;
  }

  std::size_t execute(const sluice_request& request) {
    const std::string_view sql = sdk::view(request.sql);
    notices_ = "about " + std::string(sql);
    if (sql.starts_with("SELECT")) return answer({"ID"}, {{"1"}, {"2"}});
    if (!sql.starts_with("EXPLAIN FOR SELECT")) return answer({}, {});
    const auto step = [](const char* level, const char* operation, const char* table, const char* rows) {
      return Row{"1",  nullptr, "2024-01-01", level, operation, table,   nullptr, nullptr, nullptr, rows,
                 "30", "5",     "0",          "0",   nullptr,   nullptr, nullptr, "0",     "0"};
    };
    return answer({"PLAN_ID", "PLAN_NAME", "CREATE_TIME", "LEVEL_ID", "OPERATION", "TAB_NAME", "IDX_NAME",
                   "SCAN_TYPE", "SCAN_RANGE", "ROW_NUMS", "BYTES", "COST", "CPU_COST", "IO_COST", "FILTER",
                   "JOIN_COND", "ADVICE_INFO", "PSTART", "PSTOP"},
                  {step("0", "NSET2", nullptr, "9"), step("1", "SLCT2", nullptr, "9"),
                   step("2", "CSCN2", "ORDERS", "50000")});
  }

  std::size_t lookup(const sluice_lookup& lookup) {
    notices_ = "about the catalog";
    const Row names(5, "");
    if (lookup.subject == SLUICE_LOOKUP_TABLES)
      return answer(names, {{"SYSDBA", "ORDERS", "table", nullptr, nullptr}});
    if (lookup.subject == SLUICE_LOOKUP_FACTS)
      return answer(names, {{"SYSDBA", "ORDERS", nullptr, "1", "1"}});
    if (lookup.subject != SLUICE_LOOKUP_COLUMNS) return answer(names, {});
    return answer(names, {{"SYSDBA", "ORDERS", "ID", "INT", "0"}, {"SYSDBA", "ORDERS", "BUYER", "INT", "1"}});
  }

  std::string_view column_name(std::size_t column) noexcept { return names_[column]; }

  void fetch(sluice_batch& batch) {
    batch.cells = cells_.data();
    batch.row_count = std::exchange(rows_left_, 0);
  }

  std::string_view notices() noexcept { return notices_; }
  void finish() {}
  void reset() {}
  void ping() {}

 private:
  std::size_t answer(const Row& names, const std::vector<Row>& rows) {
    names_ = names;
    rows_left_ = rows.size();
    cells_.clear();
    for (const Row& row : rows) {
      for (const char* text : row) cells_.push_back(text ? sdk::value(text) : sluice_value{});
    }
    return names.size();
  }

  const std::string engine_;
  Row names_;
  std::vector<sluice_value> cells_;
  std::size_t rows_left_ = 0;
  std::string notices_;
};

}  // namespace

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver = sluice::sdk::make_driver<Connection>(
      {.name = "Dameng stand-in", .version = "1", .schemes = "dmtest", .dialect = "standard", .quote = "\""});
  return &driver;
}
