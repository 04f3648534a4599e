package dev.worldstore.cli.demo;

import dev.worldstore.Change;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The game's own process: it creates a world, and ticks until it is killed. */
public final class Game {
  public static final int TICKS_A_SECOND = 20;
  public static final List<String> BOTS =
      List.of(
          "ada", "ben", "cleo", "dev", "edda", "finn", "gus", "hana", "ivo", "june", "kai", "lena",
          "milo", "nia", "otto", "pia", "quin", "rosa", "sam", "tara", "uma", "vik", "wren",
          "yuki");

  private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1) / TICKS_A_SECOND;

  private Game() {}

  /** Takes the saves folder and the slot. */
  public static void main(String[] args) throws InterruptedException {
    try (World world = Saves.in(Path.of(args[0])).create(args[1], Hills.SPEC, Hills.options())) {
      play(world, new Flock(world, new Hills(world.spec().seed())), join(world));
    } catch (WorldStoreException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static List<Bot> join(World world) {
    Hills hills = new Hills(world.spec().seed());
    Change change = world.change("server");
    change.set(Property.DISPLAY_NAME, "Demo village");
    change.set(Property.GAME_MODE, "survival");
    change.set(Property.SPAWN, Position.of(0.5, hills.height(0, 0) + 1, 0.5));
    change.commit();
    List<Bot> bots = new ArrayList<>();
    for (String name : BOTS) {
      bots.add(new Bot(name, new Plot(bots.size(), hills), world));
    }
    world.flush();
    return bots;
  }

  private static void play(World world, Flock flock, List<Bot> bots) throws InterruptedException {
    long due = System.nanoTime();
    // A failed write means that the parent has gone, and nobody is left to kill this process.
    while (!System.out.checkError()) {
      TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
      due += TICK_NANOS;
      long start = System.nanoTime();
      int actions = 0;
      for (Bot bot : bots) {
        actions += bot.tick(world);
      }
      flock.tick();
      long nanos = System.nanoTime() - start;
      System.out.println(
          new Tick(nanos, actions, world.revision(), world.stats().durableRevision()).toLine());
    }
  }
}
