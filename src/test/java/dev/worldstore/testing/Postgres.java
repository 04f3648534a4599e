package dev.worldstore.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A PostgreSQL server of the tests' own, on loopback in a temp folder. There is one only if the
 * system property {@code worldstore.test.postgres} names the folder of its programs.
 */
public final class Postgres implements AutoCloseable {
  private static final String PROGRAMS = System.getProperty("worldstore.test.postgres", "");
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static Postgres shared;

  private final Path data;
  private final int port;

  private Postgres() {
    assumeTrue(isAvailable(), "worldstore.test.postgres is not set");
    port = freePort();
    try {
      data = Files.createTempDirectory("worldstore-postgres");
      if (isRoot()) {
        Files.setOwner(
            data,
            data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the command that runs PgBouncer, or skips the test where Debian's is not installed. */
  public static ProcessBuilder pgBouncer(Path settings) {
    String program = "/usr/sbin/pgbouncer";
    assumeTrue(Files.isExecutable(Path.of(program)), "PgBouncer is not installed");
    // It too refuses to run as root.
    return isRoot()
        ? new ProcessBuilder(program, "-q", "-u", "postgres", settings.toString())
        : new ProcessBuilder(program, "-q", settings.toString());
  }

  public static boolean isAvailable() {
    return !PROGRAMS.isEmpty();
  }

  /** Returns the server that tests share, which none of them may stop. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = start();
      // No test crashes this one, so its syncs would only slow the others down.
      query(shared.url("postgres"), "ALTER SYSTEM SET fsync = off");
      query(shared.url("postgres"), "SELECT pg_reload_conf()");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::abandon));
    }
    return shared;
  }

  /** Starts a server. The user {@code postgres} needs no password, and all others do. */
  public static Postgres start() {
    Postgres server = new Postgres();
    server.run(
        "initdb",
        "-D",
        server.data,
        "-U",
        "postgres",
        "-E",
        "UTF8",
        "--locale=C.UTF-8",
        "--no-sync");
    try {
      Files.writeString(
          server.data.resolve("pg_hba.conf"),
          """
          host all postgres 127.0.0.1/32 trust
          host replication postgres 127.0.0.1/32 trust
          host all all 127.0.0.1/32 scram-sha-256
          """);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.resume();
    return server;
  }

  /** Starts a standby that this server waits for at each commit. */
  public Postgres startSynchronousStandby() {
    Postgres standby = new Postgres();
    run(
        "pg_basebackup",
        "-D",
        standby.data,
        "-h",
        "127.0.0.1",
        "-p",
        port,
        "-U",
        "postgres",
        "-R",
        "-c",
        "fast",
        "--no-sync");
    standby.resume();
    query(url("postgres"), "ALTER SYSTEM SET synchronous_standby_names = '*'");
    query(url("postgres"), "SELECT pg_reload_conf()");
    Worlds.eventually(
        () ->
            query(url("postgres"), "SELECT sync_state FROM pg_stat_replication").contains("sync"));
    return standby;
  }

  public void promote() {
    run("pg_ctl", "-D", data, "-w", "promote");
  }

  /** Stops it as a crash would, with no checkpoint. */
  public void crash() {
    run("pg_ctl", "-D", data, "-w", "-m", "immediate", "stop");
  }

  public void resume() {
    run(
        "pg_ctl",
        "-D",
        data,
        "-w",
        "-l",
        data.resolve("log"),
        "-o",
        "-p "
            + port
            + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_connections=400",
        "start");
  }

  public int port() {
    return port;
  }

  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
  }

  /** Makes an empty database, and returns its URL. */
  public String newDatabase() {
    String name = "test" + DATABASES.incrementAndGet();
    query(url("postgres"), "CREATE DATABASE " + name);
    return url(name);
  }

  /** Runs SQL as an admin would, and returns the first column. */
  public static List<String> query(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private void run(String program, Object... args) {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(isRoot() ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.add(Path.of(PROGRAMS, program).toString());
    Stream.of(args).forEach(arg -> command.add(arg.toString()));
    try (Child child = Child.start(new ProcessBuilder(command).directory(data.toFile()))) {
      child.finish().successfulOutput();
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /**
   * Stops it, and has its files deleted after the JVM has ended. Each test's database has 400
   * files, and deleting them all can take longer than Maven waits for a JVM to end.
   */
  private void abandon() {
    crash();
    try {
      new ProcessBuilder("rm", "-rf", data.toString()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (Files.exists(data.resolve("postmaster.pid"))) {
      crash();
    }
    try {
      Folders.deleteTree(data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
