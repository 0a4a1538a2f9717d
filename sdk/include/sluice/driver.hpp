// Writes a driver's C table for it, from a class whose members are named after the functions in driver.h:
//
//   class Connection {
//    public:
//     explicit Connection(const sluice_login&);
//     void describe(sluice_session&);
//     std::size_t execute(const sluice_request&);  // These two return the number of columns.
//     std::size_t lookup(const sluice_lookup&);
//     std::string_view column_name(std::size_t) noexcept;
//     void fetch(sluice_batch&);
//     void finish();
//     void reset();
//     void ping();
//     // Optional:
//     std::string_view column_type(std::size_t);
//     std::string_view notices() noexcept;
//     void cancel();
//     void sever() noexcept;
//     void begin();
//     void commit();
//     std::int64_t rows_changed() noexcept;
//   };
//
// A member fails by throwing sluice::sdk::Failure. Any other exception ends the connection.
#pragma once

#include <sluice/driver.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sluice::sdk {

/// The fields of sluice_error.
struct Failure {
  std::string message;
  std::int32_t kind = SLUICE_ERROR_OTHER;
  std::string sqlstate{};
  std::int32_t vendor_code = 0;
  std::uint32_t position = 0;
  std::string hint{};
};

inline std::string_view view(sluice_text text) {
  return {text.data, text.size};
}

inline std::string_view view(const sluice_value& value) {
  return {value.data, value.size};
}

inline sluice_text text(std::string_view view) {
  return {view.data(), view.size()};
}

inline sluice_value value(std::string_view view, std::int32_t kind = SLUICE_TEXT) {
  return {view.data(), view.size(), kind};
}

inline std::span<const sluice_value> parameters(const sluice_request& request) {
  return {request.parameters, request.parameter_count};
}

inline std::span<const sluice_text> names(const sluice_lookup& lookup) {
  return {lookup.names, lookup.name_count};
}

inline sluice_request request(std::string_view sql, std::span<const sluice_value> parameters = {}) {
  return {sizeof(sluice_request), text(sql), parameters.data(), parameters.size(), UINT64_MAX};
}

/// Sets those two fields of the session, if the host has them.
inline void offer_plans(sluice_session& session, std::string_view explain, std::string_view explain_analyze) {
  if (session.struct_size < offsetof(sluice_session, explain_analyze) + sizeof(sluice_text)) return;
  session.explain = text(explain);
  session.explain_analyze = text(explain_analyze);
}

/// Owns a C handle: `Owned<sqlite3, sqlite3_close>`.
template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
template <typename Handle, auto release>
using Owned = std::unique_ptr<Handle, Releaser<release>>;

/// The first fields of sluice_driver.
struct About {
  const char* name;
  const char* version;
  const char* schemes;
  const char* dialect;
  const char* quote;
};

namespace detail {

/// Copies as much as fits, and marks a cut.
template <std::size_t size>
void put(char (&field)[size], std::string_view text) noexcept {
  constexpr std::string_view mark = "...";
  if (text.size() < size) {
    field[text.copy(field, size)] = '\0';
    return;
  }
  std::size_t kept = size - 1 - mark.size();
  while (kept > 0 && (text[kept] & 0xc0) == 0x80) --kept;
  text.copy(field, kept);
  field[kept + mark.copy(field + kept, mark.size())] = '\0';
}

sluice_status attempt(sluice_error* error, const auto& action) noexcept {
  try {
    action();
    return SLUICE_OK;
  } catch (const Failure& failure) {
    error->kind = failure.kind;
    error->vendor_code = failure.vendor_code;
    error->position = failure.position;
    put(error->sqlstate, failure.sqlstate);
    put(error->message, failure.message);
    put(error->hint, failure.hint);
  } catch (const std::exception& other) {
    error->kind = SLUICE_ERROR_BROKEN;
    put(error->message, other.what());
  } catch (...) {
    error->kind = SLUICE_ERROR_BROKEN;
    put(error->message, "the driver threw an exception of unknown type");
  }
  return SLUICE_FAILED;
}

template <typename Connection>
Connection& as(sluice_connection* handle) {
  return *reinterpret_cast<Connection*>(handle);
}

}  // namespace detail

/// The table for sluice_driver_entry to keep in a static variable.
template <typename Connection>
sluice_driver make_driver(const About& about) {
  using detail::as;
  using detail::attempt;
  using Handle = sluice_connection*;

  sluice_driver driver{};
  driver.struct_size = sizeof driver;
  driver.abi_version = SLUICE_ABI_VERSION;
  driver.name = about.name;
  driver.version = about.version;
  driver.schemes = about.schemes;
  driver.dialect = about.dialect;
  driver.quote = about.quote;

  driver.connect = [](const sluice_login* login, Handle* handle, sluice_error* error) {
    return attempt(
        error, [&] { *handle = reinterpret_cast<Handle>(std::make_unique<Connection>(*login).release()); });
  };
  driver.disconnect = [](Handle handle) { std::default_delete<Connection>()(&as<Connection>(handle)); };
  driver.describe = [](Handle handle, sluice_session* session, sluice_error* error) {
    return attempt(error, [&] { as<Connection>(handle).describe(*session); });
  };
  driver.execute = [](Handle handle, const sluice_request* request, size_t* columns, sluice_error* error) {
    return attempt(error, [&] { *columns = as<Connection>(handle).execute(*request); });
  };
  driver.lookup = [](Handle handle, const sluice_lookup* lookup, size_t* columns, sluice_error* error) {
    return attempt(error, [&] { *columns = as<Connection>(handle).lookup(*lookup); });
  };
  driver.column_name = [](Handle handle, size_t column) {
    return text(as<Connection>(handle).column_name(column));
  };
  driver.fetch = [](Handle handle, sluice_batch* batch, sluice_error* error) {
    return attempt(error, [&] { as<Connection>(handle).fetch(*batch); });
  };
  driver.finish = [](Handle handle, sluice_error* error) {
    return attempt(error, [&] { as<Connection>(handle).finish(); });
  };
  driver.reset = [](Handle handle, sluice_error* error) {
    return attempt(error, [&] { as<Connection>(handle).reset(); });
  };
  driver.ping = [](Handle handle, sluice_error* error) {
    return attempt(error, [&] { as<Connection>(handle).ping(); });
  };

  if constexpr (requires { &Connection::column_type; }) {
    driver.column_type = [](Handle handle, size_t column, sluice_text* type, sluice_error* error) {
      return attempt(error, [&] { *type = text(as<Connection>(handle).column_type(column)); });
    };
  }
  if constexpr (requires { &Connection::notices; }) {
    driver.notices = [](Handle handle) { return text(as<Connection>(handle).notices()); };
  }
  if constexpr (requires { &Connection::cancel; }) {
    driver.cancel = [](Handle handle) {
      sluice_error missed{};
      attempt(&missed, [&] { as<Connection>(handle).cancel(); });
    };
  }
  if constexpr (requires { &Connection::sever; }) {
    driver.sever = [](Handle handle) { as<Connection>(handle).sever(); };
  }
  if constexpr (requires { &Connection::begin; }) {
    driver.begin = [](Handle handle, sluice_error* error) {
      return attempt(error, [&] { as<Connection>(handle).begin(); });
    };
    driver.commit = [](Handle handle, sluice_error* error) {
      return attempt(error, [&] { as<Connection>(handle).commit(); });
    };
    driver.rows_changed = [](Handle handle) { return as<Connection>(handle).rows_changed(); };
  }
  return driver;
}

}  // namespace sluice::sdk
