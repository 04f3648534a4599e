package dev.worldstore.lab;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** The harm that a drill does to its copy. */
enum DrillDamage {
  FLIP,
  TRUNCATE,
  HEADER;

  private static final int FLIPPED_BYTES = 16;
  private static final int HEADER_BYTES = 100;

  /** Damages a closed database, and returns a sentence that says how. */
  String inflictOn(Path database) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(database.toFile(), "rw")) {
      long length = file.length();
      String what =
          switch (this) {
            case FLIP -> flip(file);
            case TRUNCATE -> {
              file.setLength(length / 2);
              yield "Cut off the second half";
            }
            case HEADER -> {
              file.write(new byte[HEADER_BYTES]);
              yield "Zeroed the first " + HEADER_BYTES;
            }
          };
      return String.format(Locale.ROOT, "%s of the copy's %,d bytes.", what, length);
    }
  }

  private static String flip(RandomAccessFile file) throws IOException {
    long[] places =
        ThreadLocalRandom.current()
            .longs(0, file.length())
            .distinct()
            .limit(FLIPPED_BYTES)
            .toArray();
    for (long place : places) {
      file.seek(place);
      int old = file.read();
      file.seek(place);
      file.write(~old);
    }
    return "Flipped " + FLIPPED_BYTES;
  }
}
