package dev.worldstore.internal.history;

import static dev.worldstore.History.Order.NEWEST_FIRST;
import static dev.worldstore.History.Order.OLDEST_FIRST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.Change;
import dev.worldstore.History;
import dev.worldstore.History.Filter;
import dev.worldstore.History.RollbackOption;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random changes, questions and rollbacks, against a list of every edit and state there was. */
@Tag("contract")
class HistoryModelTest {
  private static final RecordType<byte[]> NOTES = RecordType.bytes("note", 1);
  private static final List<String> BLOCKS = List.of("air", "stone", "dirt");
  private static final String[] ACTORS = {"alice", "bob", "eve"};
  private static final Box PLOT = Box.of(-3, 61, -3, 2, 66, 2);

  private record Row(
      long revision, Instant time, String actor, BlockPos at, String before, String after) {
    static Row of(History.Edit e) {
      return new Row(e.revision(), e.time(), e.actor(), e.position(), e.oldBlock(), e.newBlock());
    }

    boolean matches(Filter filter) {
      return revision >= filter.firstRevision()
          && revision <= filter.lastRevision()
          && !time.isBefore(filter.since())
          && !time.isAfter(filter.until())
          && (filter.actors().isEmpty() || filter.actors().contains(actor))
          && filter.box().map(box -> box.contains(at)).orElse(true)
          && (filter.blocks().isEmpty()
              || filter.blocks().stream()
                  .anyMatch(name -> name.equals(before) || name.equals(after)));
    }
  }

  @TempDir Path saves;
  private final List<Row> rows = new ArrayList<>();
  private final List<Map<BlockPos, String>> blocksAt = new ArrayList<>(List.of(Map.of()));
  private final List<Map<BlockPos, Byte>> notesAt = new ArrayList<>(List.of(Map.of()));
  private final Map<BlockPos, String> blocks = new HashMap<>();
  private final Map<BlockPos, Byte> notes = new HashMap<>();

  /** For each edit of a rollback, the oldest revision that it wholly undid at its position. */
  private final Map<Row, Long> undid = new HashMap<>();

  private Random random;
  private World world;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void historyAgreesWithTheModel(long seed) {
    random = new Random(seed);
    Clock clock = Clock.fixed(time(500), ZoneOffset.UTC);
    try (World opened =
        Worlds.open(saves, WorldOptions.defaults().withBlocks(BLOCKS).withClock(clock))) {
      world = opened;
      for (int round = 0; round < 25; round++) {
        for (int i = random.nextInt(12); i >= 0; i--) {
          change();
        }
        checkPast();
        checkEdits(filter());
        rollBack(filter(), random.nextInt(4) == 0);
      }
      checkEdits(Filter.all());
      Worlds.assertConsistent(world);
    }
  }

  private void change() {
    String actor = ACTORS[random.nextInt(ACTORS.length)];
    Instant time = time(random.nextInt(1000));
    Change change = world.change(actor, time);
    Map<BlockPos, Byte> notesBefore = new HashMap<>(notes);
    List<Row> writes = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      Box box = random.nextInt(5) == 0 ? box() : Box.of(position());
      int block = random.nextInt(BLOCKS.size() + 1) - 1;
      change.fill(box, block);
      for (BlockPos at : positions(box)) {
        notes.remove(at);
        writes.add(set(at, block < 0 ? null : BLOCKS.get(block), time, actor));
      }
    }
    if (random.nextBoolean()) {
      // A block with data; only the change's last write to a position attaches.
      BlockPos at = position();
      String block = random.nextBoolean() ? "dirt" : "stone";
      notes.put(at, (byte) random.nextInt());
      change.fill(Box.of(at), world.blockId(block)).attach(NOTES, at, new byte[] {notes.get(at)});
      writes.add(set(at, block, time, actor));
    }
    Set<BlockPos> written = new HashSet<>();
    for (Row row : writes) {
      boolean noteChanged =
          written.add(row.at) && !Objects.equals(notesBefore.get(row.at), notes.get(row.at));
      if (noteChanged || !Objects.equals(row.before, row.after)) {
        rows.add(row);
      }
    }
    change.commit();
    snapshot();
    if (random.nextInt(4) == 0) {
      world.flush();
    }
  }

  private Row set(BlockPos at, String block, Instant time, String actor) {
    String old = block == null ? blocks.remove(at) : blocks.put(at, block);
    return new Row(blocksAt.size(), time, actor, at, old, block);
  }

  private void snapshot() {
    blocksAt.add(new HashMap<>(blocks));
    notesAt.add(new HashMap<>(notes));
  }

  private void checkPast() {
    int revision = random.nextInt(blocksAt.size());
    Box box = random.nextBoolean() ? PLOT : box();
    Map<BlockPos, String> expected = new HashMap<>(blocksAt.get(revision));
    expected.keySet().removeIf(at -> !box.contains(at));
    Map<BlockPos, String> found = new HashMap<>();
    world
        .history()
        .readBlocks(box, revision)
        .forEachEdit(
            (x, y, z, id) -> found.put(new BlockPos(box.dimension(), x, y, z), BLOCKS.get(id)));
    assertThat(found).as("%s at revision %d", box, revision).isEqualTo(expected);
  }

  private void checkEdits(Filter filter) {
    History history = world.history();
    List<Row> found = history.edits(filter, OLDEST_FIRST).map(Row::of).toList();
    assertThat(found.stream().map(Row::revision).toList()).isSorted();
    Map<BlockPos, List<Row>> expected =
        byPosition(rows.stream().filter(row -> row.matches(filter)).toList());
    assertThat(byPosition(found)).isEqualTo(expected);

    List<Row> paged = new ArrayList<>();
    String cursor = null;
    do {
      History.Page page = history.page(filter, NEWEST_FIRST, cursor, 1 + found.size() / 4);
      page.edits().forEach(edit -> paged.add(Row.of(edit)));
      cursor = page.next().orElse(null);
    } while (cursor != null);
    Collections.reverse(paged);
    assertThat(paged).isEqualTo(found);
  }

  private void rollBack(Filter filter, boolean force) {
    long restored = 0;
    int rowsBefore = rows.size();
    Map<String, Long> inTheWay = new HashMap<>();
    for (List<Row> past : byPosition(rows).values()) {
      List<Row> standing = standing(past, filter);
      Row later = standing.stream().filter(row -> !row.matches(filter)).findFirst().orElse(null);
      int oldest = -1;
      boolean passedLater = false;
      boolean buried = false;
      for (Row row : standing) {
        passedLater |= !row.matches(filter);
        buried |= passedLater && row.matches(filter);
        if (row.matches(filter) && (force || !passedLater)) {
          oldest = indexOf(past, row);
        }
      }
      long whole = oldest < 0 ? 0 : wholeFrom(past, oldest);
      Row newest = past.get(past.size() - 1);
      boolean undoes =
          oldest >= 0
              && !(Objects.equals(undid.get(newest), whole)
                  && Objects.equals(newest.after, past.get(oldest).before));
      if (buried && (undoes || !force)) {
        inTheWay.merge(later.actor, 1L, Long::sum);
      }
      if (undoes) {
        Row first = past.get(oldest);
        Byte note = notesAt.get((int) first.revision - 1).get(first.at);
        Row row = set(first.at, first.before, time(500), "admin");
        restored += Objects.equals(row.before, row.after) ? 0 : 1;
        notes.compute(first.at, (unused, old) -> note);
        rows.add(row);
        undid.put(row, whole);
      }
    }
    RollbackOption[] options =
        force ? new RollbackOption[] {RollbackOption.FORCE} : new RollbackOption[0];
    History.Rollback preview = world.history().previewRollback(filter, step -> {}, options);
    History.Rollback done = world.history().rollback(filter, "admin", options);
    assertThat(preview.restored()).isEqualTo(done.restored());
    assertThat(preview.recordsRestored()).isEqualTo(done.recordsRestored());
    // Where the block stays, its attached record may still be restored.
    assertThat(done.restored()).isBetween(restored, (long) rows.size() - rowsBefore);
    for (History.Rollback result : List.of(preview, done)) {
      assertThat(result.keptByActor()).isEqualTo(force ? Map.of() : inTheWay);
      assertThat(result.overwrittenByActor()).isEqualTo(force ? inTheWay : Map.of());
      assertThat(result.kept())
          .isEqualTo(result.keptByActor().values().stream().mapToLong(n -> n).sum());
    }
    assertThat(preview.revisions()).isEmpty();
    if (rows.size() > rowsBefore) {
      snapshot();
      assertThat(done.revisions()).containsExactly(blocksAt.size() - 1L);
    } else {
      assertThat(done.revisions()).isEmpty();
    }
    Map<BlockPos, Byte> found = new HashMap<>();
    for (Box plot : List.of(PLOT, PLOT.inDimension(-1))) {
      world.readArea(plot).attached(NOTES).forEach((at, note) -> found.put(at, note[0]));
    }
    assertThat(found).isEqualTo(notes);
  }

  /**
   * Returns a position's edits, newest first, without the rollbacks that do not match and what they
   * undid. One stays if it was built on a rollback that matches.
   */
  private List<Row> standing(List<Row> past, Filter filter) {
    List<Row> standing = new ArrayList<>();
    for (int i = past.size() - 1; i >= 0; i--) {
      Row row = past.get(i);
      if (row.matches(filter) || !undid.containsKey(row)) {
        standing.add(row);
        continue;
      }
      long from = undid.get(row);
      while (i > 0 && past.get(i - 1).revision >= from) {
        Row passed = past.get(i - 1);
        if (passed.revision > from && undid.containsKey(passed) && passed.matches(filter)) {
          standing.add(row);
          break;
        }
        i--;
      }
    }
    return standing;
  }

  /** A change of which only the later edits at a position are undone still stands there. */
  private static long wholeFrom(List<Row> past, int oldest) {
    long revision = past.get(oldest).revision;
    return oldest > 0 && past.get(oldest - 1).revision == revision ? revision + 1 : revision;
  }

  @SuppressWarnings("ReferenceEquality") // One change can make the same edit twice.
  private static int indexOf(List<Row> past, Row row) {
    return IntStream.range(0, past.size())
        .filter(i -> past.get(i) == row)
        .findFirst()
        .orElseThrow();
  }

  private static Map<BlockPos, List<Row>> byPosition(List<Row> rows) {
    return rows.stream().collect(Collectors.groupingBy(Row::at));
  }

  private Filter filter() {
    Filter filter = Filter.all();
    for (int i = random.nextInt(2); i >= 0; i--) {
      filter =
          switch (random.nextInt(8)) {
            case 0 -> filter.by(ACTORS[random.nextInt(ACTORS.length)]);
            case 1 -> filter.by("admin", "eve");
            case 2 -> filter.since(time(random.nextInt(1000)));
            case 3 -> filter.until(time(random.nextInt(1000)));
            case 4 -> filter.in(box());
            case 5 -> filter.inDimension(-random.nextInt(2));
            case 6 -> filter.ofBlock(BLOCKS.get(random.nextInt(BLOCKS.size())));
            default -> filter.revisions(blocksAt.size() - random.nextInt(30), blocksAt.size() - 2);
          };
    }
    return filter;
  }

  private BlockPos position() {
    return new BlockPos(
        random.nextInt(8) == 0 ? -1 : 0,
        PLOT.minX() + random.nextInt(6),
        PLOT.minY() + random.nextInt(6),
        PLOT.minZ() + random.nextInt(6));
  }

  private Box box() {
    BlockPos a = position();
    BlockPos b = position();
    return Box.of(a.x(), a.y(), a.z(), b.x(), b.y(), b.z()).inDimension(a.dimension());
  }

  private static List<BlockPos> positions(Box box) {
    List<BlockPos> all = new ArrayList<>();
    for (int x = box.minX(); x <= box.maxX(); x++) {
      for (int y = box.minY(); y <= box.maxY(); y++) {
        for (int z = box.minZ(); z <= box.maxZ(); z++) {
          all.add(new BlockPos(box.dimension(), x, y, z));
        }
      }
    }
    return all;
  }

  private static Instant time(int seconds) {
    return Instant.ofEpochSecond(1_700_000_000 + seconds);
  }
}
