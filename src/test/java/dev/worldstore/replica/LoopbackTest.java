package dev.worldstore.replica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Replication;
import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import dev.worldstore.testing.Feeds;
import dev.worldstore.testing.MixedChanges;
import dev.worldstore.testing.Worlds;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The game runs here, and its replica in a second process that joins late and is killed once. */
@Tag("slow")
class LoopbackTest {
  @TempDir Path folder;

  @Test
  void replica_endsWithTheSameHash() throws Exception {
    AtomicBoolean playing = new AtomicBoolean(true);
    try (World game = Worlds.open(folder, MixedChanges.OPTIONS);
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(180_000);
      MixedChanges changes = new MixedChanges(11);
      changes.commit(game, 100);
      Feeds.dropJournal(game);
      CompletableFuture<Boolean> ticks =
          game.readAsync(
              same -> {
                while (playing.get()) {
                  changes.commit(game, 1);
                  game.whenDurable(game.revision()).join();
                }
                return true;
              });
      try {
        long reported;
        try (Child first = ChildJvm.start(Follower.class, folder, server.getLocalPort());
            Socket socket = server.accept()) {
          var serving = game.readAsync(same -> serve(game, socket, () -> false));
          assertThat(first.readLine()).isEqualTo("at 0");
          assertThat(first.readLine()).startsWith("ACCEPTED");
          assertThat(first.readLine()).startsWith("STATE");
          first.readLine();
          reported = Long.parseLong(first.readLine().replace("CHANGES ", ""));
          assertThat(first.kill().exitCode()).isNotZero();
          assertThat(serving.join()).as("served to the end").isFalse();
        }
        try (Child second = ChildJvm.start(Follower.class, folder, server.getLocalPort());
            Socket socket = server.accept()) {
          var serving = game.readAsync(same -> serve(game, socket, ticks::isDone));
          assertThat(Long.parseLong(second.readLine().replace("at ", "")))
              .isGreaterThanOrEqualTo(reported);
          assertThat(second.readLine()).startsWith("ACCEPTED");
          assertThat(second.readLine()).startsWith("CHANGES");
          playing.set(false);
          assertThat(serving.join()).isTrue();
          assertThat(second.finish().successfulLines()).last().isEqualTo(game.contentHash());
        }
      } finally {
        playing.set(false);
        ticks.join();
      }
      try (World replica = Saves.in(folder).open("replica")) {
        Worlds.assertConsistent(replica);
        assertThat(MixedChanges.contents(replica)).isEqualTo(MixedChanges.contents(game));
      }
    }
  }

  /** Returns true once the game is over and all is sent, or false if the replica goes away. */
  private static boolean serve(World game, Socket socket, Supplier<Boolean> over) {
    try (Replication.Feed feed = game.replication().subscribe(receive(socket))) {
      while (!over.get() || feed.revision() < game.revision()) {
        Optional<byte[]> frame = feed.poll(Duration.ofMillis(100));
        if (frame.isPresent()) {
          send(socket, frame.get());
        }
      }
      send(socket, new byte[0]);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static void send(Socket socket, byte[] bytes) throws IOException {
    socket
        .getOutputStream()
        .write(ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes).array());
  }

  private static byte[] receive(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(in.readInt());
  }

  /** The second process. */
  public static final class Follower {
    public static void main(String[] args) throws IOException {
      try (World world =
              Saves.in(Path.of(args[0]))
                  .openOrCreate("replica", Worlds.SPEC, MixedChanges.withOtherIds().asReplica());
          Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1]))) {
        Replication.Replica replica = world.replication().replica();
        System.out.println("at " + world.revision());
        send(socket, replica.hello());
        for (byte[] frame = receive(socket); frame.length > 0; frame = receive(socket)) {
          Replication.Result result = replica.apply(frame);
          if (result != Replication.Result.PART) {
            System.out.println(result + " " + world.revision());
          }
        }
        System.out.println(world.contentHash());
      }
    }

    private Follower() {}
  }
}
