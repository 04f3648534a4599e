package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Archive;
import dev.worldstore.RecordType;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.S3Server;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The same on a real S3 server, and with the game and the server killed. */
@EnabledIfSystemProperty(named = S3Server.PROGRAM, matches = ".+")
class S3ArchiveTest extends ArchiveTest {
  private static final RecordType<byte[]> HERDS = RecordType.bytes("herd", 1);

  @TempDir static Path data;
  private static S3Server server;

  private final String prefix = UUID.randomUUID().toString();

  @BeforeAll
  static void startServer() throws IOException {
    server = new S3Server(data);
  }

  @AfterAll
  static void stopServer() {
    server.kill();
  }

  @Override
  URI archive() {
    return server.uri(prefix);
  }

  private static byte[] herd(long seed, int bytes) {
    byte[] herd = new byte[bytes];
    new SplittableRandom(seed).nextBytes(herd);
    return herd;
  }

  /** Writes so much that an upload is nearly always under way. */
  private static void tick(World world) {
    world.change("a").put(HERDS, "all", herd(world.revision() + 1, 200_000)).commit();
    world.flush();
  }

  private long restoredHerd(String saves) {
    SlotCare.Result result = Archive.at(archive()).restore(folder.resolve(saves).resolve("w"));
    try (World world = Worlds.saves(folder.resolve(saves)).openReadOnly("w")) {
      assertThat(world.repository(HERDS).get("all").orElseThrow())
          .isEqualTo(herd(result.revision(), 200_000));
    }
    return result.revision();
  }

  @Test
  void aListingOfSeveralPagesAndAFileOfSeveralPartsAreWhole() throws IOException {
    byte[] large = herd(1, 9 << 20);
    Path small = Files.writeString(folder.resolve("small"), "x");
    try (ObjectStore store = ObjectStore.at(archive())) {
      IntStream.range(0, 1001).parallel().forEach(i -> store.put("backups/-" + i, small));
      store.put("backups/large", Files.write(folder.resolve("large"), large));
      assertThat(store.list("backups")).hasSize(1002);
      ByteArrayOutputStream back = new ByteArrayOutputStream();
      assertThat(store.get("backups/large", back)).isTrue();
      assertThat(Arrays.mismatch(back.toByteArray(), large)).isEqualTo(-1);
    }
  }

  /** Plays until it is killed, and says when its first change is in the archive. */
  public static final class Game {
    public static void main(String[] args) throws InterruptedException {
      S3Server.useItsCredentials();
      World world =
          Worlds.open(Path.of(args[0]), WorldOptions.defaults().withArchive(URI.create(args[1])));
      tick(world);
      Worlds.eventually(() -> Inside.of(world).care().archiveLag().orElseThrow().isZero());
      System.out.println("archived");
      while (true) {
        tick(world);
        Thread.sleep(20);
      }
    }
  }

  @Test
  void theGameAndTheServerAreKilledInMidUpload() throws Exception {
    try (Child game = ChildJvm.start(Game.class, folder.resolve("old"), archive())) {
      assertThat(game.readLine()).isEqualTo("archived");
      // A server that is stopped leaves the uploads hanging.
      Thread.sleep(1100);
      server.pause();
      Thread.sleep(1500);
      game.kill();
      server.resume();
    }
    assertThat(restoredHerd("after the game")).isPositive();

    long last;
    try (World world = open("old")) {
      awaitCaughtUp(world);
      server.pause();
      IntStream.range(0, 10).forEach(i -> tick(world));
      Thread.sleep(1500);
      server.kill();
      Worlds.eventually(() -> !warnings.isEmpty());
      tick(world);
      assertThat(Inside.of(world).care().archiveLag().orElseThrow())
          .isGreaterThan(Duration.ofSeconds(1));
      server.start();
      last = world.revision();
    }
    assertThat(warnings).extracting(Warning::kind).containsOnly(Warning.Kind.ARCHIVE_BEHIND);
    assertThat(restoredHerd("after the server")).isEqualTo(last);
  }
}
