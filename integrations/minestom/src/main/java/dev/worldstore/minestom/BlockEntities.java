package dev.worldstore.minestom;

import dev.worldstore.BlockPos;
import dev.worldstore.Change;
import dev.worldstore.RecordType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.block.BlockHandler;

/** A block's NBT and handler as an attached record, in the importer's format. */
final class BlockEntities {
  static final RecordType<byte[]> TYPE = RecordType.bytes("block_entity", 1);

  private static final BinaryTagIO.Reader READER = BinaryTagIO.reader(64 << 20);

  private BlockEntities() {}

  /** Attaches the block's data, if it has any. */
  static void attach(Change change, BlockPos at, Block block) {
    BlockHandler handler = block.handler();
    if (handler == null && !block.hasNbt()) {
      return;
    }
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder();
    tag.put(Objects.requireNonNullElse(block.nbt(), CompoundBinaryTag.empty()));
    if (handler != null) {
      tag.putString("id", handler.getKey().asString());
    }
    tag.putInt("x", at.x()).putInt("y", at.y()).putInt("z", at.z());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      BinaryTagIO.writer().write(tag.build(), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException("The NBT of the block at " + at + " cannot be written", e);
    }
    change.attach(TYPE, at, bytes.toByteArray());
  }

  /** Returns the block with a record's NBT and handler. */
  static Block apply(Block block, BlockPos at, byte[] record) {
    CompoundBinaryTag tag;
    try {
      tag = READER.read(new ByteArrayInputStream(record));
    } catch (IOException e) {
      throw new UncheckedIOException("The block entity at " + at + " is no NBT", e);
    }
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
