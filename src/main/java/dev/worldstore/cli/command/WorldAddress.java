package dev.worldstore.cli.command;

import static java.util.Objects.requireNonNull;

import dev.worldstore.Archive;
import dev.worldstore.Care;
import dev.worldstore.Saves;
import dev.worldstore.SlotCare;
import dev.worldstore.Warning;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a world is, as the user names it: a slot's folder, the {@code world.db} in it, a backup's
 * file, or a database's URL and {@code #slot}.
 *
 * @param name how messages name it
 */
public record WorldAddress(Saves saves, String slot, String name) {
  public static boolean isDatabase(String text) {
    return text.startsWith("jdbc:") || text.matches("(?s)postgres(ql)?://.*");
  }

  /** Returns a path, and refuses a URL, which would become a folder of that name. */
  public static Path onDisk(String text) {
    if (isDatabase(text)) {
      throw new BadInput("this takes a file or a folder; 'copy' brings a world out of PostgreSQL");
    }
    return Path.of(text);
  }

  public static WorldAddress parse(String text) {
    if (isArchive(text)) {
      throw new BadInput(
          "this takes a world; 'restore WORLD --from ARCHIVE' makes one of an archive");
    }
    if (isBackup(text)) {
      return new WorldAddress(
          Saves.in(UnpackedBackup.of(Path.of(text))), UnpackedBackup.SLOT, text);
    }
    return isDatabase(text) ? inDatabase(text) : inFolder(text);
  }

  private static void requireWritable(String text) {
    if (isBackup(text)) {
      throw new BadInput("a backup can only be read; 'restore WORLD --backup NAME' returns to it");
    }
  }

  private static boolean isBackup(String text) {
    return text.endsWith(".db.zst") && !isDatabase(text) && Files.isRegularFile(Path.of(text));
  }

  public static boolean isArchive(String text) {
    return text.matches("(?si)(s3|file):.*");
  }

  /** Returns the archive at a URI, or in a folder. */
  public static Archive archive(String text) {
    return Archive.at(archiveUri(text));
  }

  public static URI archiveUri(String text) {
    try {
      boolean uri = isArchive(text) || text.contains("://");
      return uri ? new URI(text.replace(" ", "%20")) : Path.of(text).toAbsolutePath().toUri();
    } catch (URISyntaxException e) {
      throw new BadInput("an archive is a folder, file:///folder or s3://bucket/prefix");
    }
  }

  private static WorldAddress inDatabase(String text) {
    int hash = text.indexOf('#');
    Saves saves = Saves.inDatabase(hash < 0 ? text : text.substring(0, hash));
    if (hash < 0) {
      throw new BadInput("Name the slot too: jdbc:postgresql://host/db?user=u#slot");
    }
    return new WorldAddress(saves, text.substring(hash + 1), text);
  }

  private static WorldAddress inFolder(String text) {
    Path folder = folder(text);
    return new WorldAddress(
        Saves.in(requireNonNull(folder.getParent())), String.valueOf(folder.getFileName()), text);
  }

  /** Returns the slot's folder that a name stands for. */
  public static Path folder(String text) {
    Path folder = onDisk(text).toAbsolutePath();
    if (folder.endsWith("world.db") && !Files.isDirectory(folder)) {
      folder = folder.resolveSibling(".");
    }
    // Only the end is resolved: across a symbolic link, normalising would name another folder.
    if (folder.endsWith(".") || folder.endsWith("..")) {
      folder = folder.normalize();
    }
    Path parent = folder.getParent();
    if (text.isEmpty() || parent == null) {
      throw new BadInput(Text.quoted(text) + " is no slot's folder, such as saves/my-world");
    }
    return folder;
  }

  /** Returns the default options, with the store's warnings going to the error stream. */
  public static WorldOptions options(Terminal terminal) {
    WorldListener listener =
        new WorldListener() {
          @Override
          public void onWarning(Warning warning) {
            terminal.note("worldstore: warning: " + warning.message());
          }
        };
    return WorldOptions.defaults().withRememberedBackups().withListener(Runnable::run, listener);
  }

  public World create(WorldSpec spec, Terminal terminal) {
    return saves.create(slot, spec, options(terminal));
  }

  public void delete() {
    requireWritable(name);
    saves.delete(slot);
  }

  public SlotCare care() {
    requireWritable(name);
    return saves.care(slot);
  }

  public Care.Report verify() {
    return saves.care(slot).verify();
  }

  public boolean exists() {
    return saves.exists(slot);
  }

  public World open(Terminal terminal) {
    requireWritable(name);
    return saves.open(slot, options(terminal));
  }

  /** Works beside a running game, and changes nothing. */
  public World openReadOnly(Terminal terminal) {
    return saves.openReadOnly(slot, options(terminal));
  }

  @Override
  public String toString() {
    return name;
  }
}
