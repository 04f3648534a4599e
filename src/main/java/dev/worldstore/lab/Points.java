package dev.worldstore.lab;

import dev.worldstore.SavePoints;
import dev.worldstore.World;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/** A world's save points, newest first. */
record Points(SavesFolder slots) {
  private static final int MAX_PICTURE_BYTES = 16 << 20;

  /**
   * A save point.
   *
   * @param thumbnail in Base64; empty if it has none, or the newer ones have taken all the room
   * @param present whether the world has the same contents now
   * @param onMap whether history reaches back to it
   * @param command the command that returns to it
   */
  record Point(
      String name,
      long revision,
      Instant time,
      long pinnedBytes,
      String thumbnail,
      boolean present,
      boolean onMap,
      String command) {}

  /** The points, and the command that saves a new one. */
  record Answer(List<Point> points, String command) {}

  Answer of(World world) {
    Path folder = slots.path(world.slot());
    String hash = world.contentHash();
    long oldest = world.history().kept().oldestRevision();
    List<SavePoints.Point> saved = new ArrayList<>(world.savePoints().list());
    Collections.reverse(saved);
    List<Point> points = new ArrayList<>();
    long pictureBytes = 0;
    for (SavePoints.Point point : saved) {
      byte[] picture = point.thumbnail().orElse(new byte[0]);
      pictureBytes += picture.length;
      points.add(
          new Point(
              point.name(),
              point.revision(),
              point.time(),
              point.pinnedBytes(),
              pictureBytes > MAX_PICTURE_BYTES ? "" : Base64.getEncoder().encodeToString(picture),
              point.contentHash().equals(hash),
              point.revision() >= oldest,
              new CommandText("points", folder).option("--return-to", point.name()).toString()));
    }
    return new Answer(
        points, new CommandText("points", folder).option("--save", "NAME").toString());
  }
}
