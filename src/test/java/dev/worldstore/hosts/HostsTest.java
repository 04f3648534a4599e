package dev.worldstore.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.World;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ClassPath;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Creates, migrates, saves and reopens a world in the places where games really run. */
class HostsTest {
  private static final String PLAYED = "stone {alice=Purse[coins=90]}";
  private static final String GAME = "dev/worldstore/hosts/SmallGame";

  @TempDir static Path shared;
  private static Path library;

  @TempDir Path folder;

  @BeforeAll
  static void packTheLibrary() throws IOException {
    library = shared.resolve("worldstore.jar");
    try (Jar jar = new Jar(library, Map.of(), Map.of())) {
      for (Path part : ClassPath.library()) {
        jar.addFolder(part, name -> true);
      }
    }
  }

  private static List<Path> libraryAnd(Path... more) {
    List<Path> all = new ArrayList<>(ClassPath.dependencies());
    all.add(library);
    all.addAll(List.of(more));
    return all;
  }

  private List<String> java(String... arguments) {
    return javaOn(folder.resolve("saves").toString(), arguments);
  }

  private static List<String> javaOn(String saves, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of(arguments));
    command.add(saves);
    try (Child child = Child.start(new ProcessBuilder(command))) {
      Outcome outcome = child.finish();
      List<String> lines = outcome.successfulLines();
      // SLF4J says that it has no provider, and newer JDKs warn of native libraries.
      assertThat(outcome.err().lines())
          .allMatch(line -> line.matches("(SLF4J|WARNING:|Picked up).*|"));
      return lines;
    }
  }

  @Test
  @Tag("slow")
  void inAShadedJarWithRelocatedPackages() throws IOException {
    Path shaded = folder.resolve("game.jar");
    Map<String, String> moves =
        Map.of(
            "dev.worldstore",
            "game.lib.saves",
            "org.flywaydb",
            "game.lib.fly",
            "com.fasterxml",
            "game.lib.json");
    try (Jar jar = new Jar(shaded, Map.of("Main-Class", "game.lib.saves.hosts.SmallGame"), moves)) {
      jar.addFolder(ClassPath.tests(), name -> name.startsWith(GAME));
      for (Path part : libraryAnd()) {
        jar.addJar(part);
      }
    }
    assertThat(java("-jar", shaded.toString()))
        .containsExactly(PLAYED, "game.lib.saves.World in null");
  }

  @Test
  @Tag("postgres")
  void withPostgresOnceBothOptionalJarsAreThere() {
    String url = Postgres.shared().newDatabase();
    Path driver = ClassPath.jar("postgresql");
    Path flyway = ClassPath.jar("flyway-database-postgresql");
    assertThat(playOn(url)).contains("needs the optional dependencies");
    assertThat(playOn(url, driver)).contains("needs the optional dependencies");
    assertThat(playOn(url, driver, flyway, ClassPath.jar("flyway-database-cockroachdb")))
        .isEqualTo(PLAYED);
  }

  private static String playOn(String url, Path... more) {
    String path =
        Stream.concat(libraryAnd(more).stream(), Stream.of(ClassPath.tests()))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return javaOn(url, "-cp", path, SmallGame.class.getName()).get(0);
  }

  @Test
  @SuppressWarnings("unchecked")
  @Tag("slow")
  void inAPluginsClassLoaderThatTheHostsThreadsDoNotKnow() throws Exception {
    Path pluginJar = folder.resolve("plugin.jar");
    try (Jar jar = new Jar(pluginJar, Map.of(), Map.of())) {
      jar.addFolder(ClassPath.tests(), name -> name.startsWith(GAME));
    }
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    ClassLoader host = ClassLoader.getPlatformClassLoader();
    try (URLClassLoader plugin = new URLClassLoader(ClassPath.urls(libraryAnd(pluginJar)), host)) {
      var game =
          (Function<Path, String>)
              plugin.loadClass(SmallGame.class.getName()).getConstructor().newInstance();
      thread.setContextClassLoader(host);
      assertThat(game.apply(folder)).isEqualTo(PLAYED);

      // Two plugins, each with a copy of the library, still keep out of each other's worlds.
      thread.setContextClassLoader(before);
      try (World world = Worlds.open(folder)) {
        assertThatThrownBy(() -> game.apply(folder)).hasMessageContaining("is in use");
        assertThat(world.blockName(world.getBlock(1, 0, 0))).isEqualTo("stone");
      }
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void besideAHostsOwnFlyway() throws SQLException {
    Path hostDatabase = folder.resolve("host.db");
    Flyway host = Flyway.configure().dataSource("jdbc:sqlite:" + hostDatabase, null, null).load();
    assertThat(host.migrate().migrationsExecuted).isOne();
    assertThat(new SmallGame().apply(folder)).isEqualTo(PLAYED);
    host.validate();

    assertThat(tables(hostDatabase))
        .containsExactlyInAnyOrder("flyway_schema_history", "host_accounts", "host_audit");
    assertThat(tables(Worlds.database(folder)))
        .contains("head")
        .doesNotContainAnyElementsOf(tables(hostDatabase));
  }

  private static List<String> tables(Path database) throws SQLException {
    List<String> names = new ArrayList<>();
    try (Connection connection = Worlds.connect(database);
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }
}
