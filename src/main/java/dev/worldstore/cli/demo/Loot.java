package dev.worldstore.cli.demo;

import dev.worldstore.Player;

/** What a chest can hold. The type is sealed, so the store saves each kind with no set-up. */
sealed interface Loot {
  /** Returns the name under which the audit counts it. */
  String item();

  int count();

  /** Some blocks of one material. */
  record Pile(Material material, int count) implements Loot {
    @Override
    public String item() {
      return material.blockName();
    }
  }

  /** A tool that wears out. In a bot's inventory it is the item's typed data. */
  record Pickaxe(int wear) implements Loot, Player.ItemData {
    static final String NAME = "pickaxe";

    @Override
    public String item() {
      return NAME;
    }

    @Override
    public int count() {
      return 1;
    }
  }
}
