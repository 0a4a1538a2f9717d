/* A whole Sluice driver. It serves a file of tab-separated values, `tsv:planets.tsv`, as a table named
 * `data`. The file's first line names the columns, and an empty field is NULL.
 *
 * Its "engine" knows one statement, SELECT * FROM data. A real driver hands the SQL to a client library at
 * that point, and is otherwise of the same shape. sluice/driver.h says what each function must do. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <sluice/driver.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_COLUMNS = 256, ROWS_OF_FILE = 0 };

/* The host sees only a pointer to this. Connections run at the same time, so all state belongs here. */
struct sluice_connection {
  char path[4096];
  FILE* file; /* Open while there is a result. */
  char* line;
  size_t capacity;
  sluice_value fields[MOST_COLUMNS]; /* They point into `line`. */
  size_t field_count;
  size_t column_count;

  int32_t subject; /* Of the open result: ROWS_OF_FILE or SLUICE_LOOKUP_... */
  size_t rows_fetched;
  sluice_value answer[6]; /* A row of the catalog. */
};

static sluice_status fail(sluice_error* error, int32_t kind, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->kind = kind;
  return SLUICE_FAILED;
}

static sluice_text text(const char* string) {
  return (sluice_text){string, strlen(string)};
}

static sluice_value cell(const char* string) {
  return (sluice_value){string, strlen(string), SLUICE_TEXT};
}

/* The host's texts have a length, and need not end in NUL. */
static int starts_with(sluice_text whole, const char* start) {
  return whole.size >= strlen(start) && strncasecmp(whole.data, start, strlen(start)) == 0;
}

/* The file ----------------------------------------------------------------------------------------------*/

/* Splits the next line that is not blank into `fields`. At the end of the file there are none. */
static sluice_status read_line(sluice_connection* self, sluice_error* error) {
  self->field_count = 0;
  do {
    if (getline(&self->line, &self->capacity, self->file) < 0) {
      if (feof(self->file)) return SLUICE_OK;
      return fail(error, SLUICE_ERROR_OTHER, "%s: %s", self->path, strerror(errno));
    }
  } while (self->line[strspn(self->line, "\r\n")] == '\0');

  const char* next = self->line;
  if (strncmp(next, "\xef\xbb\xbf", 3) == 0) next += 3; /* A byte-order mark. */
  do {
    if (self->field_count == MOST_COLUMNS) return fail(error, SLUICE_ERROR_OTHER, "too many columns");
    const size_t size = strcspn(next, "\t\r\n");
    self->fields[self->field_count++] = (sluice_value){next, size, size > 0 ? SLUICE_TEXT : SLUICE_NULL};
    next += size;
  } while (*next++ == '\t');
  return SLUICE_OK;
}

static void close_file(sluice_connection* self) {
  if (self->file) fclose(self->file);
  self->file = NULL;
}

/* Leaves the names of the columns in `fields`. */
static sluice_status open_file(sluice_connection* self, int32_t subject, sluice_error* error) {
  close_file(self);
  self->subject = subject;
  self->rows_fetched = 0;
  self->file = fopen(self->path, "r");
  if (!self->file) return fail(error, SLUICE_ERROR_BROKEN, "%s: %s", self->path, strerror(errno));
  if (read_line(self, error) != SLUICE_OK) return SLUICE_FAILED;
  self->column_count = self->field_count;
  return self->column_count > 0 ? SLUICE_OK : fail(error, SLUICE_ERROR_OTHER, "%s is empty", self->path);
}

/* Connections -------------------------------------------------------------------------------------------*/

static sluice_status tsv_connect(const sluice_login* login, sluice_connection** connection,
                                 sluice_error* error) {
  const size_t scheme = strlen(starts_with(login->url, "tsv://") ? "tsv://" : "tsv:");
  if (login->url.size <= scheme) return fail(error, SLUICE_ERROR_OTHER, "write tsv:path/to/file");
  const sluice_text path = {login->url.data + scheme, login->url.size - scheme};
  const sluice_text base = starts_with(path, "/") ? text("") : login->base_dir;

  sluice_connection* self = calloc(1, sizeof *self);
  if (!self) return fail(error, SLUICE_ERROR_OTHER, "out of memory");
  if (snprintf(self->path, sizeof self->path, "%.*s%s%.*s", (int)base.size, base.data, base.size ? "/" : "",
               (int)path.size, path.data) >= (int)sizeof self->path) {
    free(self);
    return fail(error, SLUICE_ERROR_OTHER, "the path is too long");
  }
  *connection = self;
  return SLUICE_OK;
}

static void tsv_disconnect(sluice_connection* self) {
  close_file(self);
  free(self->line);
  free(self);
}

/* There is no transaction or session here, so ending a result is all that `reset` has to do too. */
static sluice_status tsv_finish(sluice_connection* self, sluice_error* error) {
  (void)error;
  close_file(self);
  return SLUICE_OK;
}

static sluice_status tsv_ping(sluice_connection* self, sluice_error* error) {
  const sluice_status status = open_file(self, ROWS_OF_FILE, error);
  close_file(self);
  return status;
}

static sluice_status tsv_describe(sluice_connection* self, sluice_session* session, sluice_error* error) {
  session->engine = text("TSV");
  session->version = text("1");
  session->dialect = text("standard");
  session->schema = text("main");
  session->flags = SLUICE_NAMES_IGNORE_CASE;
  return tsv_ping(self, error);
}

/* Results -----------------------------------------------------------------------------------------------*/

static sluice_status tsv_execute(sluice_connection* self, const sluice_request* request, size_t* column_count,
                                 sluice_error* error) {
  static const char known[] = "SELECT * FROM data";
  if (!starts_with(request->sql, "SELECT")) return fail(error, SLUICE_ERROR_READ_ONLY, "this is no SELECT");
  if (!starts_with(request->sql, known) || request->sql.size != strlen(known)) {
    return fail(error, SLUICE_ERROR_OTHER, "the only statement is: %s", known);
  }
  const sluice_status status = open_file(self, ROWS_OF_FILE, error);
  *column_count = self->column_count;
  return status;
}

/* An answer may hold more than was asked for, so the names in the question can be ignored. */
static sluice_status tsv_lookup(sluice_connection* self, const sluice_lookup* lookup, size_t* column_count,
                                sluice_error* error) {
  *column_count = lookup->subject == SLUICE_LOOKUP_TABLES ? 6 : 5;
  return open_file(self, lookup->subject, error);
}

static sluice_text tsv_column_name(sluice_connection* self, size_t column) {
  if (self->subject != ROWS_OF_FILE) return text(""); /* The catalog's columns go by their place. */
  return (sluice_text){self->fields[column].data, self->fields[column].size};
}

static void fetch_from_catalog(sluice_connection* self, size_t row, sluice_batch* batch) {
  const sluice_value unknown = {NULL, 0, SLUICE_NULL};
  if (self->subject == SLUICE_LOOKUP_TABLES && row == 0) {
    const sluice_value table[] = {cell("main"), cell("data"), cell("table"), unknown, unknown, cell("1")};
    batch->cells = memcpy(self->answer, table, sizeof table);
    batch->row_count = 1;
  } else if (self->subject == SLUICE_LOOKUP_COLUMNS && row < self->column_count) {
    const sluice_value column[] = {cell("main"), cell("data"), self->fields[row], cell("text"), cell("1")};
    batch->cells = memcpy(self->answer, column, sizeof column);
    batch->row_count = 1;
  }
}

/* A batch of one row is fine. The host has zeroed it, and no rows mean the end. */
static sluice_status tsv_fetch(sluice_connection* self, sluice_batch* batch, sluice_error* error) {
  const size_t row = self->rows_fetched++;
  if (self->subject != ROWS_OF_FILE) {
    fetch_from_catalog(self, row, batch);
    return SLUICE_OK;
  }
  if (read_line(self, error) != SLUICE_OK) return SLUICE_FAILED;
  if (self->field_count == 0) return SLUICE_OK;
  if (self->field_count != self->column_count) {
    return fail(error, SLUICE_ERROR_OTHER, "row %zu has %zu fields, not %zu", row + 1, self->field_count,
                self->column_count);
  }
  batch->cells = self->fields;
  batch->row_count = 1;
  return SLUICE_OK;
}

/* What is left out is NULL, which means unsupported. No call here waits, so there is nothing to cancel. */
const sluice_driver* sluice_driver_entry(void) {
  static const sluice_driver driver = {
      .struct_size = sizeof driver,
      .abi_version = SLUICE_ABI_VERSION,
      .name = "Tab-separated values",
      .version = "1.0",
      .schemes = "tsv",
      .dialect = "standard",
      .quote = "\"",
      .connect = tsv_connect,
      .disconnect = tsv_disconnect,
      .describe = tsv_describe,
      .execute = tsv_execute,
      .lookup = tsv_lookup,
      .column_name = tsv_column_name,
      .fetch = tsv_fetch,
      .finish = tsv_finish,
      .reset = tsv_finish,
      .ping = tsv_ping,
  };
  return &driver;
}
