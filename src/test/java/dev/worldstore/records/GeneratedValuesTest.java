package dev.worldstore.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the class and the value, a put is refused or comes back as it was. */
@Tag("contract")
class GeneratedValuesTest {
  private static final long SEED = Long.getLong("worldstore.seed", 14);
  private static final int CLASSES = Integer.getInteger("worldstore.classes", 50);
  private static final int VALUES = 16;

  private record Put(RecordType<Object> type, String id, String portrait) {}

  @Test
  void aValueComesBack_alsoFromAnExport_andOnlyADoubtfulOneIsRefused(
      @TempDir Path classes, @TempDir Path saves) throws IOException {
    WeakReference<ClassLoader> plugin = putAndGet(classes, saves);
    // Java 17 itself holds on to the last record class whose methods it linked.
    record Last(String name) {}
    assertThat(new Last("a"))
        .isEqualTo(new Last("a"))
        .hasSameHashCodeAs(new Last("a"))
        .hasToString("Last[name=a]");
    // Once the worlds are closed, nothing may keep a plugin's classes from being unloaded.
    Worlds.eventually(
        () -> {
          collectSoftReferencesToo();
          return plugin.refersTo(null);
        });
  }

  @SuppressWarnings("unchecked")
  private static WeakReference<ClassLoader> putAndGet(Path classes, Path saves) throws IOException {
    List<Put> accepted = new ArrayList<>();
    int refused = 0;
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    try (Shapes shapes = new Shapes(SEED, CLASSES, classes)) {
      try (World world = Worlds.open(saves)) {
        Change change = world.change("a");
        for (Shapes.Shape shape : shapes.classes()) {
          var type =
              RecordType.json(shape.source(), 1, (Class<Object>) shapes.load(shape.source()));
          for (int i = 0; i < VALUES; i++) {
            // The doubtful values come later, when the type has long been accepted.
            Object value = shapes.make(shape, i >= VALUES / 2);
            try {
              change.put(type, "v" + i, value);
              accepted.add(new Put(type, "v" + i, Portrait.of(value)));
            } catch (WorldStoreException.Invalid e) {
              assertThat(shapes.isDoubtful()).as("seed %d: %s", SEED, e.getMessage()).isTrue();
              assertThat(e)
                  .hasMessageMatching("(?s).*saved: (field 'f\\d.*'|the value) .*\\. [A-Z].*");
              refused++;
            }
          }
        }
        change.commit();
        world.exportJson(export);
      }
      Worlds.saves(saves)
          .importJson(
              "copy", new ByteArrayInputStream(export.toByteArray()), WorldOptions.defaults());
      for (String slot : List.of("w", "copy")) {
        try (World world = Worlds.saves(saves).openReadOnly(slot)) {
          for (Put put : accepted) {
            assertThat(Portrait.of(world.get(put.type, put.id).orElseThrow()))
                .as("seed %d, %s", SEED, put.type.key(put.id))
                .isEqualTo(put.portrait);
          }
        }
      }
      assertThat(refused).isPositive();
      return new WeakReference<>(shapes.load("Tool").getClassLoader());
    }
  }

  /** Later JDKs keep their method handles softly, and let go of those only when memory is short. */
  private static void collectSoftReferencesToo() {
    int longs =
        (int) Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / Long.BYTES);
    try {
      assertThat(new long[longs]).isNotEmpty();
    } catch (OutOfMemoryError expected) {
      // The collector has freed all that it could.
    }
    System.gc();
  }
}
