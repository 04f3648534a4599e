package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The view as an admin's own connection sees it, with the server's default settings. */
@Tag("postgres")
class BlockEditsViewTest {
  private static final String ONE_CHUNK =
      "SELECT block FROM worldstore.block_edits WHERE world_slot = 'w'"
          + " AND dimension = 0 AND chunk_x = 0 AND chunk_y = 0 AND chunk_z = 0";

  private String url;

  @BeforeEach
  void fillARow() {
    url = Postgres.shared().newDatabase();
    try (World world = Saves.inDatabase(url).create("w", Worlds.SPEC)) {
      world.change("a").fill(Box.of(0, 0, 0, 16, 0, 0), world.blockId("stone")).commit();
    }
  }

  @Test
  void aQueryForOneChunk_isTooCheapToBeCompiled() {
    assertThat(Postgres.query(url, ONE_CHUNK)).hasSize(16).containsOnly("stone");
    assertThat(Postgres.query(url, "EXPLAIN " + ONE_CHUNK)).noneMatch(line -> line.contains("JIT"));
  }

  @Test
  void aRowThatIsCutShort_hidesNoOther() {
    for (String bytes : new String[] {"", "03", "0300", "030000", "04000000"}) {
      Postgres.query(
          url,
          "UPDATE worldstore.edit_rows SET data = '\\x"
              + bytes
              + "' WHERE chunk_x = 0 RETURNING 1");
      assertThat(Postgres.query(url, "SELECT x || block FROM worldstore.block_edits"))
          .containsExactly("16stone");
    }
  }
}
