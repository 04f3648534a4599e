package dev.worldstore.cli.demo;

import dev.worldstore.Player;

/** What a chest can hold. The type is sealed, so the store saves each kind with no set-up. */
sealed interface Loot {
  String DIAMOND = "diamond";

  /** Returns the name under which the audit and history count it. */
  String item();

  int count();

  /** Some blocks of one material. */
  record Pile(String item, int count) implements Loot {}

  /** A tool, with its state. */
  record Tool(String item, int count, Pickaxe value) implements Loot {}

  /** A tool that wears out. In a bot's inventory it is the item's typed data. */
  record Pickaxe(int wear) implements Player.ItemData {
    static final String NAME = "pickaxe";

    Loot inChest() {
      return new Tool(NAME, 1, this);
    }
  }
}
