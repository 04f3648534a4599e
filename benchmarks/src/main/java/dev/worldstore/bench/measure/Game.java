package dev.worldstore.bench.measure;

import dev.worldstore.Change;
import dev.worldstore.Player;
import dev.worldstore.Position;
import dev.worldstore.World;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.bench.workload.Expected;
import dev.worldstore.bench.workload.Walkers;
import dev.worldstore.bench.workload.Workload;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** A busy server: each tick is one change with 1,000 edits and 20 players who have moved. */
final class Game implements AutoCloseable {
  static final int TICK_EDITS = 1000;
  private static final int PLAYERS = 20;
  private static final int STACKS = 12;

  private final WorldEdits store;
  private final Walkers walkers = new Walkers();
  private final Tape tape = new Tape(TICK_EDITS);
  private final Expected expected;
  private final String[] names = new String[PLAYERS];
  private final Player[] players = new Player[PLAYERS];
  private Player[] committed;
  private int ticks;

  /** Starts a world, of whose chunks one in so many will be checked. */
  Game(Path saves, Clock clock, int checkOneIn) {
    store = new WorldEdits(saves, WorldEdits.OPTIONS.withClock(clock).withRecordTypes(Player.TYPE));
    expected = new Expected(checkOneIn);
    for (int i = 0; i < PLAYERS; i++) {
      names[i] = "player" + i;
      players[i] = Player.NEW;
      for (int slot = 0; slot < STACKS; slot++) {
        players[i] = players[i].withItem(slot, Player.Item.of(Workload.BLOCKS.get(slot), 1 + i));
      }
    }
  }

  World world() {
    return store.world();
  }

  /** Does the game's own part of the next tick. */
  void simulate() {
    tape.draw(walkers);
    ticks++;
    for (int i = 0; i < PLAYERS; i++) {
      players[i] = players[i].withPosition(Position.of(i * 100 + ticks * 0.21, 64, ticks * -0.13));
    }
  }

  /** Does the store's part of the tick, all but the commit. */
  Change build() {
    store.begin("server");
    tape.play(0, TICK_EDITS, store);
    for (int i = 0; i < PLAYERS; i++) {
      store.change().put(Player.TYPE, names[i], players[i]);
    }
    return store.change();
  }

  /** Notes that the tick was committed. */
  void committed() {
    tape.play(0, TICK_EDITS, expected);
    committed = players.clone();
  }

  void tick() {
    simulate();
    build().commit();
    committed();
  }

  void check() throws Exception {
    store.flush();
    expected.check(store);
    for (int i = 0; i < PLAYERS; i++) {
      Fork.check(names[i], Optional.of(committed[i]), world().get(Player.TYPE, names[i]));
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
