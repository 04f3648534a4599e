package dev.worldstore.cli.demo;

import dev.worldstore.RecordType;
import java.util.List;

/** The contents of a chest, saved as a record that is attached to its block. */
record Chest(List<Loot> contents) {
  static final RecordType<Chest> TYPE =
      RecordType.json("chest", 1, Chest.class).withStacks("contents", "item", "count");
}
