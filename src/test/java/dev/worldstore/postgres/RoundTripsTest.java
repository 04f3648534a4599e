package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("postgres")
class RoundTripsTest {
  record Mob(String kind) {}

  private static final RecordType<Mob> MOBS =
      RecordType.json("mob", 1, Mob.class).withIndex("kind", Mob::kind);

  @Test
  void aSmallBatch_takesThreeRoundTrips() throws IOException {
    Postgres server = Postgres.shared();
    try (Relay relay = new Relay(server.port());
        World world = relay.create(server.newDatabase(), WorldOptions.defaults())) {
      int stone = world.blockId("stone");
      long fewest = Long.MAX_VALUE;
      // The first batches also make connections, and any may coincide with a renewal of the lease.
      for (int x = 0; x < 12; x++) {
        Change change = world.change("a").setBlock(x, 0, 0, stone);
        fewest =
            Math.min(fewest, relay.roundTripsOf(() -> world.whenDurable(change.commit()).join()));
      }
      assertThat(fewest).isEqualTo(3);
      Worlds.assertConsistent(world);
    }
  }

  @Test
  void records_areSavedCountedAndDeletedInPages() throws IOException {
    Postgres server = Postgres.shared();
    try (Relay relay = new Relay(server.port());
        World world =
            relay.create(server.newDatabase(), WorldOptions.defaults().withRecordTypes(MOBS))) {
      for (String kind : List.of("cow", "pig")) {
        Change change = world.change("a");
        IntStream.range(0, 10_000).forEach(i -> change.put(MOBS, "m" + i, new Mob(kind)));
        Runnable resume = Worlds.stall(world);
        change.commit();
        try {
          assertThat(
                  relay.roundTripsOf(
                      () -> assertThat(world.repository(MOBS).count()).isEqualTo(10_000)))
              .isBetween(1L, 30L);
        } finally {
          resume.run();
        }
        world.flush();
      }
      assertThat(world.repository(MOBS).find("kind", "cow")).isEmpty();

      Change change = world.change("a");
      IntStream.range(0, 5000)
          .forEach(i -> change.put(MOBS, "m" + i, new Mob("hen")).delete(MOBS, "m" + (5000 + i)));
      assertThat(
              relay.roundTripsOf(
                  () -> {
                    change.commit();
                    world.flush();
                  }))
          .isBetween(1L, 150L);
      assertThat(world.repository(MOBS).find("kind", "hen")).hasSize(5000);
      Worlds.assertConsistent(world);
    }
  }
}
