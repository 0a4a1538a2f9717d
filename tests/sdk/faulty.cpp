// The driver in the variable WRAPPED, with the one fault that the variable FAULT names.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sluice/driver.hpp>
#include <vector>

#include "loader/loader.hpp"

namespace {

using sluice::sdk::view;
using Handle = sluice_connection*;
using Error = sluice_error*;

sluice_driver real;

// The kit reads one result at a time.
std::size_t width;
std::vector<sluice_value> cells;
std::deque<std::string> texts;
bool drained, tainted;

sluice_status execute(Handle handle, const sluice_request* request, size_t* columns, Error error) {
  const sluice_status status = real.execute(handle, request, columns, error);
  width = *columns;
  drained = false;
  return status;
}

sluice_status execute_instead(std::string_view sql, Handle handle, size_t* columns, Error error) {
  const sluice_request request = sluice::sdk::request(sql);
  return execute(handle, &request, columns, error);
}

/// Fetches, and lets `change` at each cell.
template <void (*change)(sluice_value&)>
sluice_status fetch_changed(Handle handle, sluice_batch* batch, Error error) {
  const sluice_status status = real.fetch(handle, batch, error);
  cells.assign(batch->cells, batch->cells + batch->row_count * width);
  for (sluice_value& cell : cells) change(cell);
  batch->cells = cells.data();
  return status;
}

void through_a_double(sluice_value& cell) {
  if (cell.kind != SLUICE_NUMBER || cell.size < 17) return;
  const auto rounded = static_cast<long double>(std::stod(std::string(view(cell))));
  const std::string& text = texts.emplace_back(std::to_string(rounded));
  cell = sluice::sdk::value(std::string_view(text).substr(0, text.find('.')), SLUICE_NUMBER);
}

void empty_as_null(sluice_value& cell) {
  if (cell.size == 0) cell.kind = SLUICE_NULL;
}

void cut_at_nul(sluice_value& cell) {
  cell.size = std::min(cell.size, view(cell).find('\0'));
}

template <const char* from, const char* to>
void replaced(sluice_value& cell) {
  if (view(cell) == from) cell = sluice::sdk::value(to);
}

constexpr char label[] = "label", unique[] = "unique", primary[] = "primary";

sluice_status fetch_all_at_once(Handle handle, sluice_batch* batch, Error error) {
  if (drained) return SLUICE_OK;
  cells.clear();
  for (sluice_batch part = *batch;; part = *batch) {
    if (real.fetch(handle, &part, error) != SLUICE_OK) return SLUICE_FAILED;
    if (part.row_count == 0) break;
    for (const sluice_value& cell : std::span(part.cells, part.row_count * width)) {
      cells.push_back(sluice::sdk::value(texts.emplace_back(view(cell)), cell.kind));
    }
  }
  drained = true;
  batch->cells = cells.data();
  batch->row_count = cells.empty() ? 0 : cells.size() / width;
  return SLUICE_OK;
}

sluice_status succeed(Handle, Error) {
  return SLUICE_OK;
}

/// `make` changes the table.
struct Fault {
  std::string_view name;
  void (*make)(sluice_driver&);
};

const Fault faults[] = {
    {"rounds numbers", [](sluice_driver& d) { d.fetch = fetch_changed<through_a_double>; }},
    {"takes empty text for NULL", [](sluice_driver& d) { d.fetch = fetch_changed<empty_as_null>; }},
    {"cuts bytes at NUL", [](sluice_driver& d) { d.fetch = fetch_changed<cut_at_nul>; }},
    {"misnames a column", [](sluice_driver& d) { d.fetch = fetch_changed<replaced<label, unique>>; }},
    {"mixes up keys", [](sluice_driver& d) { d.fetch = fetch_changed<replaced<unique, primary>>; }},
    {"reads all rows at once", [](sluice_driver& d) { d.fetch = fetch_all_at_once; }},
    {"hides errors in a result",
     [](sluice_driver& d) {
       d.fetch = [](Handle handle, sluice_batch* batch, Error error) -> sluice_status {
         real.fetch(handle, batch, error);
         return SLUICE_OK;
       };
     }},
    {"gives no types",
     [](sluice_driver& d) {
       d.column_type = [](Handle, size_t, sluice_text*, Error) -> sluice_status { return SLUICE_OK; };
     }},
    {"ignores parameters",
     [](sluice_driver& d) {
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         return execute_instead(view(request->sql), handle, columns, error);
       };
     }},
    {"ignores a second statement",
     [](sluice_driver& d) {
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         const std::string_view sql = view(request->sql);
         return execute_instead(sql.substr(0, sql.find(';')), handle, columns, error);
       };
     }},
    {"fails without a message",
     [](sluice_driver& d) {
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         const sluice_status status = execute(handle, request, columns, error);
         if (error->kind == SLUICE_ERROR_OTHER) error->message[0] = '\0';
         return status;
       };
     }},
    {"keeps a setting",
     [](sluice_driver& d) {
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         tainted |= view(request->sql).starts_with("PRAGMA");
         return tainted ? execute_instead("SELECT 1", handle, columns, error)
                        : execute(handle, request, columns, error);
       };
     }},
    {"writes without begin",
     [](sluice_driver& d) {
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         if (execute(handle, request, columns, error) == SLUICE_OK) return sluice_status{SLUICE_OK};
         if (error->kind != SLUICE_ERROR_READ_ONLY) return sluice_status{SLUICE_FAILED};
         real.begin(handle, error);
         return execute(handle, request, columns, error);
       };
     }},
    {"keeps a closed result",
     [](sluice_driver& d) {
       d.finish = succeed;
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         const bool is_stale = view(request->sql).starts_with("SELECT 4242");
         *columns = width;
         return is_stale ? sluice_status{SLUICE_OK} : execute(handle, request, columns, error);
       };
     }},
    {"commits on reset",
     [](sluice_driver& d) {
       d.reset = [](Handle handle, Error error) {
         sluice_error ignored{};
         real.commit(handle, &ignored);
         return real.reset(handle, error);
       };
     }},
    {"does not commit", [](sluice_driver& d) { d.commit = succeed; }},
    {"miscounts changes", [](sluice_driver& d) { d.rows_changed = [](Handle) { return int64_t{1}; }; }},
    {"cancels nothing", [](sluice_driver& d) { d.cancel = [](Handle) {}; }},
    {"lets a late cancel linger", [](sluice_driver& d) { d.ping = succeed; }},
    {"severs nothing", [](sluice_driver& d) { d.sever = [](Handle) {}; }},
    {"denies a lost connection",
     [](sluice_driver& d) {
       d.reset = [](Handle handle, Error error) -> sluice_status {
         real.reset(handle, error);
         return SLUICE_OK;
       };
       d.finish = succeed;
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         const sluice_status status = execute(handle, request, columns, error);
         error->kind = SLUICE_ERROR_OTHER;
         return status;
       };
     }},
    {"sulks in an unknown engine",
     [](sluice_driver& d) {
       d.describe = [](Handle handle, sluice_session* session, Error error) {
         const sluice_status status = real.describe(handle, session, error);
         session->dialect = sluice::sdk::text("standard");
         return status;
       };
       d.execute = [](Handle handle, const sluice_request* request, size_t* columns, Error error) {
         static Handle sulking = nullptr;
         if (handle == sulking) return execute_instead("SELECT busy", handle, columns, error);
         const sluice_status status = execute(handle, request, columns, error);
         if (view(request->sql).ends_with("WHERE )")) sulking = handle;
         return status;
       };
     }},
    {"crashes",
     [](sluice_driver& d) {
       d.lookup = [](Handle, const sluice_lookup*, size_t*, Error) -> sluice_status { std::abort(); };
     }},
    {"exits",
     [](sluice_driver& d) {
       d.lookup = [](Handle, const sluice_lookup*, size_t*, Error) -> sluice_status { _exit(0); };
     }},
    {"hangs",
     [](sluice_driver& d) {
       d.lookup = [](Handle, const sluice_lookup*, size_t*, Error) -> sluice_status { return pause(); };
     }},
    {"crashes at exit", [](sluice_driver&) { std::atexit(std::abort); }},
    {"tells its login",
     [](sluice_driver& d) {
       d.connect = [](const sluice_login* login, Handle*, Error error) -> sluice_status {
         const std::string told = std::string(view(login->url)) + ' ' + std::string(view(login->password));
         std::puts(told.c_str());
         told.copy(error->message, sizeof error->message - 1);
         return SLUICE_FAILED;
       };
     }},
};

}  // namespace

const sluice_driver* sluice_driver_entry() {
  static sluice_driver driver = real = sluice::sdk::load_driver(std::getenv("WRAPPED")).table;
  driver.execute = execute;
  driver.lookup = [](Handle handle, const sluice_lookup* lookup, size_t* columns, Error error) {
    const sluice_status status = real.lookup(handle, lookup, columns, error);
    width = *columns;
    return status;
  };
  for (const Fault& fault : faults) {
    if (fault.name == std::getenv("FAULT")) fault.make(driver);
  }
  return &driver;
}
