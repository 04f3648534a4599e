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

/** An archive in a folder, such as one on another disk. */
record FolderStore(Path root) implements ObjectStore {
  static FolderStore at(URI uri) {
    try {
      return new FolderStore(Path.of(uri));
    } catch (IllegalArgumentException e) {
      throw new WorldStoreException.Invalid(
          "An archive's folder is given in full, as in file:///mnt/archive/my-world");
    }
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
    // A folder gets one file at a time, so the next one replaces whatever a crash left.
    Path draft = target.resolveSibling(".upload");
    try {
      Folders.create(requireNonNull(target.getParent()));
      Folders.sync(Files.copy(source, draft, StandardCopyOption.REPLACE_EXISTING));
      Folders.move(draft, target);
    } catch (IOException e) {
      Folders.discard(draft);
      throw Folders.failure("The archive's " + name + " cannot be written", root, e);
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
