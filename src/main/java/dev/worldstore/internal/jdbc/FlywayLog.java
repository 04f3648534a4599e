package dev.worldstore.internal.jdbc;

import org.flywaydb.core.api.logging.Log;
import org.flywaydb.core.api.logging.LogFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs Flyway's account of the store's migrations at debug level, so that a new world adds nothing
 * to a game's log. Flyway has one log for the JVM, so a host's own migrations are told apart by
 * their thread.
 */
record FlywayLog(Logger logger) implements Log {
  private static final ThreadLocal<Boolean> OWN = new ThreadLocal<>();

  /** Loading a Flyway resets its log, so call this afterwards. */
  static void quietly(Runnable migration) {
    LogFactory.setLogCreator(type -> new FlywayLog(LoggerFactory.getLogger(type)));
    OWN.set(true);
    try {
      migration.run();
    } finally {
      OWN.remove();
    }
  }

  @Override
  public void debug(String message) {
    logger.debug(message);
  }

  @Override
  public void info(String message) {
    if (OWN.get() == null) {
      logger.info(message);
    } else {
      logger.debug(message);
    }
  }

  @Override
  public void notice(String message) {
    debug(message);
  }

  @Override
  public void warn(String message) {
    logger.warn(message);
  }

  @Override
  public void error(String message) {
    logger.error(message);
  }

  @Override
  public void error(String message, Exception cause) {
    logger.error(message, cause);
  }
}
