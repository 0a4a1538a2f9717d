package sluice;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** Reads a result set as the engine's own text, never through a Java date or a float. */
final class Result {
  private final ResultSet rows;
  private final boolean rawText;
  private final int[] types;
  private final byte[] kinds;
  private boolean ended;

  /** With `rawText`, the driver's getBytes gives what the server sent, and its getString may not. */
  Result(ResultSet rows, boolean rawText, boolean namesTypes, Cells columns) throws SQLException {
    this.rows = rows;
    this.rawText = rawText;
    ResultSetMetaData about = rows.getMetaData();
    types = new int[about.getColumnCount()];
    kinds = new byte[types.length];
    for (int i = 0; i < types.length; ++i) {
      types[i] = about.getColumnType(i + 1);
      String type = namesTypes ? about.getColumnTypeName(i + 1) : "";
      kinds[i] = kindOf(types[i], type == null ? "" : type);
      columns.add(kinds[i], String.valueOf(about.getColumnLabel(i + 1))).add(type);
    }
  }

  private byte kindOf(int type, String name) {
    if (name.equals("UUID")) return Cells.TEXT;
    if (name.equals("BIT") && rawText) return Cells.BINARY;
    switch (type) {
      case Types.BIT:
      case Types.BOOLEAN:
        return name.equals("BIT") ? Cells.TEXT : Cells.BOOLEAN;
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
      case Types.DECIMAL:
      case Types.NUMERIC:
      case Types.REAL:
      case Types.FLOAT:
      case Types.DOUBLE:
        return Cells.NUMBER;
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return Cells.BINARY;
      default:
        return Cells.TEXT;
    }
  }

  void read(Cells cells) throws SQLException, IOException {
    while (!ended && !cells.isFull() && !(ended = !rows.next())) {
      if (types.length == 0) cells.add(null);
      for (int i = 0; i < types.length; ++i) {
        if (rawText && kinds[i] == Cells.BOOLEAN) {
          // PostgreSQL's driver takes a bit string for a truth value.
          String text = rows.getString(i + 1);
          cells.add("t".equals(text) || "f".equals(text) ? Cells.BOOLEAN : Cells.TEXT, text);
        } else if (rawText || kinds[i] == Cells.BINARY) {
          cells.add(kinds[i], rows.getBytes(i + 1));
        } else {
          cells.add(kinds[i], text(i + 1, types[i]));
        }
      }
    }
  }

  private String text(int column, int type) throws SQLException, IOException {
    if (type != Types.CLOB && type != Types.NCLOB) return rows.getString(column);
    try (Reader reader = rows.getCharacterStream(column)) {
      if (reader == null) return null;
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    }
  }

  void close() throws SQLException {
    rows.close();
  }
}
