package dev.worldstore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Outcome;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class JooqTest {
  private static final String QUERYING = "querying";

  @Test
  @Tag("slow")
  void jooqIsLoadedByTheFirstQueryAlone_andLogsNothing(@TempDir Path folder) {
    try (World world = Saves.in(folder).create("w", Worlds.SPEC)) {
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
    }
    List<String> options =
        List.of("-Xlog:class+load", "-Dorg.slf4j.simpleLogger.defaultLogLevel=info");
    try (Child game = Child.start(ChildJvm.command(options, Game.class, folder))) {
      Outcome outcome = game.finish();
      List<String> lines = outcome.successfulLines();
      int query = lines.indexOf(QUERYING);
      assertThat(lines.subList(0, query)).filteredOn(line -> line.contains(" org.jooq.")).isEmpty();
      assertThat(lines.subList(query, lines.size())).anyMatch(line -> line.contains(" org.jooq."));
      assertThat(outcome.err()).contains("the log is on").doesNotContainIgnoringCase("jooq");
    }
  }

  static final class Game {
    public static void main(String[] args) {
      LoggerFactory.getLogger("game").info("the log is on");
      Saves saves = Saves.in(Path.of(args[0]));
      try (World world = saves.open("w")) {
        world.change("a").setBlock(1, 0, 0, world.getBlock(0, 0, 0)).commit();
        world.flush();
        System.out.println(QUERYING);
        assertThat(world.editedChunks(null, 10)).hasSize(1);
      }
      assertThat(System.getProperties().stringPropertyNames())
          .noneMatch(name -> name.contains("jooq"));
    }
  }
}
