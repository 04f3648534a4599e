package dev.worldstore.internal.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.worldstore.WorldStoreException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.postgresql.ds.PGSimpleDataSource;

/** One small pool for each JDBC URL. It holds no connection once it has been idle for a while. */
final class UrlPools {
  private static final int CONNECTIONS = 8;
  private static final String PREFIX = "jdbc:postgresql:";
  private static final Pattern SECRET = Pattern.compile("(?i)^[^?]*@|password=|//[^/]*@");
  private static final Map<String, Database> BY_URL = new ConcurrentHashMap<>();

  private UrlPools() {}

  /** No message repeats a URL that was refused, as it may hold a secret. */
  static Database get(String url) {
    if (!url.startsWith(PREFIX)) {
      throw new WorldStoreException.Invalid(
          "A database is written " + PREFIX + "//host/database?user=name");
    }
    if (SECRET.matcher(url).find()) {
      throw new WorldStoreException.Invalid(
          "Keep the password out of the URL: set PGPASSWORD, or put it in ~/.pgpass. The user goes in ?user=name");
    }
    if (url.contains("#")) {
      throw new WorldStoreException.Invalid("Name the database alone, without #slot");
    }
    return BY_URL.computeIfAbsent(url, UrlPools::open);
  }

  private static Database open(String url) {
    PGSimpleDataSource driver = new PGSimpleDataSource();
    try {
      driver.setUrl(url);
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Invalid(
          "That is no valid URL of the form " + PREFIX + "//host:port/database?user=name");
    }
    driver.setTcpKeepAlive(true);
    // Without one, the driver reads .pgpass at each connection, and so follows a change.
    driver.setPassword(System.getenv("PGPASSWORD"));
    HikariConfig config = new HikariConfig();
    config.setPoolName("worldstore-postgresql");
    config.setDataSource(driver);
    config.setMaximumPoolSize(CONNECTIONS);
    config.setMinimumIdle(0);
    config.setIdleTimeout(TimeUnit.SECONDS.toMillis(30));
    config.setConnectionTimeout(TimeUnit.SECONDS.toMillis(10));
    String name =
        "PostgreSQL at "
            + url.substring(PREFIX.length()).replaceFirst("\\?.*", "").replaceFirst("^//", "");
    try {
      return new Database(new HikariDataSource(config), name);
    } catch (HikariPool.PoolInitializationException e) {
      throw new Database(driver, name)
          .error(e.getCause() instanceof SQLException cause ? cause : new SQLException(e));
    }
  }
}
