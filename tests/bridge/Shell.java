import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** Runs the statements on its standard input against a JDBC URL, and prints their rows. */
public final class Shell {
  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection(arguments[0], "SA", "");
        Statement statement = connection.createStatement()) {
      for (String sql : new String(System.in.readAllBytes(), UTF_8).split(";")) {
        if (sql.isBlank() || !statement.execute(sql)) continue;
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); ++i) System.out.print(rows.getString(i) + "|");
          System.out.println();
        }
      }
    }
  }
}
