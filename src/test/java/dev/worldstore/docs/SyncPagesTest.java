package dev.worldstore.docs;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.Operation;
import dev.worldstore.OperationType;
import dev.worldstore.Operations;
import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the pages on operations, the export and replicas. */
class SyncPagesTest {
  private final List<String> logged = new ArrayList<>();
  @TempDir Path folder;

  private static final class Field {
    final List<Operation> strokes = new ArrayList<>();

    void regenerate() {
      strokes.clear();
    }

    void apply(Operation stroke) {
      strokes.add(stroke);
    }
  }

  private static WorldSpec spec() {
    return Worlds.SPEC;
  }

  private void log(String line) {
    logged.add(line);
  }

  @Test
  void operations() {
    Field field = new Field();
    sculpt(Saves.in(folder), field);
    sculpt(Saves.in(folder), field);
    assertThat(logged.get(1)).startsWith("Replayed 1 strokes in PT");
    assertThat(field.strokes)
        .map(Operation::toString)
        .containsExactly(
            "dig(x=10.1, radius=8.0, material=3)", "dig(x=10.1, radius=8.0, material=3)");
  }

  private void sculpt(Saves saves, Field field) {
    OperationType dig =
        OperationType.of(1, "dig")
            .withFloat("x", -1024, 1024)
            .withFloat("radius", 0.5f, 8)
            .withInt("material", 0, 15)
            .withDefault(0)
            .withBounds((spec, stroke) -> Math.abs(stroke.getFloat("x")) <= 512);
    WorldOptions options = WorldOptions.defaults().withOperationTypes(dig);

    try (World world = saves.openOrCreate("cave", spec(), options)) {
      Operations.Report loaded = world.operations().replay(field::regenerate, field::apply);
      log("Replayed " + loaded.operations() + " strokes in " + loaded.duration());

      Change change = world.change("alice");
      Operation stroke = change.addOperation(dig, 10.1, 20, 3); // the radius becomes 8
      change.commit();
      field.apply(stroke);
    }
  }

  @Test
  void exportedFile_isAsShown() throws IOException {
    String page = Files.readString(Path.of("docs/export.md"));
    int start = page.indexOf("```json\n") + 8;
    String shown = page.substring(start, page.indexOf("```", start));
    Saves saves = Saves.in(folder);
    saves.importJson("w", Files.writeString(folder.resolve("shown.json"), shown));
    Path file = folder.resolve("w.json");
    try (World world = saves.open("w")) {
      WorldInfo written = world.exportJson(file);
      WorldInfo copy = saves.importJson("copy", file);
      assertThat(copy.contentHash()).isEqualTo(written.contentHash());
    }
    assertThat(Files.readString(file)).isEqualTo(shown);
  }

  /** One end of a connection. */
  private record Link(BlockingQueue<byte[]> in, BlockingQueue<byte[]> out, Supplier<Boolean> open) {
    boolean isOpen() {
      return open.get();
    }

    void send(byte[] bytes) {
      out.add(bytes);
    }

    byte[] receive() throws InterruptedException {
      return requireNonNull(in.poll(3, TimeUnit.MINUTES));
    }
  }

  private static void serve(World world, Link link) throws InterruptedException {
    try (Replication.Feed feed = world.replication().subscribe(link.receive())) {
      while (link.isOpen()) {
        feed.poll(Duration.ofMillis(100)).ifPresent(link::send);
      }
    }
  }

  private static void follow(Saves saves, WorldSpec spec, Link link) throws InterruptedException {
    try (World world = saves.openOrCreate("copy", spec, WorldOptions.defaults().asReplica())) {
      Replication.Replica replica = world.replication().replica();
      link.send(replica.hello());
      while (link.isOpen()) {
        replica.apply(link.receive());
      }
    }
  }

  private Consumer<byte[]> transport;

  private void exchange(byte[] hello) {
    transport.accept(hello);
  }

  @Test
  void replicas() throws Exception {
    Saves saves = Saves.in(folder);
    BlockingQueue<byte[]> up = new LinkedBlockingQueue<>();
    BlockingQueue<byte[]> down = new LinkedBlockingQueue<>();
    AtomicBoolean open = new AtomicBoolean(true);
    AtomicLong framesLeft = new AtomicLong(2);
    try (World world = Worlds.open(folder)) {
      world.change("a").setBlock(0, 0, 0, world.blockId("stone")).commit();
      FutureTask<Void> serving =
          new FutureTask<>(
              () -> {
                serve(world, new Link(up, down, open::get));
                return null;
              });
      new Thread(serving).start();
      follow(saves, spec(), new Link(down, up, () -> framesLeft.getAndDecrement() > 0));
      open.set(false);
      serving.get();

      world.change("a").setBlock(16, 0, 0, world.blockId("stone")).commit();
      world.flush();
      try (World copy = saves.open("copy")) {
        assertThat(copy.revision()).isEqualTo(1);
        Replication.Replica replica = copy.replication().replica();
        transport =
            hello -> {
              try (Replication.Feed feed = world.replication().subscribe(hello)) {
                Feeds.drain(feed).forEach(replica::apply);
              }
            };
        exchange(replica.hello(Replication.Request.COMPARE)); // until apply returns COMPARED
        List<ChunkPos> differing = replica.differingChunks();
        exchange(replica.hello(Replication.Request.REPAIR)); // STATE, and then changes as usual
        assertThat(differing).containsExactly(ChunkPos.of(1, 0, 0));
        assertThat(copy.contentHash()).isEqualTo(world.contentHash());
      }
    }
  }
}
