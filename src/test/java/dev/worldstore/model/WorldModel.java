package dev.worldstore.model;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a world should hold, in plain maps. */
final class WorldModel {
  record Thing(int value, Position at, String tag) {}

  static final RecordType<Thing> THINGS =
      RecordType.json("thing", 1, Thing.class).withPosition(Thing::at).withIndex("tag", Thing::tag);
  static final RecordType<String> SIGNS = RecordType.json("sign", 1, String.class);
  static final List<String> NAMES = List.of("air", "stone", "dirt", "wood", "glass");

  final Map<BlockPos, String> edits = new HashMap<>();
  final Map<ChunkPos, String[]> stored = new HashMap<>();
  final Map<ChunkPos, byte[]> light = new HashMap<>();
  final SortedMap<String, Thing> things = new TreeMap<>();
  final Map<BlockPos, String> signs = new HashMap<>();
  final boolean hasTerrain;

  WorldModel(boolean hasTerrain) {
    this.hasTerrain = hasTerrain;
  }

  /** Makes this model equal to another, and returns it. */
  WorldModel become(WorldModel other) {
    replace(edits, other.edits);
    replace(stored, other.stored);
    replace(light, other.light);
    replace(things, other.things);
    replace(signs, other.signs);
    return this;
  }

  private static <K, V> void replace(Map<K, V> map, Map<K, V> with) {
    map.clear();
    map.putAll(with);
  }

  static String generated(int x, int y, int z) {
    return NAMES.get(Math.floorMod(x + y + z, 3));
  }

  String under(BlockPos at) {
    String[] chunk = stored.get(at.chunk());
    if (chunk != null) {
      return chunk[at.chunk().box().index(at.x(), at.y(), at.z())];
    }
    return hasTerrain ? generated(at.x(), at.y(), at.z()) : null;
  }

  String block(BlockPos at) {
    return edits.containsKey(at) ? edits.get(at) : under(at);
  }

  void set(BlockPos at, String name) {
    if (name == null || name.equals(under(at))) {
      edits.remove(at);
    } else {
      edits.put(at, name);
    }
  }

  void store(ChunkPos chunk, String[] blocks) {
    edits.keySet().removeIf(at -> at.chunk().equals(chunk));
    stored.compute(chunk, (unusedChunk, unusedOld) -> blocks);
  }

  static void forEach(Box box, Consumer<BlockPos> action) {
    for (long y = box.minY(); y <= box.maxY(); y++) {
      for (long z = box.minZ(); z <= box.maxZ(); z++) {
        for (long x = box.minX(); x <= box.maxX(); x++) {
          action.accept(new BlockPos(box.dimension(), (int) x, (int) y, (int) z));
        }
      }
    }
  }
}
