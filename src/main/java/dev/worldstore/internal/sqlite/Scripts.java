package dev.worldstore.internal.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * The migrations in the jar. An index names them, since scanning the class path is slow, and fails
 * under some of the class loaders that games run in.
 */
final class Scripts {
  // Private, and no package names: neither a host's Flyway nor the module system gets in the way.
  static final String FOLDER = "worldstore-migrations";
  private static final String INDEX = "worldstore-formats.txt";

  /** The script of each format version, in order. */
  static final List<String> NAMES = resource(INDEX).strip().lines().toList();

  private Scripts() {}

  static String text(String name) {
    return resource(FOLDER + "/" + name);
  }

  private static String resource(String path) {
    try (InputStream in = Scripts.class.getResourceAsStream("/" + path)) {
      if (in == null) {
        throw new WorldStoreException(
            "The resource " + path + " is missing; a repackaged jar must keep it where it is");
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new WorldStoreException("The resource " + path + " cannot be read: " + e, e);
    }
  }
}
