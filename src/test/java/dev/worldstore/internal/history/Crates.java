package dev.worldstore.internal.history;

import dev.worldstore.History;
import dev.worldstore.Player;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.util.List;

/** Crates and players, and the moves of items between them. */
final class Crates {
  record Pile(String name, int amount, String data) {}

  record Crate(String label, List<Pile> stacks) {}

  static final RecordType<Crate> PLAIN = RecordType.json("crate", 1, Crate.class);
  static final RecordType<Crate> TYPE = PLAIN.withStacks("stacks", "name", "amount");
  static final RecordKey CRATE = TYPE.key("c");

  private Crates() {}

  static Crate crate(int gems) {
    return new Crate("\"stacks\":[", gems == 0 ? List.of() : List.of(new Pile("gem", gems, "")));
  }

  static Player player(int gems) {
    return gems == 0 ? Player.NEW : Player.NEW.withItem(0, Player.Item.of("gem", gems));
  }

  /** Eve takes 30 of 50 gems in revision 2 and hands bob 10, and then alice adds 5. */
  static void theft(World world) {
    world
        .change("setup")
        .put(TYPE, "c", crate(50))
        .put(Player.TYPE, "eve", player(0))
        .put(Player.TYPE, "bob", player(0))
        .put(Player.TYPE, "alice", player(5))
        .commit();
    world.change("eve").put(TYPE, "c", crate(20)).put(Player.TYPE, "eve", player(30)).commit();
    world
        .change("eve")
        .put(Player.TYPE, "eve", player(20))
        .put(Player.TYPE, "bob", player(10))
        .commit();
    world.change("alice").put(TYPE, "c", crate(25)).put(Player.TYPE, "alice", player(0)).commit();
  }

  static List<String> gems(World world) {
    return Worlds.rows(
        world, "SELECT id, sum(count) FROM item_stacks WHERE item = 'gem' GROUP BY id ORDER BY id");
  }

  static History.Rollback rollBack(World world, History.Filter filter) {
    return world.history().rollback(filter, "admin", History.RollbackOption.ITEMS);
  }
}
