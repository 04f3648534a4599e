package dev.worldstore.internal.replica;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.BlockNames;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.Untrusted;
import java.util.HashMap;
import java.util.Map;

/** The block names that a message brings, and the checks on what uses them. */
final class PeerBlocks {
  private final Map<Integer, String> names = new HashMap<>();
  final BlockNames lookup = new BlockNames("The message", names);

  void add(Effect.BlockName name) {
    if (names.put(name.id(), Untrusted.blockName(name.name())) != null) {
      throw new WorldStoreException.Damaged("The message names block id " + name.id() + " twice");
    }
  }

  /** Checks that the cells decode, and have names. The writer could not refuse them later. */
  void check(BlockCube cube) {
    for (char id : cube.indexed().palette()) {
      lookup.name(id);
    }
  }

  /** Checks that a layer decodes, and is one of those that the metadata lists and so bounds. */
  static void check(String layer, LayerCube cube, Map<String, String> meta) {
    cube.cells();
    if (!meta.containsKey(MetaKeys.LAYER + Limits.identifier("The layer", layer))) {
      throw new WorldStoreException.Damaged("The message has the unlisted layer '" + layer + "'");
    }
  }
}
