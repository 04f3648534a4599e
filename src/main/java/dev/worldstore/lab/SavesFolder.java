package dev.worldstore.lab;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lab's only way to the saves. It does not use {@link Saves#list}, which follows symbolic
 * links: a slot that is one, or holds one, could lead out of the folder.
 */
final class SavesFolder {
  private static final int MAX_SLOTS = 1000;

  record Listing(String folder, List<Listed> slots, boolean more) {}

  /**
   * A slot.
   *
   * @param problem why it does not open; or, if it does, the damage that the lab has met in it
   * @param repair the command that mends damage
   */
  record Listed(String id, String state, String problem, String repair, @Nullable Info info) {}

  record Info(
      String name,
      String worldId,
      String seed,
      String generator,
      int formatVersion,
      Instant created,
      Instant lastSaved,
      long playSeconds,
      long revision,
      String contentHash,
      long edits,
      long storedChunks,
      long records,
      long operations,
      long bytes,
      Map<String, String> metadata) {}

  private final Path folder;
  private final Saves saves;
  private final KnownDamage findings = new KnownDamage();

  SavesFolder(Path folder) {
    this.folder = folder.toAbsolutePath();
    saves = Saves.in(this.folder);
  }

  Path folder() {
    return folder;
  }

  void noteDamage(String slot, String problem) {
    findings.note(path(slot), problem);
  }

  void noteSound(String slot) {
    findings.clear(path(slot));
  }

  Path path(String slot) {
    return folder.resolve(slot);
  }

  World open(String slot) {
    return checked(slot).openReadOnly(slot);
  }

  /** Returns the saves, once it is sure that the slot is one and stays inside them. */
  Saves checked(String slot) {
    // The store would also find another spelling, whose folder is not the one checked here.
    if (!saves.exists(slot) || !Files.exists(path(slot), LinkOption.NOFOLLOW_LINKS)) {
      throw new HttpError(404, "There is no world '" + slot + "' in " + folder);
    }
    try {
      Files.walkFileTree(path(slot), Set.of(), 2, new LinkCheck());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return saves;
  }

  Listing list() throws IOException {
    List<String> ids;
    try (Stream<Path> children = Files.list(folder)) {
      ids = children.filter(this::isWorld).map(child -> "" + child.getFileName()).sorted().toList();
    } catch (NoSuchFileException gone) {
      ids = List.of();
    }
    List<Listed> entries = ids.stream().limit(MAX_SLOTS).map(this::listed).toList();
    return new Listing(folder.toString(), entries, ids.size() > MAX_SLOTS);
  }

  private Listed listed(String name) {
    try {
      return describe(name);
    } catch (WorldStoreException.Invalid noSlot) {
      return new Listed(name, "misnamed", String.valueOf(noSlot.getMessage()), "", null);
    }
  }

  Listed describe(String slot) {
    try (World world = open(slot)) {
      return new Listed(slot, "ok", findings.of(path(slot)), repair(slot), info(world.info()));
    } catch (WorldStoreException.Invalid noSlot) {
      throw noSlot;
    } catch (WorldStoreException | HttpError e) {
      return new Listed(slot, state(e), String.valueOf(e.getMessage()), repair(slot), null);
    }
  }

  /** Returns null for a world that does not open. */
  @Nullable Long revision(String slot) {
    Info info = describe(slot).info;
    return info == null ? null : info.revision;
  }

  private String repair(String slot) {
    return new CommandText("repair", path(slot)).toString();
  }

  private static String state(RuntimeException failure) {
    if (failure instanceof HttpError refusal) {
      return refusal.status() == 404 ? "missing" : "linked";
    } else if (failure instanceof WorldStoreException.NotFound) {
      return "missing";
    } else if (failure instanceof WorldStoreException.NeedsUpgrade) {
      return "needs_upgrade";
    } else if (failure instanceof WorldStoreException.UnsupportedFormat) {
      return "unsupported";
    }
    return failure instanceof WorldStoreException.Damaged ? "damaged" : "unreadable";
  }

  private boolean isWorld(Path child) {
    String name = "" + child.getFileName();
    try {
      return saves.exists(name);
    } catch (WorldStoreException.Invalid noSlot) {
      return !name.startsWith(".worldstore-") && Files.exists(child.resolve("world.db"));
    }
  }

  private static Info info(WorldInfo info) {
    return new Info(
        info.displayName(),
        info.id().toString(),
        info.spec().seed().text(),
        info.spec().generator() + ", version " + info.spec().generatorVersion(),
        info.formatVersion(),
        info.created(),
        info.lastSaved(),
        info.playTime().toSeconds(),
        info.revision(),
        info.contentHash(),
        info.edits(),
        info.storedChunks(),
        info.records(),
        info.operations(),
        info.bytes(),
        info.metadata());
  }

  private static final class LinkCheck extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (attributes.isSymbolicLink() || attributes.isOther()) {
        throw new HttpError(403, file + " is a link or a special file, and the lab opens neither");
      }
      return FileVisitResult.CONTINUE;
    }

    /** A running game's files come and go. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw new WorldStoreException(file + " cannot be read", failure);
    }
  }
}
