package dev.worldstore.cli.slots;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.command.ReportCommand;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "thumbnail", description = "Get, set or remove a world's picture.")
public final class ThumbnailCommand extends ReportCommand {
  private static final int MOST_BYTES = 1 << 20;

  @Option(names = "--get", paramLabel = "FILE", description = "Write the picture to a new file.")
  @Nullable Path get;

  @Option(
      names = "--point",
      paramLabel = "NAME",
      description = "With --get, take the picture of this save point.")
  @Nullable String point;

  @Option(
      names = "--set",
      paramLabel = "FILE",
      description = "Give the world this picture, of up to 1 MiB in any format.")
  @Nullable Path set;

  @Option(names = "--remove", description = "Remove the world's picture.")
  boolean remove;

  @Override
  protected void run(Terminal terminal) throws IOException {
    if ((get == null ? 0 : 1) + (set == null ? 0 : 1) + (remove ? 1 : 0) != 1) {
      throw wrongUsage("Give one of --get, --set and --remove");
    }
    if (get != null) {
      writeOut(terminal, get);
      return;
    }
    if (point != null) {
      throw wrongUsage("A point gets its picture with 'points --save NAME --thumbnail FILE'");
    }
    byte[] image = set == null ? new byte[0] : read(set);
    try (World opened = world().open(terminal)) {
      opened.setThumbnail(image);
    }
    report
        .add("bytes", image.length)
        .print(terminal, remove ? "Removed the thumbnail." : "Set the thumbnail.");
  }

  private void writeOut(Terminal terminal, Path file) throws IOException {
    Optional<byte[]> found;
    try (World opened = world().openReadOnly(terminal)) {
      found = point == null ? opened.thumbnail() : ofPoint(opened, point);
    }
    String owner = point == null ? "The world" : "The save point";
    byte[] image =
        found.orElseThrow(() -> new WorldStoreException.NotFound(owner + " has no thumbnail"));
    Files.write(file, image, StandardOpenOption.CREATE_NEW);
    report
        .add("bytes", image.length)
        .print(terminal, "Wrote %s to %s.".formatted(Text.size(image.length), file));
  }

  private static Optional<byte[]> ofPoint(World world, String name) {
    return world.savePoints().list().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new WorldStoreException.NotFound("There is no save point " + Text.quoted(name)))
        .thumbnail();
  }

  static byte[] read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new BadInput(file + ": a folder, not a picture");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] image = in.readNBytes(MOST_BYTES + 1);
      if (image.length == 0 || image.length > MOST_BYTES) {
        throw new BadInput(file + ": a thumbnail takes from 1 byte to 1 MiB");
      }
      return image;
    }
  }
}
