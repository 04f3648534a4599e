package dev.worldstore.internal.sqlite;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.jdbc4.JDBC4Connection;

/**
 * Makes all of a JVM's connections to one file come from one copy of SQLite.
 *
 * <p>Plugins may each bundle this library and the driver. POSIX locks belong to the process, so two
 * copies of SQLite would not see each other's locks, and would drop them. So the copy that connects
 * first says so in a system property and registers a JDBC driver for that file, through which the
 * other copies connect until its last connection has closed.
 */
final class OpenFiles {
  /**
   * The connection property of a writer's anchor. While that is open the file has a {@link
   * LockKeeper}, which the anchor's {@link Connection#isValid} renews. That returns false once
   * after another process has reset the log's index.
   */
  static final String ANCHOR = "worldstore.anchor";

  // It has no package name, which shading would make different in each copy.
  private static final String PREFIX = "worldstore.sqlite.";

  private static final Map<String, OpenFile> OWN = new ConcurrentHashMap<>();

  private OpenFiles() {}

  static Connection connect(Path file, String uri, Properties settings) throws SQLException {
    String key;
    try {
      // An interned string is a monitor that all class loaders share.
      key = (PREFIX + Folders.identity(file)).intern();
    } catch (IOException absent) {
      return new JDBC4Connection("jdbc:sqlite:" + uri, uri, settings);
    }
    synchronized (key) {
      OpenFile own = OWN.get(key);
      if (own == null && System.getProperty(key) != null) {
        String url = "jdbc:" + key + " " + uri;
        return DriverManager.getDriver(url).connect(url, settings);
      }
      return (own == null ? new OpenFile(key) : own).connect(uri, settings);
    }
  }

  /** A file to which this copy has connections. The monitor of its key guards it. */
  private static final class OpenFile {
    private final String key;
    private final Driver driver;
    private int connections;
    private @Nullable LockKeeper keeper;
    private boolean keeping;

    OpenFile(String key) {
      this.key = key;
      driver = driver("jdbc:" + key + " ");
    }

    Connection connect(String uri, Properties settings) throws SQLException {
      // A new connection opens the log by its name, which must be in place.
      renew();
      Connection connection = new Counted(this, uri, settings);
      if (connections++ == 0) {
        OWN.put(key, this);
        if (isVisible(driver)) {
          DriverManager.registerDriver(driver);
        }
        System.setProperty(key, "");
      }
      return connection;
    }

    boolean keepLocks(Path file) throws SQLException {
      if (Folders.WINDOWS) {
        // There a lock belongs to its handle, so nobody else can drop it.
        return true;
      }
      try {
        boolean first = !keeping;
        if (first) {
          closeKeeper();
          keeper = new LockKeeper(file);
          keeping = true;
        }
        renew();
        return !requireNonNull(keeper).indexWasReset() || first;
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private static SQLException failure(IOException e) {
      return new SQLException(e.toString(), null, SQLiteErrorCode.SQLITE_IOERR.code, e);
    }

    private void renew() throws SQLException {
      try {
        if (keeping && keeper != null && !keeper.renew()) {
          throw new SQLException("The database is locked", null, SQLiteErrorCode.SQLITE_BUSY.code);
        }
      } catch (IOException e) {
        throw failure(e);
      }
    }

    /** The keeper's files stay open, since closing them would drop other connections' locks. */
    void stopKeeping() {
      if (keeping && keeper != null) {
        keeper.removeLinks();
      }
      keeping = false;
    }

    void disconnected() throws SQLException {
      if (--connections == 0) {
        closeKeeper();
        System.clearProperty(key);
        OWN.remove(key);
        DriverManager.deregisterDriver(driver);
      }
    }

    /** A host may hide the platform's classes, and the driver could then never be removed. */
    private static boolean isVisible(Driver driver) {
      try {
        Class<?> type = driver.getClass();
        return type == Class.forName(type.getName(), false, OpenFiles.class.getClassLoader());
      } catch (ClassNotFoundException e) {
        return false;
      }
    }

    private void closeKeeper() {
      if (keeper != null) {
        keeper.close();
        keeper = null;
      }
    }

    /**
     * DriverManager hands out only drivers whose class the caller can see, as all can a proxy's.
     */
    private Driver driver(String start) {
      InvocationHandler handler =
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "acceptsURL" -> ((String) arguments[0]).startsWith(start);
                case "connect" ->
                    arguments[0] instanceof String url && url.startsWith(start)
                        ? connect(url.substring(start.length()), (Properties) arguments[1])
                        : null;
                case "getPropertyInfo" -> new DriverPropertyInfo[0];
                case "getMajorVersion", "getMinorVersion" -> 1;
                case "jdbcCompliant" -> false;
                case "getParentLogger" -> throw new SQLFeatureNotSupportedException();
                default -> method.invoke(key, arguments);
              };
      return (Driver)
          Proxy.newProxyInstance(
              ClassLoader.getPlatformClassLoader(), new Class<?>[] {Driver.class}, handler);
    }
  }

  private static final class Counted extends JDBC4Connection {
    private final OpenFile entry;
    private final @Nullable Path anchored;
    private boolean counted = true;

    Counted(OpenFile entry, String uri, Properties settings) throws SQLException {
      super("jdbc:sqlite:" + uri, uri, settings);
      this.entry = entry;
      anchored = settings.containsKey(ANCHOR) ? Path.of(URI.create(uri)) : null;
    }

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
      if (anchored == null) {
        return super.isValid(timeoutSeconds);
      }
      synchronized (entry.key) {
        return !counted || entry.keepLocks(anchored);
      }
    }

    @Override
    public void close() throws SQLException {
      try {
        super.close();
      } finally {
        synchronized (entry.key) {
          if (counted) {
            counted = false;
            if (anchored != null) {
              entry.stopKeeping();
            }
            entry.disconnected();
          }
        }
      }
    }
  }
}
