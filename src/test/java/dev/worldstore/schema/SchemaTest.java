package dev.worldstore.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.internal.folder.backup.Notes;
import dev.worldstore.internal.folder.backup.SlotFolder;
import dev.worldstore.internal.format.ChunkCodec;
import dev.worldstore.internal.format.ChunkData;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.journal.Entry;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.testing.Journals;
import dev.worldstore.testing.Postgres;
import dev.worldstore.testing.Worlds;
import dev.worldstore.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ties schema/, the migrations and the format's page to the code. schema/README.md says how. */
class SchemaTest {
  private static final Frozen TODAY = new Frozen(Frozen.SCHEMA, Format.VERSION);
  private static final String TABLES =
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";

  @TempDir static Path shared;
  private static World fresh;

  @TempDir Path folder;

  @BeforeAll
  static void play() throws IOException {
    String freeze = System.getProperty("worldstore.freeze");
    if (freeze != null) {
      TODAY.freeze(shared.resolve("freezing"), freeze.equals("force"));
    }
    GoldenWorld.play(Saves.in(shared), "fresh");
    fresh = Saves.in(shared).openReadOnly("fresh");
  }

  @AfterAll
  static void close() {
    if (fresh != null) {
      fresh.close();
    }
  }

  static Stream<Frozen> formats() {
    return IntStream.rangeClosed(1, Format.VERSION).mapToObj(n -> new Frozen(Frozen.SCHEMA, n));
  }

  @Test
  void everyGoldenWorldOpensWithItsExpectedContents() {
    Fixtures golden = Fixtures.in(Frozen.SCHEMA, GoldenWorld.OPTIONS);
    assertThat(golden.releases())
        .containsExactlyInAnyOrderElementsOf(formats().map(each -> "v" + each.version()).toList());
    golden.check();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aLandedMigrationIsNeverEdited(Frozen format) throws IOException {
    assertThat(format.checksum())
        .as("worlds have run this script; put the change into a new migration")
        .isEqualTo(format.text("migration.sha256"));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aGoldenWorldEndsWithTheSchemaOfANewOne(Frozen format) throws IOException {
    try (World world = format.copyTo(folder).open("w", GoldenWorld.OPTIONS)) {
      assertThat(Frozen.schema(world)).isEqualTo(Frozen.schema(fresh));
      assertThat(world.repository(GoldenWorld.CHESTS).find("owner", "alice")).hasSize(1);
      Worlds.assertConsistent(world);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void itsViewsAnswerAsTheyDidAndItsJournalReplays(Frozen format) throws IOException {
    try (World world = format.copyTo(folder.resolve("old")).openReadOnly("w");
        World replayed = Worlds.open(folder.resolve("new"))) {
      assertThat(world.info().formatVersion()).isEqualTo(format.version());
      assertThat(Frozen.answers(world)).isEqualTo(format.text("queries.txt"));
      assertThat(Journals.replay(world, replayed)).hasSize((int) world.revision());
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void itsBackupMarkAndNotesBringALostWorldBack(Frozen format) throws IOException {
    Saves saves = format.copyAllButTheDatabaseTo(folder);
    assertThat(Notes.read(new SlotFolder(folder.resolve("w"))).format())
        .isEqualTo(format.version());
    // Only the mark can tell that the backup lacks nothing.
    assertThat(saves.care("w").repair().isLossless()).isTrue();
    try (World world = saves.openReadOnly("w")) {
      assertThat(Frozen.answers(world)).isEqualTo(format.text("queries.txt"));
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  @Tag("postgres")
  void itsViewsAnswerTheSameFromPostgres(Frozen format) throws IOException {
    Saves database = Saves.inDatabase(Postgres.shared().newDatabase());
    format.copyTo(folder).copy("w", database, "w");
    try (World world = database.openReadOnly("w")) {
      assertThat(Frozen.answers(world)).isEqualTo(format.text("queries.txt"));
    }
  }

  @Test
  void theNewestFolderIsWhatTheCodeMakes() throws IOException {
    assertThat(Frozen.schema(fresh)).isEqualTo(TODAY.text("schema.sql"));
    try (World golden = TODAY.copyTo(folder).openReadOnly("w")) {
      assertThat(fresh.contentHash()).isEqualTo(golden.contentHash());
    }
    assertThatThrownBy(() -> TODAY.freeze(folder, false)).hasMessageContaining("is frozen");
  }

  @Test
  void theNewestGoldenWorldUsesEveryTableAndKindOfEffect() throws IOException {
    try (World world = TODAY.copyTo(folder.resolve("old")).openReadOnly("w");
        World replayed = Worlds.open(folder.resolve("new"))) {
      assertThat(Worlds.rows(world, TABLES))
          .allSatisfy(
              table ->
                  assertThat(Worlds.rows(world, "SELECT 1 FROM " + table)).as(table).isNotEmpty());
      // The reader keeps block names to itself; the replay could not do without them.
      Set<Class<?>> kinds = new HashSet<>(Set.of(Effect.BlockName.class));
      Set<Boolean> paidInFull = new HashSet<>();
      for (Entry entry : Journals.replay(world, replayed)) {
        for (Effect effect : entry.effects()) {
          kinds.add(effect.getClass());
          if (effect instanceof Effect.UndoItems undo) {
            paidInFull.add(undo.debts().isEmpty());
          }
        }
      }
      assertThat(paidInFull).as("a rollback's note has two encodings").hasSize(2);
      assertThat(kinds)
          .containsAll(Arrays.stream(Effect.class.getClasses()).filter(Class::isRecord).toList());
    }
  }

  @Test
  void theNewestGoldenWorldUsesEveryEncodingOfCells() throws IOException {
    Set<Integer> methods = new HashSet<>();
    int widest = 0;
    try (World world = TODAY.copyTo(folder).openReadOnly("w")) {
      for (String row : Worlds.rows(world, "SELECT data FROM chunk_rows")) {
        ChunkData chunk = ChunkCodec.decode(0, false, HexFormat.of().parseHex(row));
        chunk.layers().values().forEach(layer -> methods.add((int) layer.encoded()[0]));
        if (chunk.blocks() != null) {
          methods.add((int) chunk.blocks().encoded()[0]);
          widest = Math.max(widest, chunk.blocks().indexed().palette().length);
        }
      }
    }
    assertThat(methods).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6, 7, 8);
    assertThat(widest).as("a palette whose indexes take two bytes").isGreaterThan(256);
  }

  @Test
  void theFormatsPageNamesEveryTableColumnAndView() throws IOException {
    String page = Files.readString(Path.of("docs/format.md"));
    assertThat(faults(page)).isEmpty();
    assertThat(faults(page.replace("parent_id, ", ""))).hasSize(1);
    assertThat(faults(page.replace("`numbers`", "`digits`"))).hasSize(2);
  }

  private static List<String> faults(String page) {
    String text = page.replaceAll("\\s+", " ");
    List<String> wanted = new ArrayList<>(List.of("describes format " + Format.VERSION + "."));
    List<String> names = new ArrayList<>(Worlds.rows(fresh, TABLES));
    for (String table : names) {
      if (!table.equals("worldstore_migrations")) {
        List<String> columns =
            Worlds.rows(fresh, "SELECT name FROM pragma_table_info('" + table + "')");
        wanted.add("`" + String.join(", ", columns) + "`");
      }
    }
    names.addAll(Worlds.rows(fresh, "SELECT name FROM sqlite_schema WHERE type = 'view'"));
    names.forEach(name -> wanted.add("`" + name + "`"));
    List<String> faults = new ArrayList<>();
    wanted.stream()
        .filter(each -> !text.contains(each))
        .forEach(each -> faults.add("lacks " + each));
    Pattern.compile("(?m)^\\| Table \\|.*\\n(?:\\|.*\\n)+")
        .matcher(page)
        .results()
        .flatMap(table -> Pattern.compile("(?m)^\\| `(\\w+)`").matcher(table.group()).results())
        .filter(row -> !names.contains(row.group(1)))
        .forEach(row -> faults.add("describes " + row.group(1) + ", which does not exist"));
    return faults;
  }
}
