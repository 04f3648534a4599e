package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example of docs/postgresql.md. */
@Tag("postgres")
class PostgresPageTest {
  @Test
  void example() {
    String url = Postgres.shared().newDatabase();
    WorldSpec spec = Worlds.SPEC;
    Saves saves = Saves.inDatabase(url); // jdbc:postgresql://host/db?user=game, or a DataSource
    WorldOptions options = WorldOptions.defaults().withLease(Duration.ofSeconds(10));
    try (World world = saves.openOrCreate("arena", spec, options)) {
      world.change("alice").setBlock(0, 64, 0, world.blockId("stone")).commit();
    } // closing hands the world over, with nothing lost
    try (World next = saves.open("arena")) {
      assertThat(next.blockName(next.getBlock(0, 64, 0))).isEqualTo("stone");
    }
  }
}
