package dev.worldstore.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Area;
import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import dev.worldstore.Repository;
import dev.worldstore.StoredChunk;
import dev.worldstore.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random changes in one dimension of a world and of a model, and compares the two. */
final class RandomPlayer {
  private static final int SPAN = 24;
  private static final int[] CORNERS = {-12, Integer.MIN_VALUE, Integer.MAX_VALUE - SPAN + 1};

  final WorldModel model;

  /** A terrain that fails leaves edits which equal it, beside those of the model. */
  boolean terrainFails;

  private final Map<String, WorldModel> points = new HashMap<>();
  private final Random random;
  private final int dimension;

  RandomPlayer(long seed, int dimension, boolean hasTerrain) {
    this.random = new Random(seed);
    this.dimension = dimension;
    model = new WorldModel(hasTerrain);
  }

  void change(World world) {
    Change change = world.change("actor" + random.nextInt(3));
    List<Box> written = new ArrayList<>();
    List<Box> kept = new ArrayList<>();
    Map<BlockPos, String> attached = new HashMap<>();
    for (int left = 1 + random.nextInt(6); left > 0; left--) {
      int kind = random.nextInt(100);
      if (kind < 55) {
        written.add(edit(world, change, kind < 15 ? box(6) : Box.of(position())));
      } else if (kind < 60) {
        storeChunk(world, change, written);
      } else if (kind < 75) {
        putThing(change);
      } else if (kind < 87) {
        BlockPos at = position();
        attached.put(at, "sign " + random.nextInt(3));
        change.attach(WorldModel.SIGNS, at, attached.get(at));
      } else if (kind < 90) {
        kept.add(box(SPAN));
        change.keepAttached(kept.get(kept.size() - 1));
      } else {
        BlockPos at = position();
        assertThat(name(world, change.getBlock(dimension, at.x(), at.y(), at.z())))
            .isEqualTo(model.block(at));
      }
    }
    change.commit();
    model.signs.keySet().removeIf(at -> holds(written, at) && !holds(kept, at));
    model.signs.putAll(attached);
  }

  /** Sometimes saves or deletes a point; this must be the world's only player. */
  void maybeSavePoint(World world) {
    String name = "point " + random.nextInt(3);
    int kind = random.nextInt(20);
    if (kind == 0) {
      assertThat(world.savePoints().delete(name)).isEqualTo(points.remove(name) != null);
    } else if (kind < 3) {
      world.savePoints().save(name);
      points.put(name, new WorldModel(model.hasTerrain).become(model));
    }
  }

  /** Sometimes returns to a point, which flushes. */
  void maybeReturn(World world) {
    String name = "point " + random.nextInt(6);
    if (points.containsKey(name)) {
      world.savePoints().returnTo(name);
      model.become(points.get(name));
      checkLists(world);
    }
  }

  private static boolean holds(List<Box> boxes, BlockPos at) {
    return boxes.stream().anyMatch(box -> box.contains(at));
  }

  private Box edit(World world, Change change, Box box) {
    String name = random.nextInt(6) == 0 ? null : anyName();
    int block = name == null ? World.NO_BLOCK : world.blockId(name);
    if (random.nextBoolean()) {
      change.fill(box, block);
    } else {
      WorldModel.forEach(box, at -> change.setBlock(dimension, at.x(), at.y(), at.z(), block));
    }
    WorldModel.forEach(box, at -> model.set(at, name));
    return box;
  }

  private void storeChunk(World world, Change change, List<Box> written) {
    ChunkPos chunk = position().chunk();
    int kind = random.nextInt(4);
    int period = 1 + random.nextInt(3);
    if (kind == 0) {
      byte[] light = new byte[ChunkPos.VOLUME];
      IntStream.range(0, light.length).forEach(i -> light[i] = (byte) (200 + i / 7 % period));
      change.putLayer(chunk.box(), "light", light);
      model.light.put(chunk, light);
      return;
    }
    written.add(chunk.box());
    if (kind == 1) {
      change.removeChunks(chunk.box());
      model.store(chunk, null);
      model.light.remove(chunk);
    } else {
      String[] names = new String[ChunkPos.VOLUME];
      Arrays.setAll(
          names, i -> WorldModel.NAMES.get((kind + i / 5 % period) % WorldModel.NAMES.size()));
      change.putChunks(
          chunk.box(),
          Arrays.stream(names).mapToInt(world::blockId).toArray(),
          StoredChunk.Origin.CHANGED);
      model.store(chunk, names);
    }
  }

  private void putThing(Change change) {
    String id = dimension + "/" + random.nextInt(12);
    if (random.nextInt(4) == 0) {
      change.delete(WorldModel.THINGS, id);
      model.things.remove(id);
    } else {
      BlockPos at = position();
      model.things.put(
          id,
          new WorldModel.Thing(
              random.nextInt(3),
              new Position(dimension, at.x() + 0.5, at.y(), at.z() + 0.25),
              tag()));
      change.put(WorldModel.THINGS, id, model.things.get(id));
    }
  }

  /** Compares one box, and one look-up of each kind. */
  void check(World world) {
    Box box = box(SPAN);
    Area area = world.readArea(box);
    int[] blocks = new int[(int) box.volume()];
    byte[] light = new byte[blocks.length];
    area.copyTo(blocks);
    area.copyLayerTo("light", light);
    WorldModel.forEach(
        box,
        at -> {
          byte[] layer = model.light.get(at.chunk());
          int index = box.index(at.x(), at.y(), at.z());
          if (!Objects.equals(name(world, blocks[index]), model.block(at))
              || light[index]
                  != (layer == null ? 0 : layer[at.chunk().box().index(at.x(), at.y(), at.z())])) {
            throw new AssertionError("The block or the light differs at " + at);
          }
        });
    Map<BlockPos, String> edits = new HashMap<>();
    area.forEachEdit(
        (x, y, z, block) -> edits.put(new BlockPos(dimension, x, y, z), world.blockName(block)));
    if (terrainFails) {
      edits.entrySet().removeIf(edit -> edit.getValue().equals(model.under(edit.getKey())));
    }
    assertThat(edits).isEqualTo(where(model.edits, (at, name) -> box.contains(at)));
    assertThat(area.attached(WorldModel.SIGNS))
        .isEqualTo(where(model.signs, (at, text) -> box.contains(at)));
    assertThat(area.records(WorldModel.THINGS))
        .isEqualTo(where(model.things, (id, thing) -> box.contains(thing.at().block())));
    String tag = tag();
    assertThat(world.repository(WorldModel.THINGS).find("tag", tag))
        .isEqualTo(where(model.things, (id, thing) -> thing.tag().equals(tag)));
    BlockPos at = position();
    assertThat(name(world, world.getBlock(dimension, at.x(), at.y(), at.z())))
        .isEqualTo(model.block(at));
    assertThat(world.repository(WorldModel.SIGNS).attachedTo(at).orElse(null))
        .isEqualTo(model.signs.get(at));
  }

  /** Compares the lists of everything; this must be the world's only player. */
  void checkLists(World world) {
    List<ChunkPos> edited = new ArrayList<>();
    for (List<ChunkPos> page = world.editedChunks(null, 5);
        !page.isEmpty();
        page = world.editedChunks(edited.get(edited.size() - 1), 5)) {
      edited.addAll(page);
    }
    assertThat(edited)
        .isEqualTo(model.edits.keySet().stream().map(BlockPos::chunk).distinct().sorted().toList());
    assertThat(world.storedChunks(null, 1000))
        .isEqualTo(
            Stream.concat(model.stored.keySet().stream(), model.light.keySet().stream())
                .distinct()
                .sorted()
                .toList());
    SortedMap<String, WorldModel.Thing> things = new TreeMap<>();
    Repository<WorldModel.Thing> repository = world.repository(WorldModel.THINGS);
    for (var page = repository.scan(null, 3);
        !page.isEmpty();
        page = repository.scan(page.lastKey(), 3)) {
      things.putAll(page);
    }
    assertThat(things).isEqualTo(model.things);
    assertThat(repository.count()).isEqualTo(model.things.size());
    assertThat(world.repository(WorldModel.SIGNS).count()).isEqualTo(model.signs.size());
  }

  private static <K, V> Map<K, V> where(Map<K, V> map, BiPredicate<K, V> wanted) {
    Map<K, V> found = new HashMap<>(map);
    found.entrySet().removeIf(entry -> !wanted.test(entry.getKey(), entry.getValue()));
    return found;
  }

  private static String name(World world, int block) {
    return block == World.NO_BLOCK ? null : world.blockName(block);
  }

  private String anyName() {
    return WorldModel.NAMES.get(random.nextInt(WorldModel.NAMES.size()));
  }

  private String tag() {
    return dimension + ":" + random.nextInt(3);
  }

  /** Half of all positions are on a coarse grid, so that writes often meet. */
  private BlockPos position() {
    int corner = CORNERS[random.nextInt(CORNERS.length)];
    int step = random.nextBoolean() ? SPAN - 1 : 1;
    IntSupplier next = () -> corner + random.nextInt((SPAN - 1) / step + 1) * step;
    return new BlockPos(dimension, next.getAsInt(), next.getAsInt(), next.getAsInt());
  }

  private Box box(int size) {
    BlockPos at = position();
    IntUnaryOperator end =
        start -> (int) Math.min(Integer.MAX_VALUE, (long) start + random.nextInt(size));
    return new Box(
        dimension,
        at.x(),
        at.y(),
        at.z(),
        end.applyAsInt(at.x()),
        end.applyAsInt(at.y()),
        end.applyAsInt(at.z()));
  }
}
