package dev.worldstore.internal.postgres;

import dev.worldstore.WorldStoreException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.postgresql.ds.PGSimpleDataSource;

/** The {@link Database} of each JDBC URL, so that all its worlds share their connections. */
final class DatabaseUrls {
  private static final String PREFIX = "jdbc:postgresql:";
  private static final Pattern SECRET = Pattern.compile("(?i)^[^?]*@|password=|//[^/]*@");
  private static final Map<String, Database> BY_URL = new ConcurrentHashMap<>();

  private DatabaseUrls() {}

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
    return BY_URL.computeIfAbsent(url, DatabaseUrls::parse);
  }

  private static Database parse(String url) {
    PGSimpleDataSource driver = new PGSimpleDataSource();
    try {
      driver.setUrl(url);
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Invalid(
          "That is no valid URL of the form " + PREFIX + "//host:port/database?user=name");
    }
    driver.setTcpKeepAlive(true);
    // Flyway's statements must be unnamed too, for PgBouncer.
    driver.setPrepareThreshold(0);
    // Without one, the driver reads .pgpass at each connection, and so follows a change.
    driver.setPassword(System.getenv("PGPASSWORD"));
    String address =
        url.substring(PREFIX.length()).replaceFirst("\\?.*", "").replaceFirst("^//", "");
    return Database.pooling(driver, "PostgreSQL at " + address);
  }
}
