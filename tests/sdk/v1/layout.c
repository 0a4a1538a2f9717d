/* Version 1 of the ABI, field by field. It compiles with the frozen header and with any compatible extension
 * of it, and with nothing else. Offsets and sizes are those of 64-bit systems. */
#include <sluice/driver.h>

#define ON_64_BITS(claim) (sizeof(void*) != 8 || (claim))
#define HAS_TYPE(thing, type) __builtin_types_compatible_p(__typeof__(thing), type)

#define FIELD(owner, name, offset, type)                                                             \
  _Static_assert(ON_64_BITS(offsetof(owner, name) == (offset)) && HAS_TYPE(((owner*)0)->name, type), \
                 #owner "." #name)
#define FIXED_SIZE(owner, size) _Static_assert(ON_64_BITS(sizeof(owner) == (size)), #owner)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

_Static_assert(HAS_TYPE(sluice_status, int32_t), "sluice_status");
_Static_assert(HAS_TYPE(&sluice_driver_entry, const sluice_driver* (*)(void)), "sluice_driver_entry");

FIELD(sluice_text, data, 0, const char*);
FIELD(sluice_text, size, 8, size_t);
FIXED_SIZE(sluice_text, 16);

FIELD(sluice_error, struct_size, 0, size_t);
FIELD(sluice_error, kind, 8, int32_t);
FIELD(sluice_error, vendor_code, 12, int32_t);
FIELD(sluice_error, position, 16, uint32_t);
FIELD(sluice_error, sqlstate, 20, char[8]);
FIELD(sluice_error, message, 28, char[2048]);
FIELD(sluice_error, hint, 2076, char[1024]);

FIELD(sluice_login, struct_size, 0, size_t);
FIELD(sluice_login, url, 8, sluice_text);
FIELD(sluice_login, user, 24, sluice_text);
FIELD(sluice_login, password, 40, sluice_text);
FIELD(sluice_login, base_dir, 56, sluice_text);
FIELD(sluice_login, connect_timeout_ms, 72, uint32_t);
FIELD(sluice_login, statement_limit_ms, 76, uint32_t);
FIELD(sluice_login, writable, 80, uint32_t);
FIELD(sluice_login, driver_path, 88, sluice_text);
FIELD(sluice_login, driver_class, 104, sluice_text);
FIELD(sluice_login, data_dirs, 120, const sluice_text*);
FIELD(sluice_login, data_dir_count, 128, size_t);

FIELD(sluice_session, struct_size, 0, size_t);
FIELD(sluice_session, engine, 8, sluice_text);
FIELD(sluice_session, version, 24, sluice_text);
FIELD(sluice_session, dialect, 40, sluice_text);
FIELD(sluice_session, catalog, 56, sluice_text);
FIELD(sluice_session, schema, 72, sluice_text);
FIELD(sluice_session, quote, 88, sluice_text);
FIELD(sluice_session, version_number, 104, uint32_t);
FIELD(sluice_session, flags, 108, uint32_t);

FIELD(sluice_value, data, 0, const char*);
FIELD(sluice_value, size, 8, size_t);
FIELD(sluice_value, kind, 16, int32_t);
FIXED_SIZE(sluice_value, 24);

FIELD(sluice_request, struct_size, 0, size_t);
FIELD(sluice_request, sql, 8, sluice_text);
FIELD(sluice_request, parameters, 24, const sluice_value*);
FIELD(sluice_request, parameter_count, 32, size_t);
FIELD(sluice_request, rows_wanted, 40, uint64_t);

FIELD(sluice_batch, struct_size, 0, size_t);
FIELD(sluice_batch, cells, 8, const sluice_value*);
FIELD(sluice_batch, row_count, 16, size_t);

FIELD(sluice_lookup, struct_size, 0, size_t);
FIELD(sluice_lookup, subject, 8, int32_t);
FIELD(sluice_lookup, schema, 16, sluice_text);
FIELD(sluice_lookup, names, 32, const sluice_text*);
FIELD(sluice_lookup, name_count, 40, size_t);

FIELD(sluice_driver, struct_size, 0, size_t);
FIELD(sluice_driver, abi_version, 8, uint32_t);
FIELD(sluice_driver, name, 16, const char*);
FIELD(sluice_driver, version, 24, const char*);
FIELD(sluice_driver, schemes, 32, const char*);
FIELD(sluice_driver, dialect, 40, const char*);
FIELD(sluice_driver, quote, 48, const char*);
FIELD(sluice_driver, connect, 56, sluice_status (*)(const sluice_login*, sluice_connection**, sluice_error*));
FIELD(sluice_driver, disconnect, 64, void (*)(sluice_connection*));
FIELD(sluice_driver, describe, 72, sluice_status (*)(sluice_connection*, sluice_session*, sluice_error*));
FIELD(sluice_driver, execute, 80,
      sluice_status (*)(sluice_connection*, const sluice_request*, size_t*, sluice_error*));
FIELD(sluice_driver, lookup, 88,
      sluice_status (*)(sluice_connection*, const sluice_lookup*, size_t*, sluice_error*));
FIELD(sluice_driver, column_name, 96, sluice_text (*)(sluice_connection*, size_t));
FIELD(sluice_driver, fetch, 104, sluice_status (*)(sluice_connection*, sluice_batch*, sluice_error*));
FIELD(sluice_driver, finish, 112, sluice_status (*)(sluice_connection*, sluice_error*));
FIELD(sluice_driver, column_type, 120,
      sluice_status (*)(sluice_connection*, size_t, sluice_text*, sluice_error*));
FIELD(sluice_driver, notices, 128, sluice_text (*)(sluice_connection*));
FIELD(sluice_driver, reset, 136, sluice_status (*)(sluice_connection*, sluice_error*));
FIELD(sluice_driver, ping, 144, sluice_status (*)(sluice_connection*, sluice_error*));
FIELD(sluice_driver, cancel, 152, void (*)(sluice_connection*));
FIELD(sluice_driver, sever, 160, void (*)(sluice_connection*));
FIELD(sluice_driver, begin, 168, sluice_status (*)(sluice_connection*, sluice_error*));
FIELD(sluice_driver, commit, 176, sluice_status (*)(sluice_connection*, sluice_error*));
FIELD(sluice_driver, rows_changed, 184, int64_t (*)(sluice_connection*));

VALUE(SLUICE_ABI_VERSION, 1);
VALUE(SLUICE_OK, 0);
VALUE(SLUICE_FAILED, 1);
VALUE(SLUICE_ERROR_OTHER, 0);
VALUE(SLUICE_ERROR_BROKEN, 1);
VALUE(SLUICE_ERROR_READ_ONLY, 2);
VALUE(SLUICE_ERROR_UNKNOWN_TABLE, 3);
VALUE(SLUICE_ERROR_UNKNOWN_COLUMN, 4);
VALUE(SLUICE_HAS_CATALOGS, 1);
VALUE(SLUICE_HAS_SCHEMAS, 2);
VALUE(SLUICE_NAMES_IGNORE_CASE, 4);
VALUE(SLUICE_FOLDS_TO_LOWER, 8);
VALUE(SLUICE_FOLDS_TO_UPPER, 128);
VALUE(SLUICE_BACKSLASH_ESCAPES, 16);
VALUE(SLUICE_ANSI_QUOTES, 32);
VALUE(SLUICE_BRACKET_QUOTES, 64);
VALUE(SLUICE_NUMBERED_PARAMETERS, 256);
VALUE(SLUICE_LISTS_FUNCTIONS, 512);
VALUE(SLUICE_SECRET_SETTINGS, 1024);
VALUE(SLUICE_NULL, 0);
VALUE(SLUICE_TEXT, 1);
VALUE(SLUICE_NUMBER, 2);
VALUE(SLUICE_BOOLEAN, 3);
VALUE(SLUICE_BINARY, 4);
VALUE(SLUICE_LOOKUP_TABLES, 1);
VALUE(SLUICE_LOOKUP_COLUMNS, 2);
VALUE(SLUICE_LOOKUP_KEYS, 3);
VALUE(SLUICE_LOOKUP_FUNCTIONS, 4);
VALUE(SLUICE_LOOKUP_EXCESS_RIGHTS, 5);
