package dev.worldstore.internal.transfer;

import dev.worldstore.ChunkPos;
import dev.worldstore.Position;
import java.io.IOException;

/** Collects the keys that say where an item is. */
final class PlaceFields {
  static final String KEYS = "dimension, x, y, z";

  private int dimension;
  private double x;
  private double y;
  private double z;

  /** Reads a key's value as a whole number, and returns false if the key is none of these. */
  boolean readWhole(JsonInput in, String key) throws IOException {
    return read(in, key, true);
  }

  boolean read(JsonInput in, String key, boolean whole) throws IOException {
    switch (key) {
      case "dimension" -> dimension = in.integer();
      case "x" -> x = whole ? in.integer() : in.number();
      case "y" -> y = whole ? in.integer() : in.number();
      case "z" -> z = whole ? in.integer() : in.number();
      default -> {
        return false;
      }
    }
    return true;
  }

  Position position() {
    return new Position(dimension, x, y, z);
  }

  ChunkPos chunk() {
    return new ChunkPos(dimension, (int) x, (int) y, (int) z);
  }
}
