package dev.worldstore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * One backend's migrations in the jar. They are named, since scanning the class path is slow, and
 * fails in some of the jars and class loaders that games run in.
 *
 * @param folder no package's name, so that neither a host's Flyway nor a module gets in the way
 * @param names the script of each format version, in order
 */
public record Scripts(String folder, List<String> names) {
  /** Returns those that a resource names, one a line. */
  public static Scripts listedIn(String index, String folder) {
    return new Scripts(folder, resource(index).strip().lines().toList());
  }

  public String text(String name) {
    return resource(folder + "/" + name);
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
