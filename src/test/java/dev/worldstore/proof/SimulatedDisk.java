package dev.worldstore.proof;

import dev.worldstore.proof.Trace.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/**
 * A disk that keeps only what POSIX promises. Syncing a file keeps its contents, and syncing a
 * folder the changes to its names. At a power cut any other write is kept, dropped or torn at a
 * 512-byte sector, and any other change of a name is kept or dropped, each on its own.
 */
final class SimulatedDisk {
  private static final int SECTOR = 512;

  private static final class Node {
    final boolean isFolder;
    final Map<String, Node> names = new HashMap<>();
    final Map<String, Node> syncedNames = new TreeMap<>();
    final List<Event> unsyncedWrites = new ArrayList<>();
    byte[] synced = new byte[0];

    Node(boolean isFolder) {
      this.isFolder = isFolder;
    }
  }

  private record Name(Node folder, String name) {}

  /** A node loses a name, gains one, or both at once. */
  private record Move(Node node, Name from, Name to) {
    List<Name> names() {
      return from == null ? List.of(to) : to == null ? List.of(from) : List.of(from, to);
    }
  }

  private final Node root = new Node(true);
  private final List<Move> unsyncedMoves = new ArrayList<>();

  void apply(Event event) {
    switch (event.kind()) {
      case CREATE, MKDIR ->
          move(new Move(new Node(event.kind() == Trace.Kind.MKDIR), null, name(event.path())));
      case RENAME -> move(new Move(node(event.path()), name(event.path()), name(event.text())));
      case REMOVE -> move(new Move(node(event.path()), name(event.path()), null));
      case WRITE, TRUNCATE -> node(event.path()).unsyncedWrites.add(event);
      case SYNC -> sync(node(event.path()));
    }
  }

  private Node node(String path) {
    Node node = root;
    for (String name : path.split("/", -1)) {
      node = name.isEmpty() ? node : node.names.get(name);
      if (node == null) {
        throw new IllegalStateException("The shim missed the making of " + path);
      }
    }
    return node;
  }

  private Name name(String path) {
    int slash = path.lastIndexOf('/');
    return new Name(node(path.substring(0, slash)), path.substring(slash + 1));
  }

  private void move(Move move) {
    perform(move, folder -> folder.names);
    unsyncedMoves.add(move);
  }

  private static void perform(Move move, Function<Node, Map<String, Node>> names) {
    if (move.from != null) {
      names.apply(move.from.folder).remove(move.from.name);
    }
    if (move.to != null) {
      names.apply(move.to.folder).put(move.to.name, move.node);
    }
  }

  private void sync(Node node) {
    node.synced = contents(node, 1, new SplittableRandom(0));
    node.unsyncedWrites.clear();
    // A rename is one step, so it takes along what its other name went through before.
    Set<Name> needed = new HashSet<>();
    List<Move> due = new ArrayList<>();
    for (int i = unsyncedMoves.size() - 1; i >= 0; i--) {
      Move move = unsyncedMoves.get(i);
      if (move.names().stream().anyMatch(name -> name.folder == node || needed.contains(name))) {
        needed.addAll(move.names());
        due.add(0, unsyncedMoves.remove(i));
      }
    }
    due.forEach(move -> perform(move, folder -> folder.syncedNames));
  }

  /** Writes what a power cut at this moment might leave. */
  void cutPower(Path target, SplittableRandom random) throws IOException {
    double[] chances = {0, 0.1, 0.5, 0.9, 0.99, 1};
    write(target, () -> chances[random.nextInt(chances.length)], random);
  }

  /** Writes what the programs see. */
  void copyAll(Path target) throws IOException {
    write(target, () -> 1, new SplittableRandom(0));
  }

  private void write(Path target, DoubleSupplier chance, SplittableRandom random)
      throws IOException {
    Map<Node, Map<String, Node>> kept = new HashMap<>();
    Function<Node, Map<String, Node>> names =
        folder -> kept.computeIfAbsent(folder, unused -> new TreeMap<>(folder.syncedNames));
    Set<Name> stuck = new HashSet<>();
    double chanceOfAMove = chance.getAsDouble();
    for (Move move : unsyncedMoves) {
      if (random.nextDouble() < chanceOfAMove && move.names().stream().noneMatch(stuck::contains)) {
        perform(move, names);
      } else {
        stuck.addAll(move.names());
      }
    }
    write(root, target, names, file -> contents(file, chance.getAsDouble(), random));
  }

  private static void write(
      Node node,
      Path path,
      Function<Node, Map<String, Node>> names,
      Function<Node, byte[]> contents)
      throws IOException {
    if (node.isFolder) {
      Files.createDirectories(path);
      for (Map.Entry<String, Node> child : names.apply(node).entrySet()) {
        write(child.getValue(), path.resolve(child.getKey()), names, contents);
      }
    } else {
      Files.write(path, contents.apply(node));
    }
  }

  private static byte[] contents(Node file, double chance, SplittableRandom random) {
    int room = file.synced.length;
    for (Event write : file.unsyncedWrites) {
      room = Math.max(room, write.offset() + write.data().length);
    }
    byte[] bytes = Arrays.copyOf(file.synced, room);
    int length = file.synced.length;
    boolean tears = chance < 1 && random.nextBoolean();
    for (Event write : file.unsyncedWrites) {
      boolean kept = random.nextDouble() < chance;
      int end = write.offset() + write.data().length;
      if (write.kind() == Trace.Kind.TRUNCATE && kept) {
        length = end;
        Arrays.fill(bytes, length, room, (byte) 0);
      }
      for (int at = write.offset(), next; at < end; at = next) {
        next = Math.min(end, (at / SECTOR + 1) * SECTOR);
        if (tears ? random.nextDouble() < chance : kept) {
          System.arraycopy(write.data(), at - write.offset(), bytes, at, next - at);
          length = Math.max(length, next);
        } else if (tears && next > length && random.nextBoolean()) {
          // The file's length got there, and its data did not.
          for (int i = Math.max(at, length); i < next; i++) {
            bytes[i] = (byte) random.nextInt();
          }
          length = next;
        }
      }
    }
    return Arrays.copyOf(bytes, length);
  }
}
