package dev.worldstore.proof;

import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Player;
import dev.worldstore.RecordType;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A game whose state depends only on how many steps it has taken, so a checker needs no word from a
 * process that has died. Each step moves items between the player and a chest, and builds.
 */
final class Script {
  static final List<String> BLOCKS = List.of("air", "stone", "dirt", "glass", "planks");
  static final RecordType<byte[]> CHESTS = RecordType.bytes("chest", 1);
  static final RecordType<byte[]> MAPS = RecordType.bytes("map", 1);
  static final Box HOME = Box.of(-24, 0, -24, 23, 15, 23);
  static final int CHEST_COUNT = 4;
  static final int KINDS = 6;
  static final int ITEMS_OF_A_KIND = 60;

  /** The player without JSON, whose library takes longer to start than a whole trial. */
  private static final RecordType<byte[]> TRAVELLERS = RecordType.bytes("traveller", 1);

  /** What the player's record holds. */
  record Saved(long step, long revision, List<Integer> items) {}

  /** One step's effects, besides those on the inventories. */
  record Step(int chest, Map<Box, Integer> fills, ChunkPos explored, String map) {}

  final byte[] player = new byte[KINDS];
  final byte[][] chests = new byte[CHEST_COUNT][KINDS];
  final int[] home = new int[(int) HOME.volume()];

  /** The step that last wrote each chunk far from home, and each large record. */
  final Map<ChunkPos, Long> explored = new TreeMap<>();

  final Map<String, Long> maps = new TreeMap<>();
  long step;

  Script(long steps) {
    Arrays.fill(player, (byte) ITEMS_OF_A_KIND);
    Arrays.fill(home, World.NO_BLOCK);
    while (step < steps) {
      advance();
    }
  }

  Step advance() {
    SplittableRandom random = new SplittableRandom(++step);
    int chest = random.nextInt(CHEST_COUNT);
    int kind = random.nextInt(KINDS);
    int moved = random.nextInt(-chests[chest][kind], player[kind] + 1);
    player[kind] = (byte) (player[kind] - moved);
    chests[chest][kind] = (byte) (chests[chest][kind] + moved);

    Map<Box, Integer> fills = new LinkedHashMap<>();
    for (int left = 1 + random.nextInt(12); left > 0; left--) {
      int size = random.nextInt(8) == 0 ? 5 : 0;
      int x = random.nextInt(-24, 24 - size);
      int y = random.nextInt(16 - size);
      int z = random.nextInt(-24, 24 - size);
      fills.put(Box.of(x, y, z, x + size, y + size, z + size), random.nextInt(-1, BLOCKS.size()));
    }
    fills.forEach(this::fill);
    ChunkPos far = step % 3 == 0 ? ChunkPos.of(100 + random.nextInt(24), 0, 0) : null;
    String map = step % 7 == 0 ? "m" + random.nextInt(3) : null;
    if (far != null) {
      explored.put(far, step);
    }
    if (map != null) {
      maps.put(map, step);
    }
    return new Step(chest, fills, far, map);
  }

  private void fill(Box box, int block) {
    for (int y = box.minY(); y <= box.maxY(); y++) {
      for (int z = box.minZ(); z <= box.maxZ(); z++) {
        Arrays.fill(home, HOME.index(box.minX(), y, z), HOME.index(box.maxX(), y, z) + 1, block);
      }
    }
  }

  /** Writes all of a step but the inventories. */
  void build(Step done, Change change) {
    done.fills.forEach(change::fill);
    if (done.explored != null) {
      change.putChunks(
          done.explored.box(), chunk(explored.get(done.explored)), StoredChunk.Origin.GENERATED);
    }
    if (done.map != null) {
      change.put(MAPS, done.map, map(maps.get(done.map)));
    }
  }

  static int[] chunk(long step) {
    return new SplittableRandom(step).ints(4096, 0, BLOCKS.size()).toArray();
  }

  /** Returns a value of several pages. */
  static byte[] map(long step) {
    SplittableRandom random = new SplittableRandom(step);
    byte[] map = new byte[random.nextInt(20_000)];
    random.nextBytes(map);
    return map;
  }

  void putPlayer(Change change, long revision, boolean json) {
    if (json) {
      Player alice = Player.NEW.withField("step", step).withField("revision", revision);
      for (int kind = 0; kind < KINDS; kind++) {
        alice =
            alice.withItem(
                kind, player[kind] == 0 ? null : Player.Item.of("k" + kind, player[kind]));
      }
      change.put(Player.TYPE, "alice", alice);
    } else {
      ByteBuffer bytes = ByteBuffer.allocate(16 + KINDS).putLong(step).putLong(revision);
      change.put(TRAVELLERS, "alice", bytes.put(player).array());
    }
  }

  static boolean hasJsonPlayer(World world) {
    return world.get(TRAVELLERS, "alice").isEmpty();
  }

  static Saved savedPlayer(World world, boolean json) {
    Optional<Saved> saved =
        json
            ? world.get(Player.TYPE, "alice").map(Script::saved)
            : world.get(TRAVELLERS, "alice").map(bytes -> saved(ByteBuffer.wrap(bytes)));
    return saved.orElseGet(() -> new Saved(0, 0, counts(new Script(0).player)));
  }

  private static Saved saved(Player alice) {
    byte[] items = new byte[KINDS];
    alice.items().forEach((slot, item) -> items[slot] = (byte) item.count());
    return new Saved(
        ((Number) alice.fields().get("step")).longValue(),
        ((Number) alice.fields().get("revision")).longValue(),
        counts(items));
  }

  private static Saved saved(ByteBuffer bytes) {
    byte[] items = new byte[KINDS];
    bytes.get(16, items);
    return new Saved(bytes.getLong(0), bytes.getLong(8), counts(items));
  }

  static List<Integer> counts(byte[] items) {
    List<Integer> counts = new ArrayList<>();
    for (byte count : items) {
      counts.add((int) count);
    }
    return counts;
  }
}
