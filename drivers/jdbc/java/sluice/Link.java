package sluice;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.concurrent.Callable;

/** The Java half of bridge/link.hpp, which describes its methods. Each byte[] that it returns holds Cells. */
final class Link {
  /** As in driver.h. */
  private static final int HAS_CATALOGS = 1, HAS_SCHEMAS = 2, NAMES_IGNORE_CASE = 4, FOLDS_TO_LOWER = 8,
                           FOLDS_TO_UPPER = 128;

  private static final int ROWS_PER_FETCH = 256;
  private static final int MOST_WARNINGS = 100;

  private final Login login;
  private final int limitSeconds;
  private final Cells cells = new Cells();
  private final String library;
  private final boolean rawText;
  private volatile Connection connection;
  private volatile Statement statement;
  private Result result;
  private boolean namesTypes, isStandard, hasTransactions;
  private long rowsChanged;

  private Link(Login login, int limitSeconds) throws SQLException {
    this.login = login;
    this.limitSeconds = limitSeconds;
    connection = login.connect();
    library = connection.getClass().getName();
    rawText = library.startsWith("org.postgresql.") || library.startsWith("org.sqlite.") || library.equals("org.mariadb.jdbc.MariaDbConnection");
  }

  static Link open(byte[] settings, int timeoutSeconds, int limitSeconds) throws Exception {
    String[] texts = Cells.texts(settings, 5);
    return new Link(new Login(texts[0], texts[1], texts[2], texts[3], texts[4], timeoutSeconds), limitSeconds);
  }

  /** The message, the SQLSTATE and the vendor's code. */
  static byte[] explain(Throwable thrown) {
    while (thrown.getMessage() == null && thrown.getCause() != null) thrown = thrown.getCause();
    if (!(thrown instanceof SQLException)) return new Cells().add(thrown.toString()).add("").add("0").take();
    SQLException error = (SQLException) thrown;
    return new Cells().add(error.getMessage()).add(error.getSQLState()).add("" + error.getErrorCode()).take();
  }

  /** Drivers throw all kinds of things from the methods that they lack. */
  private static <T> T ifOffered(Callable<T> call, T otherwise) {
    try {
      return call.call();
    } catch (Exception | AbstractMethodError lacking) {
      return otherwise;
    }
  }

  private static void attempt(AutoCloseable action) {
    ifOffered(() -> {
      action.close();
      return null;
    }, null);
  }

  Link another() throws SQLException {
    return new Link(login, limitSeconds);
  }

  byte[] productName() throws SQLException {
    return cells.add(connection.getMetaData().getDatabaseProductName()).take();
  }

  byte[] product() throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    boolean exactCase = ifOffered(about::supportsMixedCaseIdentifiers, true)
        || ifOffered(about::supportsMixedCaseQuotedIdentifiers, true);
    int flags = (ifOffered(about::supportsCatalogsInDataManipulation, false) ? HAS_CATALOGS : 0)
        | (ifOffered(about::supportsSchemasInDataManipulation, false) ? HAS_SCHEMAS : 0)
        | (!exactCase || ifOffered(about::storesMixedCaseIdentifiers, false) ? NAMES_IGNORE_CASE : 0)
        | (ifOffered(about::storesLowerCaseIdentifiers, false) ? FOLDS_TO_LOWER : 0)
        | (ifOffered(about::storesUpperCaseIdentifiers, false) ? FOLDS_TO_UPPER : 0);
    return cells.add(about.getDatabaseProductName())
        .add(ifOffered(about::getDatabaseProductVersion, ""))
        .add(ifOffered(connection::getCatalog, ""))
        .add(ifOffered(connection::getSchema, ""))
        .add(ifOffered(about::getIdentifierQuoteString, ""))
        .add(ifOffered(about::getSearchStringEscape, ""))
        .add("" + flags)
        .take();
  }

  /** Like the next two, it returns the count of changed rows, and then each column's name and type. */
  byte[] run(byte[] text, byte[] parameters, int mostRows, boolean namesTypes, boolean onlyQuery) throws SQLException {
    String sql = new String(text, UTF_8);
    start(namesTypes);
    PreparedStatement prepared = parameters.length == 0 ? null : connection.prepareStatement(sql);
    Statement current = statement = prepared != null ? prepared : connection.createStatement();
    attempt(() -> current.setEscapeProcessing(false));
    // MySQL's own driver streams only when it is given this odd size.
    attempt(() -> current.setFetchSize(library.startsWith("com.mysql.") ? Integer.MIN_VALUE : ROWS_PER_FETCH));
    if (mostRows > 0) attempt(() -> current.setMaxRows(mostRows));
    if (isStandard) attempt(() -> current.setQueryTimeout(limitSeconds));
    if (prepared != null) bind(prepared, Cells.view(parameters));

    if (onlyQuery) return opened(prepared != null ? prepared.executeQuery() : current.executeQuery(sql));
    return firstWithColumns(prepared != null ? prepared.execute() : current.execute(sql));
  }

  byte[] nextResult() throws SQLException {
    return firstWithColumns(statement.getMoreResults());
  }

  /** `call` counts as CatalogCall does. */
  byte[] ask(int call, byte[] names) throws SQLException {
    start(false);
    String[] texts = Cells.texts(names, 2);
    String catalog = ifOffered(connection::getCatalog, null), schema = texts[0].isEmpty() ? null : texts[0];
    String table = texts[1].isEmpty() ? "%" : texts[1];
    DatabaseMetaData about = connection.getMetaData();
    try {
      switch (call) {
        case 0:
          return opened(about.getTables(catalog, schema, table, null));
        case 1:
          return opened(about.getColumns(catalog, schema, table, "%"));
        case 2:
          return opened(about.getPrimaryKeys(catalog, schema, table));
        case 3:
          return opened(about.getImportedKeys(catalog, schema, table));
        default:
          return opened(about.getIndexInfo(catalog, schema, table, false, true));
      }
    } catch (SQLFeatureNotSupportedException | UnsupportedOperationException | AbstractMethodError lacking) {
      return opened(null);
    }
  }

  private boolean isMysql() {
    return library.startsWith("org.mariadb.") || library.startsWith("com.mysql.");
  }

  private void start(boolean withTypes) {
    namesTypes = withTypes;
    rowsChanged = -1;
    cells.take();
  }

  private static void bind(PreparedStatement prepared, ByteBuffer values) throws SQLException {
    for (int number = 1; values.hasRemaining(); ++number) {
      byte kind = values.get();
      String text = Cells.text(values);
      if (kind == Cells.NULL) {
        prepared.setNull(number, Types.VARCHAR);
      } else if (kind == Cells.BOOLEAN) {
        prepared.setBoolean(number, text.equals("true"));
      } else if (kind != Cells.NUMBER) {
        prepared.setString(number, text);
      } else if (text.matches("-?\\d{1,18}")) {
        prepared.setLong(number, Long.parseLong(text));
      } else {
        prepared.setBigDecimal(number, new BigDecimal(text));
      }
    }
  }

  private byte[] firstWithColumns(boolean hasRows) throws SQLException {
    for (; !hasRows; hasRows = statement.getMoreResults()) {
      int count = statement.getUpdateCount();
      if (count < 0) return opened(null);
      rowsChanged = count;
    }
    return opened(statement.getResultSet());
  }

  private byte[] opened(ResultSet rows) throws SQLException {
    cells.add("" + rowsChanged);
    result = rows == null ? null : new Result(rows, rawText, namesTypes, cells);
    return cells.take();
  }

  byte[] read() throws SQLException, IOException {
    try {
      if (result != null) result.read(cells);
    } catch (Throwable thrown) {
      cells.take();
      throw thrown;
    }
    return cells.take();
  }

  /** Returns the warnings. */
  byte[] close() throws SQLException {
    Result last = result;
    result = null;
    try (Statement current = statement) {
      if (last != null) last.close();
      // MySQL's drivers would ask the server, which their session does itself.
      SQLWarning warning = current == null || isMysql() ? null : ifOffered(current::getWarnings, null);
      for (int count = 0; warning != null && count < MOST_WARNINGS; ++count, warning = warning.getNextWarning()) {
        cells.add(warning.getMessage());
      }
    } finally {
      statement = null;
    }
    return cells.take();
  }

  void use(boolean readOnly) throws SQLException {
    isStandard = true;
    attempt(() -> connection.setReadOnly(readOnly));
    hasTransactions = ifOffered(connection.getMetaData()::supportsTransactions, false);
    if (hasTransactions) connection.setAutoCommit(false);
  }

  void endTransaction(boolean commit) throws SQLException {
    if (hasTransactions && commit) connection.commit();
    if (hasTransactions && !commit) connection.rollback();
  }

  /** JDBC has no such call, but the drivers of MariaDB and MySQL each add one. */
  boolean resetSession() throws Throwable {
    String name = library.startsWith("org.mariadb.") ? "reset" : "resetServerState";
    Method reset = ifOffered(() -> connection.getClass().getMethod(name), null);
    try {
      if (reset != null) reset.invoke(connection);
    } catch (InvocationTargetException failed) {
      throw failed.getCause();
    }
    return reset != null;
  }

  void reconnect() throws SQLException {
    Connection fresh = login.connect(); // First, since a database in memory ends with its last connection.
    disconnect();
    connection = fresh;
  }

  boolean isAlive(boolean askServer) {
    return !ifOffered(connection::isClosed, true) && (!askServer || ifOffered(() -> connection.isValid(2), true));
  }

  void cancel() throws SQLException {
    Statement current = statement;
    if (current != null) current.cancel();
  }

  /** An engine inside the JVM has no socket for `abort` to close, and takes no cancel after it. Both may block. */
  void sever() {
    Thread canceller = new Thread(() -> attempt(this::cancel));
    canceller.start();
    new Thread(() -> {
      attempt(() -> canceller.join(100));
      attempt(() -> connection.abort(Runnable::run));
    }).start();
  }

  void disconnect() {
    // Closing would first read the rest of a result, and some drivers commit.
    if (result != null) attempt(() -> connection.abort(Runnable::run));
    attempt(() -> endTransaction(false));
    attempt(connection);
    result = null;
    statement = null;
  }
}
