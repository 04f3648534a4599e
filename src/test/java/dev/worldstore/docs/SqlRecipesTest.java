package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.testing.Sqlite3;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each query of docs/sql.md must find something in stock sqlite3. */
class SqlRecipesTest {
  @TempDir Path saves;

  @Test
  void everyRecipeAnswers() throws IOException {
    try (World world = Worlds.open(saves)) {
      world
          .change("alice")
          .setBlock(10, 64, -3, world.blockId("chest"))
          .attach(
              RecordType.json("chest", 1, Map.class),
              BlockPos.of(10, 64, -3),
              Map.of("diamonds", 3))
          .put(Player.TYPE, "alice", Player.NEW.withItem(0, Player.Item.of("diamond", 2)))
          .putChunks(
              ChunkPos.of(5, 0, 0).box(), new int[ChunkPos.VOLUME], StoredChunk.Origin.GENERATED)
          .commit();
    }
    List<String> recipes = SqlBlocks.of("docs/sql.md");
    assertThat(recipes)
        .isNotEmpty()
        .allSatisfy(
            sql -> assertThat(Sqlite3.query(Worlds.database(saves), sql)).as(sql).isNotEmpty());
  }
}
