package dev.worldstore.internal.engine;

import dev.worldstore.internal.format.Effect;
import java.util.Map;

/** Keeps a world's metadata, block names and renames in memory, and in step with each other. */
public final class Names {
  private final Metadata metadata;
  private final BlockTable blocks;
  private final Aliases blockAliases;
  private final Aliases itemAliases;

  public Names(Metadata metadata, BlockTable blocks, Aliases blockAliases, Aliases itemAliases) {
    this.metadata = metadata;
    this.blocks = blocks;
    this.blockAliases = blockAliases;
    this.itemAliases = itemAliases;
  }

  /** Takes in a committed write of metadata. */
  public void apply(Effect.Meta write) {
    metadata.apply(write);
    itemAliases.note(write);
    if (blockAliases.note(write)) {
      blocks.applyAliases();
    }
  }

  /** Takes in metadata and block names that were saved other than through the queue. */
  public void reload(Map<String, String> meta, Map<Integer, String> blockNames) {
    metadata.replaceAll(meta);
    blocks.addSaved(blockNames);
    itemAliases.reload();
    if (blockAliases.reload()) {
      blocks.applyAliases();
    }
  }
}
