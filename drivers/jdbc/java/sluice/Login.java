package sluice;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;

/** A vendor's driver, loaded from its jars, and what it needs to connect. */
final class Login {
  /** One for each set of jars, so that two versions of a driver never meet. */
  private static final Map<List<File>, ClassLoader> loaders = new HashMap<>();

  static {
    // The gateway's standard output may carry the protocol, and drivers log URLs with their passwords.
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
    System.setOut(nowhere);
    System.setErr(nowhere);
  }

  private final String url;
  private final Properties properties = new Properties();
  private final ClassLoader loader;
  private final Driver driver;

  Login(String url, String user, String password, String path, String className, int timeoutSeconds) throws Exception {
    this.url = overridden(overridden(url, "user", user), "password", password);
    loader = loaderOf(jarsIn(path));
    enter();
    driver = className.isEmpty() ? driverForUrl() : driverNamed(className);
    DriverManager.setLoginTimeout(timeoutSeconds);

    if (url.startsWith("jdbc:postgresql:")) {
      // In the simple mode a call's statements go as one message, and the server shows them all while it runs.
      properties.putAll(Map.of("ApplicationName", "sluice", "preferQueryMode", "simple"));
    } else if (url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:")) {
      if (url.toLowerCase(Locale.ROOT).contains("autoreconnect=true")) {
        throw new SQLException("take autoReconnect out of the URL: the new session would not be read-only");
      }
      properties.putAll(Map.of("useResetConnection", "true", "allowLocalInfile", "false", "tinyInt1isBit", "false",
          "yearIsDateType", "false"));
    } else if (url.startsWith("jdbc:sqlite:")) {
      // A missing file is not created, and no statement can build a value of gigabytes in this process.
      properties.putAll(Map.of("open_mode", "2", "limit_length", "" + (256 << 20), "limit_attached", "0"));
    }
  }

  /** Sets a property that is not empty, and takes it out of the URL, which drivers would prefer. */
  private String overridden(String given, String name, String value) {
    if (value.isEmpty()) return given;
    properties.put(name, value);
    return given.replaceAll("(?i)(?<=[?&])" + name + "=[^&]*&?|;" + name + "=(\\{.*?\\}(?=;|$)|[^;]*)", "");
  }

  /** Drivers look for their parts through the thread's class loader. */
  private void enter() {
    Thread.currentThread().setContextClassLoader(loader);
  }

  Connection connect() throws SQLException {
    enter();
    Connection connection = driver.connect(url, (Properties) properties.clone());
    if (connection == null) throw new SQLException(driver.getClass().getName() + " does not take this kind of URL");
    return connection;
  }

  private Driver driverNamed(String name) throws Exception {
    try {
      return loader.loadClass(name).asSubclass(Driver.class).getDeclaredConstructor().newInstance();
    } catch (ClassNotFoundException missing) {
      throw new SQLException("no jar in driver_path has the class " + name);
    } catch (ClassCastException other) {
      throw new SQLException("driver_class " + name + " is not a JDBC driver");
    }
  }

  private Driver driverForUrl() throws SQLException {
    for (Driver candidate : ServiceLoader.load(Driver.class, loader)) {
      if (candidate.acceptsURL(url)) return candidate;
    }
    throw new SQLException("no jar in driver_path declares a driver for this kind of URL; set driver_class");
  }

  /** A NUL ends each file or folder in `path`. */
  private static List<File> jarsIn(String path) throws IOException, SQLException {
    List<File> jars = new ArrayList<>();
    for (String part : path.split("\0")) {
      File file = new File(part);
      if (!file.canRead()) throw new SQLException("driver_path: cannot read " + part);
      File[] found = file.isDirectory()
          ? file.listFiles((folder, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"))
          : new File[] {file};
      if (found.length == 0) throw new SQLException("driver_path: there is no jar in " + part);
      Arrays.sort(found);
      for (File jar : found) jars.add(jar.getCanonicalFile());
    }
    return jars;
  }

  private static synchronized ClassLoader loaderOf(List<File> jars) throws IOException {
    if (!loaders.containsKey(jars)) {
      URL[] urls = new URL[jars.size()];
      for (int i = 0; i < urls.length; ++i) urls[i] = jars.get(i).toURI().toURL();
      loaders.put(jars, new URLClassLoader(urls, ClassLoader.getPlatformClassLoader()));
    }
    return loaders.get(jars);
  }
}
