package dev.worldstore.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the shim recorded. */
final class Trace {
  /** In the order of the shim's own list. */
  enum Kind {
    CREATE,
    MKDIR,
    WRITE,
    TRUNCATE,
    SYNC,
    RENAME,
    REMOVE
  }

  /** One call. The data of a rename is the new path. */
  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  record Event(Kind kind, String path, int offset, byte[] data) {
    String text() {
      return new String(data, UTF_8);
    }

    @Override
    public String toString() {
      return kind + " " + path + " " + (kind == Kind.RENAME ? text() : offset + "+" + data.length);
    }
  }

  private Trace() {}

  static List<Event> read(Path file) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
    List<Event> events = new ArrayList<>();
    while (in.hasRemaining()) {
      Kind kind = Kind.values()[(int) in.getLong()];
      int offset = Math.toIntExact(in.getLong());
      byte[] path = new byte[(int) in.getLong()];
      byte[] data = new byte[(int) in.getLong()];
      in.get(path).get(data);
      Event event = new Event(kind, new String(path, UTF_8), offset, data);
      // No name leads to such a file again, unless its removal is undone; it then lacks these.
      if (!event.path.endsWith(" (deleted)")) {
        events.add(event);
      }
    }
    return events;
  }
}
