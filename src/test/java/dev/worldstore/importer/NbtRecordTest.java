package dev.worldstore.importer;

import static dev.worldstore.importer.Chunks.list;
import static dev.worldstore.importer.Chunks.snbt;
import static dev.worldstore.importer.Chunks.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteArrayBinaryTag;
import net.kyori.adventure.nbt.ByteBinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.FloatBinaryTag;
import net.kyori.adventure.nbt.IntArrayBinaryTag;
import net.kyori.adventure.nbt.IntBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.LongArrayBinaryTag;
import net.kyori.adventure.nbt.LongBinaryTag;
import net.kyori.adventure.nbt.ShortBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NbtRecordTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "1b",
          "-0.0d",
          "NaNf",
          "[I;1]",
          "'",
          "'%0041",
          "%",
          "\0",
          "\ud800$1",
          "é😀\n\"\\",
          "7");

  @TempDir Path temp;

  @Test
  void anyNbtComesBackEqualFromAWorld() {
    Random random = new Random(21);
    List<CompoundBinaryTag> tags = new ArrayList<>();
    try (World world = Worlds.open(temp)) {
      for (int i = 0; i < 300; i++) {
        CompoundBinaryTag item =
            snbt("{Slot: 3b, id: 'a:b', count: 2}")
                .put("components", tag().put("a:c", random(random, random.nextInt(12), 2)).build());
        tags.add(((CompoundBinaryTag) random(random, 11, 3)).put("Items", list(item)));
        world.change("a").put(NbtRecord.ENTITY, "e" + i, NbtRecord.of(tags.get(i), 4189)).commit();
      }
      world.flush();
      for (int i = 0; i < tags.size(); i++) {
        assertThat((Object) world.get(NbtRecord.ENTITY, "e" + i).orElseThrow().toNbt())
            .isEqualTo(tags.get(i));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {Items: [{Slot: 4b, id: gem, Count: 9b}]}                            | 4 |
          {Items: [{Slot: 4b, id: gem, Count: 9b, tag: {Damage: 1}}]}          | 4 | {tag:{Damage:1}}
          {Items: [{Slot: 4b, id: gem, count: 9, components: {'a:b': 1b}}]}    | 4 | {"a:b":1b}
          {Items: [{Slot: 4, id: gem, count: 9}]}                              | 4 | {Slot:4}
          {Items: [{Slot: 4b, id: gem, Count: 9b}, {Slot: 5b, Count: 0b}, {}]} | 4 |
          {EnderItems: [{Slot: 4b, id: gem, count: 9}]}                        | 4 |
          {item: {id: gem, count: 9}}                                          | 0 |
          {Book: {id: gem, Count: 9b}, Page: 2}                                | 0 |
          {RecordItem: {id: gem, count: 9}}                                    | 0 |
          {Item: {id: gem, Count: 9b}}                                         | 0 |
          """)
  void itemsOfEveryVersionBecomeStacks(String text, int slot, String data) {
    NbtRecord record = NbtRecord.of(snbt(text), 0);
    assertThat(record.stacks())
        .containsExactly(new NbtRecord.Stack(slot, "gem", 9, data == null ? "" : data));
    assertThat((Object) record.toNbt()).isEqualTo(snbt(text));
  }

  @Test
  void aBlockEntityOfTheFirstVersionLoadsAndUpgradesToJson() throws IOException {
    CompoundBinaryTag chest =
        snbt("{id: chest, x: 1, y: 2, z: 3, Items: [{Slot: 0b, id: gem, Count: 9b}]}");
    BlockPos at = BlockPos.of(1, 2, 3);
    try (World world = Worlds.open(temp)) {
      world
          .change("a")
          .attach(RecordType.bytes("block_entity", 1), at, NbtIo.write(chest))
          .commit();
    }
    try (World world = Worlds.open(temp)) {
      assertThat(
              (Object)
                  world.repository(NbtRecord.BLOCK_ENTITY).attachedTo(at).orElseThrow().toNbt())
          .isEqualTo(Nbt.without(chest, "x", "y", "z"));
      assertThat(world.upgradeRecords(NbtRecord.BLOCK_ENTITY)).isEqualTo(1);
      assertThat(world.rawRecords(null, 1).get(0).json()).contains("\"item\":\"gem\",\"count\":9");
    }
  }

  private static BinaryTag random(Random random, int type, int depth) {
    int inner = random.nextInt(depth > 0 ? 12 : 10);
    return switch (type) {
      case 0 -> ByteBinaryTag.byteBinaryTag((byte) random.nextInt());
      case 1 -> ShortBinaryTag.shortBinaryTag((short) random.nextInt());
      case 2 -> IntBinaryTag.intBinaryTag(random.nextInt());
      case 3 -> LongBinaryTag.longBinaryTag(random.nextLong());
      case 4 ->
          FloatBinaryTag.floatBinaryTag(
              inner == 0 ? Float.NaN : Float.intBitsToFloat(random.nextInt()));
      case 5 ->
          DoubleBinaryTag.doubleBinaryTag(
              inner == 0 ? -0.0 : Double.longBitsToDouble(random.nextLong()));
      case 6 -> StringBinaryTag.stringBinaryTag(TEXTS.get(random.nextInt(TEXTS.size())));
      case 7 -> ByteArrayBinaryTag.byteArrayBinaryTag("é".repeat(inner).getBytes(UTF_8));
      case 8 -> IntArrayBinaryTag.intArrayBinaryTag(random.ints(inner).toArray());
      case 9 -> LongArrayBinaryTag.longArrayBinaryTag(random.longs(inner).toArray());
      case 10 ->
          ListBinaryTag.from(
              Stream.generate(() -> random(random, inner, depth - 1))
                  .limit(random.nextInt(4))
                  .toList());
      default -> {
        CompoundBinaryTag.Builder tag = tag();
        for (int i = random.nextInt(6); i > 0; i--) {
          tag.put(
              TEXTS.get(random.nextInt(TEXTS.size())),
              random(random, random.nextInt(depth > 0 ? 12 : 10), depth - 1));
        }
        yield tag.build();
      }
    };
  }
}
