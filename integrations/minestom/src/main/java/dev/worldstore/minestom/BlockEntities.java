package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.importer.NbtRecord;
import java.util.List;
import java.util.Objects;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockEntityType;
import net.minestom.server.instance.block.BlockHandler;

/** A block's NBT and handler as an attached record, in the importer's format. */
final class BlockEntities {
  static final RecordType<NbtRecord> TYPE = NbtRecord.BLOCK_ENTITY;

  private BlockEntities() {}

  /** Attaches the block's data, if it has any. */
  static void attach(Change change, BlockPos at, Block block) {
    if (block.handler() != null || block.hasNbt()) {
      change.attach(TYPE, at, recordOf(block));
    }
  }

  static NbtRecord recordOf(Block block) {
    BlockHandler handler = block.handler();
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder();
    tag.put(Objects.requireNonNullElse(block.nbt(), CompoundBinaryTag.empty()));
    if (handler != null) {
      tag.putString("id", handler.getKey().asString());
    }
    return NbtRecord.of(tag.build(), MinecraftServer.DATA_VERSION);
  }

  /** Returns a block with other items. It gets its kind's handler, as Minecraft needs the id. */
  static Block withStacks(Block block, NbtRecord record, List<NbtRecord.Stack> stacks) {
    CompoundBinaryTag tag =
        new NbtRecord(null, record.dataVersion(), record.countTag(), stacks, record.nbt()).toNbt();
    Block filled = block.withNbt(tag.remove("id"));
    BlockEntityType kind = block.registry().blockEntityType();
    return block.handler() != null || kind == null
        ? filled
        : filled.withHandler(MinecraftServer.getBlockManager().getHandlerOrDummy(kind.name()));
  }

  /** Returns the block with a record's NBT and handler. */
  static Block apply(Block block, NbtRecord record) {
    CompoundBinaryTag tag = record.toNbt();
    CompoundBinaryTag.Builder rest = CompoundBinaryTag.builder().put(tag);
    rest.remove("x").remove("y").remove("z").remove("keepPacked");
    String id = tag.getString("id");
    Block result = block;
    if (!id.isEmpty() && Key.parseable(id)) {
      rest.remove("id");
      result = block.withHandler(MinecraftServer.getBlockManager().getHandlerOrDummy(id));
    }
    CompoundBinaryTag nbt = rest.build();
    return nbt.isEmpty() ? result : result.withNbt(nbt);
  }
}
