package dev.worldstore.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.World;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What happens to files. */
final class Harm {
  static final int PAGE = 4096;

  private Harm() {}

  /** Copies an open world as a kill would leave it once its last changes have their second copy. */
  static Path copyAtRest(World world, Path from, Path to) throws IOException {
    world.flush();
    Inside.of(world).care().catchUp(Deadline.NEVER);
    return copy(from, to);
  }

  /** Copies a folder. Of an open world that has been flushed, that is what a kill would leave. */
  static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Path target = to.resolve(from.relativize(file).toString());
        if (Files.isDirectory(file)) {
          Files.createDirectories(target);
        } else {
          Files.copy(file, target);
        }
      }
    }
    return to;
  }

  static void flip(Path file, long bit) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(bit / 8);
      int old = open.read();
      open.seek(bit / 8);
      open.write(old ^ (1 << (int) (bit % 8)));
    }
  }

  /** Pages are numbered from 1. */
  static void zero(Path file, long page) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek((page - 1) * PAGE);
      open.write(new byte[(int) Math.min(PAGE, open.length() - (page - 1) * PAGE)]);
    }
  }

  static void truncate(Path file, long length) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(length);
    }
  }

  /** Zeroes the last leaf of a table or an index. */
  static void zeroLeafOf(Path database, String name) throws IOException, SQLException {
    long page;
    try (Connection connection = Worlds.connect(database);
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path DESC")) {
      query.setString(1, name);
      try (ResultSet row = query.executeQuery()) {
        assertThat(row.next()).as("%s has a page", name).isTrue();
        page = row.getLong(1);
      }
    }
    zero(database, page);
  }

  /** Returns a hash of each file under a folder. */
  static Map<String, Integer> files(Path folder) throws IOException {
    Map<String, Integer> hashes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        hashes.put(folder.relativize(file).toString(), Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return hashes;
  }
}
