package dev.worldstore.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

/** A game in which revision n sets block n and the count to n, so that any gap or repeat shows. */
final class Counter {
  private static final Property<Long> COUNT = Property.ofLong("count");
  static final WorldOptions SHORT_LEASE = WorldOptions.defaults().withLease(Duration.ofSeconds(2));

  private Counter() {}

  static long step(World world, String actor) {
    Change change = world.change(actor);
    long next = change.get(COUNT).orElse(0L) + 1;
    return change.set(COUNT, next).setBlock((int) next, 0, 0, world.blockId(actor)).commit();
  }

  static void assertWhole(World world) {
    Worlds.assertConsistent(world);
    assertThat(world.get(COUNT).orElse(0L))
        .isEqualTo(world.revision())
        .isEqualTo(world.info().edits());
  }

  /** Opens the world as soon as its lease is free. */
  static World takeOver(Saves saves, WorldOptions options) {
    AtomicReference<World> world = new AtomicReference<>();
    Worlds.eventually(
        () -> {
          try {
            world.set(saves.open("w", options));
            return true;
          } catch (WorldStoreException.InUse e) {
            return false;
          }
        });
    return world.get();
  }

  /** A server: it takes the world, and prints each durable revision until it is stopped. */
  public static void main(String[] args) {
    try (World world = takeOver(Saves.inDatabase(args[0]), SHORT_LEASE)) {
      for (long steps = Long.parseLong(args[2]); steps > 0; steps--) {
        step(world, args[1]);
        world.flush();
        System.out.println(world.revision());
      }
    } catch (WorldStoreException e) {
      System.out.println(e.getMessage());
    }
  }
}
