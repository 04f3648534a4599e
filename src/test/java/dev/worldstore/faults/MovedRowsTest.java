package dev.worldstore.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The writer remembers where a record's row was, and must not trust that. */
class MovedRowsTest {
  record Mob(int health) {}

  private static final RecordType<Mob> MOBS = RecordType.json("mob", 1, Mob.class);

  @TempDir Path saves;

  @Test
  void recordsWithEqualValuesThatSwapRowsEachGetTheirOwnUpdate() throws SQLException {
    try (World world = Saves.in(saves).create("w", Worlds.SPEC)) {
      put(world, 1, 1);
      put(world, 2, 2);
      Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET rowid = 13 - rowid");
      Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET rowid = rowid - 10");
      put(world, 3, 4);
      put(world, 5, 6);

      assertThat(Worlds.rows(world, "SELECT id || data FROM record_rows ORDER BY id"))
          .containsExactly("a{\"health\":5}", "b{\"health\":6}");
    }
    assertThat(Saves.in(saves).care("w").verify().isSound()).isTrue();
  }

  @Test
  void aRowThatWasRenamedByHandTakesNoUpdate() throws SQLException {
    try (World world = Saves.in(saves).create("w", Worlds.SPEC)) {
      put(world, 1, 1);
      put(world, 2, 2);
      Worlds.byHand(Worlds.database(saves), "UPDATE record_rows SET id = 'c' WHERE id = 'a'");
      put(world, 3, 4);

      assertThat(Worlds.rows(world, "SELECT id || data FROM record_rows ORDER BY id"))
          .containsExactly("a{\"health\":3}", "b{\"health\":4}", "c{\"health\":2}");
    }
  }

  private static void put(World world, int first, int second) {
    Change change = world.change("world");
    change.put(MOBS, "a", new Mob(first)).put(MOBS, "b", new Mob(second)).commit();
    world.flush();
  }
}
