package dev.worldstore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlywayLogTest {
  /** Creates a world between loading a Flyway of its own and running it. */
  public static final class Host {
    public static void main(String[] args) {
      Flyway own =
          Flyway.configure().dataSource("jdbc:sqlite:" + args[0] + "/host.db", null, null).load();
      Saves.in(Path.of(args[0])).create("w", Worlds.SPEC).close();
      System.err.println("created");
      own.migrate();
    }
  }

  @Test
  @Tag("slow")
  void onlyAHostsOwnMigrationsShowInItsLog(@TempDir Path folder) {
    List<String> options = List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=info");
    try (Child host = Child.start(ChildJvm.command(options, Host.class, folder))) {
      String[] log = host.finish().err().split("created\\R", 2);
      assertThat(log[0]).doesNotContain("flywaydb");
      assertThat(log[1]).contains("INFO org.flywaydb");
    }
  }
}
