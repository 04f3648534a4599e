package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.OperationType;
import dev.worldstore.Position;
import dev.worldstore.Property;
import dev.worldstore.RecordType;
import dev.worldstore.Saves;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A seeded run of changes of every kind, and plain maps of what a world holds after each. */
final class Story {
  record Chest(String owner, int coins, Position at) {}

  static final RecordType<Chest> CHESTS =
      RecordType.json("chest", 1, Chest.class)
          .withPosition(Chest::at)
          .withIndex("owner", Chest::owner);
  static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  private static final RecordType<String> SIGNS = RecordType.json("sign", 1, String.class);
  private static final OperationType DIG = OperationType.of(1, "dig");
  private static final Property<Long> DAY = Property.ofLong("day");
  private static final Box EDITED = Box.of(0, 0, 0, 95, 15, 95);
  private static final int STORED_Y = 4;
  private static final int STORED_CHUNKS = 6;

  private final Random random;
  private final Map<String, String> model = new HashMap<>();
  private final List<Map<String, String>> past = new ArrayList<>(List.of(Map.of()));

  Story(long seed) {
    random = new Random(seed);
  }

  static WorldOptions options(WorldOptions options) {
    return options.withRecordTypes(CHESTS).withOperationTypes(DIG);
  }

  long revision() {
    return past.size() - 1L;
  }

  /** Commits changes a minute apart, in batches of a few. */
  void play(World world, int changes) {
    while (revision() < world.revision()) {
      past.add(Map.copyOf(model));
    }
    for (int i = 0; i < changes; i++) {
      Change change = world.change("p" + i % 3, START.plusSeconds(60 * (revision() + 1)));
      for (int edits = 0; edits < 12; edits++) {
        BlockPos at = BlockPos.of(random.nextInt(96), random.nextInt(15), random.nextInt(96));
        String name = "block" + random.nextInt(4 + (int) revision() / 40);
        change.setBlock(at.x(), at.y(), at.z(), world.blockId(name));
        model.put(at.toString(), name);
      }
      addOther(world, change);
      assertThat(change.commit()).isEqualTo(revision() + 1);
      past.add(Map.copyOf(model));
      if (random.nextInt(25) == 0) {
        world.flush();
      }
    }
    world.flush();
  }

  private void addOther(World world, Change change) {
    int kind = random.nextInt(20);
    String id = "c" + random.nextInt(60);
    if (kind < 10) {
      Chest chest = new Chest("o" + kind % 2, random.nextInt(), new Position(0, kind * 9.5, 1, 2));
      change.put(CHESTS, id, chest);
      model.put(id, chest.toString());
    } else if (kind < 12) {
      change.delete(CHESTS, id);
      model.remove(id);
    } else if (kind < 14) {
      BlockPos at = BlockPos.of(random.nextInt(20), 15, 0);
      change.attach(SIGNS, at, id);
      model.put("sign " + at, id);
    } else if (kind < 16) {
      change.addOperation(DIG);
      model.merge("operations", "i", String::concat);
    } else if (kind < 18) {
      change.set(DAY, revision());
      model.put("day", Long.toString(revision()));
    } else {
      int x = random.nextInt(STORED_CHUNKS);
      List<String> names = random.ints(ChunkPos.VOLUME, 0, 40).mapToObj(n -> "s" + n / 39).toList();
      int[] blocks = names.stream().mapToInt(world::blockId).toArray();
      change.putChunks(ChunkPos.of(x, STORED_Y, 0).box(), blocks, StoredChunk.Origin.CHANGED);
      model.put("stored " + x, Integer.toString(names.hashCode()));
    }
  }

  /** Reads everything as a game would, by each index too, and compares it with the maps. */
  void check(World world) {
    Map<String, String> found = new HashMap<>();
    Area area = world.readArea(EDITED);
    area.forEachEdit(
        (x, y, z, block) -> found.put(BlockPos.of(x, y, z).toString(), world.blockName(block)));
    area.attached(SIGNS).forEach((at, text) -> found.put("sign " + at, text));
    Map<String, Chest> chests = new HashMap<>(world.repository(CHESTS).find("owner", "o0"));
    chests.putAll(world.repository(CHESTS).find("owner", "o1"));
    assertThat(area.records(CHESTS)).isEqualTo(chests);
    chests.forEach((id, chest) -> found.put(id, chest.toString()));
    world.get(DAY).ifPresent(day -> found.put("day", day.toString()));
    long operations = world.operations().replay(() -> {}, operation -> {}).operations();
    if (operations > 0) {
      found.put("operations", "i".repeat((int) operations));
    }
    for (ChunkPos chunk : world.storedChunks(null, 100)) {
      int[] blocks = new int[ChunkPos.VOLUME];
      world.readBlocks(chunk.box()).copyTo(blocks);
      List<String> names = IntStream.of(blocks).mapToObj(world::blockName).toList();
      found.put("stored " + chunk.x(), Integer.toString(names.hashCode()));
    }
    assertThat(found.equals(past.get((int) world.revision())))
        .as("the contents are those of revision %d", world.revision())
        .isTrue();
  }

  /** Checks a closed world, which must be sound, and returns its revision. */
  long check(Path saves) {
    assertThat(Saves.in(saves).care("w").verify().problems()).isEmpty();
    try (World world = Saves.in(saves).openReadOnly("w", options(WorldOptions.defaults()))) {
      check(world);
      return world.revision();
    }
  }
}
