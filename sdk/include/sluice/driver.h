/* The Sluice driver ABI, version 1. These comments are its specification.
 *
 * A driver is a shared object that exports one function, sluice_driver_entry. The gateway ("the host") loads
 * it with RTLD_NOW | RTLD_LOCAL, never unloads it, and trusts it.
 *
 * Growth. A struct that starts with `struct_size` gains fields only at its end. Whoever allocates it sets
 * `struct_size` and zeroes the rest; the other side touches no field beyond that size. Zero always means
 * "absent" or "unsupported". The other structs never change.
 *
 * Memory. Whoever allocates frees. What the host passes is valid until the function returns. What the driver
 * hands out is valid for as long as the function's comment says.
 *
 * Text is UTF-8 with a length, and need not end in NUL. Cells may hold any bytes.
 *
 * Failure. A function that returns sluice_status fills `error` when it returns SLUICE_FAILED. No exception or
 * longjmp crosses the boundary. No message holds a password or any part of one.
 *
 * Threads. Different connections are used at the same time. The calls on one connection come one at a time,
 * perhaps from different threads. But `sever` may overlap any call before `disconnect`, and so may `cancel`
 * once `describe` has returned.
 *
 * The life of a connection:
 *
 *   connect describe { [ping] [begin] { (execute | lookup) fetch* finish } [commit] reset } disconnect
 *
 * Each outer repeat serves one caller. `finish` is not called after a failed `execute` or `lookup`, and
 * `disconnect` may come at any point.
 */
#ifndef SLUICE_DRIVER_H
#define SLUICE_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if old drivers could no longer work. */
#define SLUICE_ABI_VERSION 1

typedef struct sluice_text {
  const char* data; /* May be NULL if `size` is 0. */
  size_t size;
} sluice_text;

/* Errors ----------------------------------------------------------------------------------------------------
 */

typedef int32_t sluice_status;
enum { SLUICE_OK = 0, SLUICE_FAILED = 1 };

enum {
  SLUICE_ERROR_OTHER = 0,
  SLUICE_ERROR_BROKEN = 1,        /* The connection is of no more use; the host disconnects it. */
  SLUICE_ERROR_READ_ONLY = 2,     /* The engine refused to write. */
  SLUICE_ERROR_UNKNOWN_TABLE = 3, /* The host adds close names to these two. */
  SLUICE_ERROR_UNKNOWN_COLUMN = 4
};

/* Owned by the host. Its strings end in NUL. */
typedef struct sluice_error {
  size_t struct_size;
  int32_t kind;        /* SLUICE_ERROR_... */
  int32_t vendor_code; /* The engine's own number for the error. */
  uint32_t position;   /* In the statement, in characters from 1. */
  char sqlstate[8];
  char message[2048];
  char hint[1024];
} sluice_error;

/* Connecting ------------------------------------------------------------------------------------------------
 */

typedef struct sluice_connection sluice_connection; /* Each driver defines its own. */

typedef struct sluice_login {
  size_t struct_size;
  sluice_text url;  /* With one of the driver's schemes. If it asks for TLS, nothing less will do. */
  sluice_text user; /* If not empty, these two override those in the URL. */
  sluice_text password;
  sluice_text base_dir; /* Where relative paths in the URL start. */
  uint32_t connect_timeout_ms;
  /* The host cancels statements well before this. Have the server enforce it too, unless its own limit is
   * lower, so that nothing runs on if the host dies. */
  uint32_t statement_limit_ms;
  uint32_t writable; /* If 0, `begin` is never called, so a file can be opened read-only. */
  /* The source's settings of these names, for the drivers that need them. The paths are absolute. */
  sluice_text driver_path;
  sluice_text driver_class;
  const sluice_text* data_dirs; /* The only folders whose files a statement may read. */
  size_t data_dir_count;
} sluice_login;

enum {
  /* Users of this engine speak of a level above schemas, and of one above tables. */
  SLUICE_HAS_CATALOGS = 1 << 0,
  SLUICE_HAS_SCHEMAS = 1 << 1,
  /* Letter case. Set at most one; with none, names are kept as written and compared exactly. */
  SLUICE_NAMES_IGNORE_CASE = 1 << 2, /* Schema and table names match in any case, in `lookup` too. */
  SLUICE_FOLDS_TO_LOWER = 1 << 3,    /* A bare name means the same in lower case. */
  SLUICE_FOLDS_TO_UPPER = 1 << 7,    /* A bare name means the same in capitals. */
  /* How text is split. */
  SLUICE_BACKSLASH_ESCAPES = 1 << 4, /* In a plain string, a backslash escapes the next character. */
  SLUICE_ANSI_QUOTES = 1 << 5,       /* In MySQL's dialects: double quotes enclose a name. */
  SLUICE_BRACKET_QUOTES = 1 << 6,    /* Square brackets enclose a name. */
  /* Placeholders are sent as `$1`, not `?`. */
  SLUICE_NUMBERED_PARAMETERS = 1 << 8,
  /* SLUICE_LOOKUP_FUNCTIONS is answered. If not, the host goes by its own list. */
  SLUICE_LISTS_FUNCTIONS = 1 << 9,
  /* One of the server's settings that the login can read holds a password. */
  SLUICE_SECRET_SETTINGS = 1 << 10
};

/* What holds for a connection. The guard reads SQL by `dialect`, `version_number` and `flags`, so the driver
 * must keep them true for every statement until it disconnects. */
typedef struct sluice_session {
  size_t struct_size;
  sluice_text engine;      /* "MariaDB" */
  sluice_text version;     /* "10.11.6" */
  sluice_text dialect;     /* "postgres", "mysql", "mariadb", "sqlite", "duckdb" or "standard" */
  sluice_text catalog;     /* The current one. */
  sluice_text schema;      /* The default one. */
  sluice_text quote;       /* If it is not the driver's usual one. */
  uint32_t version_number; /* As the engine's client library counts: 101106. */
  uint32_t flags;          /* SLUICE_HAS_CATALOGS and the rest. */
  /* What goes before a query to get its plan ("EXPLAIN"), and to run it and get the plan with what was
   * measured ("EXPLAIN ANALYZE"). Without the first, the host goes by `dialect` and `engine`. */
  sluice_text explain;
  sluice_text explain_analyze;
} sluice_session;

/* Statements and rows ---------------------------------------------------------------------------------------
 */

enum {
  SLUICE_NULL = 0,
  SLUICE_TEXT = 1,    /* The engine's own text for the value, of whatever type. */
  SLUICE_NUMBER = 2,  /* The same, for a numeric type. It never passes through a float on the way. */
  SLUICE_BOOLEAN = 3, /* The same, for a truth value. It is true if it starts with 't', 'T' or '1'. */
  SLUICE_BINARY = 4   /* Raw bytes. */
};

/* A cell or a parameter. */
typedef struct sluice_value {
  const char* data;
  size_t size;
  int32_t kind; /* SLUICE_NULL and the rest. */
} sluice_value;

typedef struct sluice_request {
  size_t struct_size;
  sluice_text sql; /* One statement. */
  /* Never binary. A number is written as in JSON, and a boolean is "true" or "false". */
  const sluice_value* parameters;
  size_t parameter_count;
  /* The host fetches no more than this. It is a hint, and must not change the statement or its plan. */
  uint64_t rows_wanted;
} sluice_request;

typedef struct sluice_batch {
  size_t struct_size;
  const sluice_value* cells; /* Row after row. */
  size_t row_count;          /* 0 only when the result has ended, whole and without error. */
} sluice_batch;

/* The catalog -----------------------------------------------------------------------------------------------
 */

/* What `lookup` can be asked. Each answer is a result with these columns, in this order. A truth is 1 or 0,
 * and what is not known is NULL. Columns may be added at the end; the host takes missing ones for NULL. */
enum {
  /* schema, name, kind ("table", "view", "materialized view", ...), estimated rows, comment,
   * whether a bare name reaches it.
   * Without names: what users think of as their tables, so no system tables and no partitions. */
  SLUICE_LOOKUP_TABLES = 1,
  /* schema, table, name, type, whether it may be NULL, default, comment, traits, and the type that a domain
   * or an enum comes down to. Each table's in their order. The traits are words with spaces between:
   *   generated  computed from other columns      assigned  numbered by the engine
   *   always     numbered even if told a value    touched   changed by every UPDATE of its row
   *   hidden     left out of `*`                  internal  hidden, and the engine's own
   *   loose      the length or precision in its type is not enforced */
  SLUICE_LOOKUP_COLUMNS = 2,
  /* schema, table, key name, kind ("primary", "unique" or "foreign"), column, and for a foreign key the
   * schema, table and column that it points to, and its actions on delete and on update as SQL has them
   * ("SET NULL"). One row a column, each key's together and in their order. */
  SLUICE_LOOKUP_KEYS = 3,
  /* schema, name, whether a bare name reaches it, origin ("builtin", "extension" or "user"), whether it is
   * volatile, fewest arguments, most arguments, whether its first may be a table's row. One row an overload.
   * An operator is listed under its symbol, with the facts of its function. */
  SLUICE_LOOKUP_FUNCTIONS = 4,
  /* One column: each right of the login beyond reading, to complete "the login ...": "is a superuser". */
  SLUICE_LOOKUP_EXCESS_RIGHTS = 5,
  /* As SLUICE_LOOKUP_TABLES, but kind, rows and comment may be NULL. Worth answering only if that is much
     faster. */
  SLUICE_LOOKUP_TABLE_NAMES = 6,
  /* schema, table, estimated rows, whether a rollback undoes writes to it, and then whether the next three
   * lookups, in their order, can tell this login all there is. Only then does no row there mean none. */
  SLUICE_LOOKUP_FACTS = 7,
  /* schema, table, index name, kind ("primary", "unique" or "plain"), method ("btree"), whether it is
   * partial, its condition, column, expression in place of a column, whether descending, whether only the
   * start of the value is indexed. One row a part, each index's together and in their order. */
  SLUICE_LOOKUP_INDEXES = 8,
  /* schema, table, name of a trigger or rule, event ("INSERT", "UPDATE", "DELETE" or "TRUNCATE"), and its
   * statement if that could write to a table which a rollback does not restore. */
  SLUICE_LOOKUP_TRIGGERS = 9,
  /* As SLUICE_LOOKUP_KEYS, but the foreign keys that point to the tables asked about. */
  SLUICE_LOOKUP_REFERRERS = 10,
  /* schema, table, SQL text with `CHECK (...)` clauses in it, the column that VALUE stands for there. The
   * host looks for lists of the values allowed, so an enum is told as `CHECK (VALUE IN ('a', 'b'))`. */
  SLUICE_LOOKUP_CHECKS = 11,
  /* schema, table, relation, and as far as that calls for them a schema, a table, and a column or text.
   *   reads          it shows that table's rows: one row for each column read, or NULL if any may be
   *   query          it is a view, and the text is its query
   *   opaque         it shows rows from somewhere that cannot be told, as does a view with neither of those
   *   filtered       row security hides some of its rows
   *   parent, child  by partition or inheritance */
  SLUICE_LOOKUP_ORIGINS = 12
};

/* The answer may hold more than was asked for; the host picks. */
typedef struct sluice_lookup {
  size_t struct_size;
  int32_t subject;          /* SLUICE_LOOKUP_... */
  sluice_text schema;       /* If empty, any. */
  const sluice_text* names; /* Of tables or functions: exact names, never patterns. */
  size_t name_count;
} sluice_lookup;

/* The driver ------------------------------------------------------------------------------------------------
 */

typedef struct sluice_driver {
  size_t struct_size;
  uint32_t abi_version; /* SLUICE_ABI_VERSION */
  const char* name;     /* "PostgreSQL" */
  const char* version;  /* Of the driver, or of its client library. */
  const char* schemes;  /* In lower case, with spaces between: "postgres postgresql". */
  const char* dialect;  /* The usual one; see sluice_session. */
  const char* quote;    /* What opens and closes a quoted name, and is doubled inside one: "\"". */

  /* Logs in, within `connect_timeout_ms`. Anything else that waits for the server belongs in `describe`,
   * where the host can interrupt it. */
  sluice_status (*connect)(const sluice_login* login, sluice_connection** connection, sluice_error* error);

  /* Frees the connection, in whatever state, without waiting for the server. */
  void (*disconnect)(sluice_connection* connection);

  /* Makes the connection ready for its first caller. The texts are valid until the next call. */
  sluice_status (*describe)(sluice_connection* connection, sluice_session* session, sluice_error* error);

  /* Starts a statement. Unless `begin` came before, that is in the engine's own read-only mode, and whatever
   * it changes is rolled back by the end of `reset`. It refuses several statements, and holds no more than a
   * batch of the result in memory. */
  sluice_status (*execute)(sluice_connection* connection, const sluice_request* request, size_t* column_count,
                           sluice_error* error);

  /* Like `execute`, for a question to the catalog. A subject that the driver does not know has no rows. */
  sluice_status (*lookup)(sluice_connection* connection, const sluice_lookup* lookup, size_t* column_count,
                          sluice_error* error);

  /* Called between `execute` and the first `fetch`. The name is valid until the next call. */
  sluice_text (*column_name)(sluice_connection* connection, size_t column);

  /* The next rows, valid until the next call: one or more, and past the first no more than about a megabyte.
   * An error in the middle of a result is an error, never an early end. */
  sluice_status (*fetch)(sluice_connection* connection, sluice_batch* batch, sluice_error* error);

  /* Ends the result, read to its end or not. It may read and drop the rest: if that takes long, the host
   * cancels. It fails only if the connection is broken. */
  sluice_status (*finish)(sluice_connection* connection, sluice_error* error);

  /* The engine's name for the type of a column of the result just finished. It is valid until the next
   * call. May be NULL. */
  sluice_status (*column_type)(sluice_connection* connection, size_t column, sluice_text* type,
                               sluice_error* error);

  /* The notices and warnings of the result just finished, one a line, valid until the next call. May be NULL.
   */
  sluice_text (*notices)(sluice_connection* connection);

  /* Rolls back, and drops all that a caller could have left in the session. It need not wait for the server
   * to confirm, provided that the next statement is not sent until it has. Any failure ends the connection.
   */
  sluice_status (*reset)(sluice_connection* connection, sluice_error* error);

  /* One round trip. Any failure ends the connection. */
  sluice_status (*ping)(sluice_connection* connection, sluice_error* error);

  /* Stops the running statement in the server. It may block, and it may miss: the host repeats it. The host
   * waits for it to return and calls `ping` before it sends anything else; after that it must have no effect.
   * May be NULL. */
  void (*cancel)(sluice_connection* connection);

  /* Makes the current call, and every later one, fail at once. It must not block. It is the host's last
   * resort against a server that does not answer. May be NULL. */
  void (*sever)(sluice_connection* connection);

  /* Starts a transaction in which statements may write. After `commit`, or a statement that failed, the next
   * call is `reset`, which rolls back what was not committed. These three may be NULL, but only all together.
   */
  sluice_status (*begin)(sluice_connection* connection, sluice_error* error);
  sluice_status (*commit)(sluice_connection* connection, sluice_error* error);

  /* The rows that the statement just finished inserted, matched for update or deleted; -1 if not known. */
  int64_t (*rows_changed)(sluice_connection* connection);
} sluice_driver;

/* The one export. The table lasts as long as the process. */
__attribute__((visibility("default"))) const sluice_driver* sluice_driver_entry(void);

#ifdef __cplusplus
}
#endif

#endif /* SLUICE_DRIVER_H */
