package dev.worldstore.cli.command;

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
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a world is, as the user names it: a slot's folder, the {@code world.db} in it, or a
 * database's URL and {@code #slot}.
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
    return isDatabase(text) ? inDatabase(text) : inFolder(text);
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
    Path folder = Path.of(text).toAbsolutePath();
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
    return new WorldAddress(Saves.in(parent), String.valueOf(folder.getFileName()), text);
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
    saves.delete(slot);
  }

  public SlotCare care() {
    return saves.care(slot);
  }

  public boolean exists() {
    return saves.exists(slot);
  }

  public World open(Terminal terminal) {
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
