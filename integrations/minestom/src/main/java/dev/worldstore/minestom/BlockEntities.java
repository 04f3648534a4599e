package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.importer.NbtRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockEntityType;
import net.minestom.server.instance.block.BlockHandler;
import net.minestom.server.item.ItemStack;

/** A block's NBT and handler as an attached record, in the importer's format. */
final class BlockEntities {
  static final RecordType<NbtRecord> TYPE = NbtRecord.BLOCK_ENTITY;

  /** The handler's key, or empty for none, where that is not the block entity's id. */
  private static final String HANDLER = "worldstore:handler";

  /** The tags that a record takes its stacks from. What makes no stack stays in them. */
  private static final List<String> ITEM_TAGS = List.of("Items", "item", "Book", "RecordItem");

  private BlockEntities() {}

  /** Attaches the block's data, if it has any. */
  static void attach(Change change, BlockPos at, Block block) {
    if (block.handler() != null || block.hasNbt()) {
      change.attach(TYPE, at, recordOf(block));
    }
  }

  static NbtRecord recordOf(Block block) {
    BlockHandler handler = block.handler();
    BlockEntityType kind = block.registry().blockEntityType();
    String key = handler == null ? "" : handler.getKey().asString();
    // Minecraft drops a block entity, with its items, unless the id is that of its kind.
    String id = kind == null ? key : kind.name();
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder().put(block.nbtOrEmpty());
    if (!id.isEmpty()) {
      tag.putString("id", id);
    }
    if (!id.equals(key)) {
      tag.putString(HANDLER, key);
    }
    NbtRecord record = NbtRecord.of(tag.build(), MinecraftServer.DATA_VERSION);
    // The block may come from an old world, but the record claims today's version.
    return new NbtRecord(null, record.dataVersion(), "count", record.stacks(), record.nbt());
  }

  /** Returns a block with other items. */
  static Block withStacks(Block block, NbtRecord record, List<NbtRecord.Stack> stacks) {
    CompoundBinaryTag tag =
        new NbtRecord(null, record.dataVersion(), record.countTag(), stacks, record.nbt()).toNbt();
    return block.withNbt(tag.remove("id").remove(HANDLER));
  }

  /** Returns all that a block holds, or nothing if some of it cannot be read as a stack. */
  static Optional<List<ItemStack>> itemsIn(Block block) {
    NbtRecord record = recordOf(block);
    boolean unread =
        ITEM_TAGS.stream()
            .map(record.nbt()::get)
            .anyMatch(
                left ->
                    (left instanceof List<?> list && !list.isEmpty())
                        || (left instanceof Map<?, ?> item && item.containsKey("id")));
    return unread
        ? Optional.empty()
        : Optional.of(record.stacks().stream().map(Stacks::loadOrWrap).toList());
  }

  /** Returns the block with a record's NBT and handler. */
  static Block apply(Block block, NbtRecord record) {
    CompoundBinaryTag tag = record.toNbt();
    CompoundBinaryTag.Builder rest = CompoundBinaryTag.builder().put(tag);
    rest.remove("x").remove("y").remove("z").remove("keepPacked");
    if (tag.get(HANDLER) != null) {
      rest.remove("id").remove(HANDLER);
    }
    String key = tag.getString(HANDLER, tag.getString("id"));
    Block result = block;
    if (!key.isEmpty() && Key.parseable(key)) {
      rest.remove("id");
      result = block.withHandler(MinecraftServer.getBlockManager().getHandlerOrDummy(key));
    }
    CompoundBinaryTag nbt = rest.build();
    return nbt.isEmpty() ? result : result.withNbt(nbt);
  }
}
