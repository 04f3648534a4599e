package dev.worldstore.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.OperationType;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded changes with every kind of write. One seed gives one content, whatever the block ids. */
public final class MixedChanges {
  public record Thing(double weight, String tag, Position at, String owner) {}

  public static final RecordType<Thing> THINGS =
      RecordType.json("thing", 1, Thing.class)
          .withPosition(Thing::at)
          .withIndex("tag", Thing::tag)
          .withParent(thing -> new RecordKey("blob", thing.owner()));
  public static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 2);
  public static final RecordType<String> SIGNS = RecordType.json("sign", 1, String.class);
  public static final OperationType DIG =
      OperationType.of(-7, "dig").withFloat("x", -100, 100).withDouble("depth", -1, 1);
  public static final List<String> NAMES =
      List.of("air", "stone", "dirt", "gläss \"pane\"", "wood");
  public static final WorldOptions OPTIONS = WorldOptions.defaults().withOperationTypes(DIG);

  private static final List<String> TEXTS = List.of("plain", "línea\n\"2\"\\", "🌍 \u2028");

  private final Random random;

  public MixedChanges(long seed) {
    random = new Random(seed);
  }

  /** Returns options under which the blocks have other ids, in the game and in the file. */
  public static WorldOptions withOtherIds() {
    List<String> names = new ArrayList<>(NAMES);
    Collections.reverse(names);
    names.add(0, "unused");
    return OPTIONS.withBlocks(names);
  }

  public void commit(World world, int changes) {
    for (int i = 0; i < changes; i++) {
      Change change =
          world.change("actor" + random.nextInt(3), Instant.ofEpochMilli(random.nextInt(1 << 30)));
      for (int left = 1 + random.nextInt(5); left > 0; left--) {
        write(world, change);
      }
      change.commit();
    }
  }

  private void write(World world, Change change) {
    BlockPos at = new BlockPos(random.nextInt(2) - 1, coordinate(), coordinate(), coordinate());
    int block = world.blockId(NAMES.get(random.nextInt(NAMES.size())));
    String text = TEXTS.get(random.nextInt(TEXTS.size()));
    String id = "id " + random.nextInt(8);
    switch (random.nextInt(16)) {
      case 0 ->
          change.fill(
              new Box(at.dimension(), at.x(), at.y(), at.z(), at.x() + 20, at.y() + 1, at.z() + 2),
              block);
      case 1 -> {
        int[] blocks = new int[ChunkPos.VOLUME];
        int other = world.blockId("stone");
        int level = random.nextInt(ChunkPos.VOLUME);
        Arrays.setAll(blocks, cell -> cell < level ? other : block);
        change.putChunks(
            at.chunk().box(),
            blocks,
            random.nextBoolean() ? StoredChunk.Origin.GENERATED : StoredChunk.Origin.CHANGED);
      }
      case 2 -> {
        byte[] light = new byte[ChunkPos.VOLUME];
        Arrays.fill(light, random.nextInt(light.length), light.length, (byte) 0xf3);
        change.putLayer(at.chunk().box(), random.nextBoolean() ? "light" : "heat", light);
      }
      case 3 -> change.removeChunks(at.chunk().box());
      case 4, 5 -> {
        Position position = new Position(at.dimension(), at.x() + 0.1, at.y(), at.z() - 1e-9);
        change.put(BLOBS, "owner", new byte[] {0, -1, (byte) world.newId()});
        change.put(THINGS, id, new Thing(random.nextGaussian() * 1e20, text, position, "owner"));
      }
      case 6 -> change.delete(THINGS, id);
      case 7 -> change.attach(SIGNS, at, text);
      case 8, 9 ->
          change.addOperation(
              DIG, random.nextGaussian() * 80, random.nextBoolean() ? -0.0 : random.nextDouble());
      case 10 -> change.set(Property.ofText(id), text);
      case 11 -> change.unset(Property.ofText(id));
      case 12 -> change.removeEdit(at.dimension(), at.x(), at.y(), at.z());
      default -> change.setBlock(at.dimension(), at.x(), at.y(), at.z(), block);
    }
  }

  private int coordinate() {
    return random.nextInt(6) * 7 - 20;
  }

  /** Returns a world's export without the time at which its file was made. */
  public static String contents(World world) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    try {
      world.exportJson(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return json.toString(UTF_8)
        .replaceFirst("\"created\": \"[^\"]*\"", "\"created\": \"2024-01-01T00:00:00Z\"");
  }
}
