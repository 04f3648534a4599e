package dev.worldstore.internal.folder.archive;

import static java.util.Objects.requireNonNull;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An archive in a folder, such as one on another disk. */
final class FolderStore implements ObjectStore {
  private final Path root;
  private final Set<Path> drafts = ConcurrentHashMap.newKeySet();

  private FolderStore(Path root) {
    this.root = root;
  }

  static FolderStore at(URI uri) {
    try {
      return new FolderStore(Path.of(uri));
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Invalid(
          "An archive's folder is given in full, as in file:///mnt/archive/my-world");
    }
  }

  @Override
  public boolean isAbsent() {
    return !Files.isDirectory(root);
  }

  @Override
  public Map<String, Long> list(String folder) {
    Map<String, Long> sizes = new HashMap<>();
    try {
      for (Path child : Folders.children(root.resolve(folder))) {
        String name = folder + "/" + child.getFileName();
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          sizes.putAll(list(name));
        } else {
          sizes.put(name, child.toFile().length());
        }
      }
    } catch (IOException e) {
      throw Folders.failure("The archive cannot be listed", root, e);
    }
    return sizes;
  }

  @Override
  public boolean get(String name, OutputStream out) {
    try {
      Files.copy(root.resolve(name), out);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw Folders.failure("The archive's " + name + " cannot be read", root, e);
    }
  }

  @Override
  public void put(String name, Path source) {
    Path target = root.resolve(name);
    // The same few names come again, so a later upload replaces whatever a crash left.
    Path draft = target.resolveSibling(".upload");
    for (int i = 2; !drafts.add(draft); i++) {
      draft = target.resolveSibling(".upload" + i);
    }
    try {
      Folders.create(requireNonNull(target.getParent()));
      Folders.sync(Files.copy(source, draft, StandardCopyOption.REPLACE_EXISTING));
      Folders.move(draft, target);
    } catch (IOException e) {
      Folders.discard(draft);
      throw Folders.failure("The archive's " + name + " cannot be written", root, e);
    } finally {
      drafts.remove(draft);
    }
  }

  @Override
  public void delete(String name) {
    try {
      Files.deleteIfExists(root.resolve(name));
    } catch (IOException e) {
      throw Folders.failure("The archive's " + name + " cannot be deleted", root, e);
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
