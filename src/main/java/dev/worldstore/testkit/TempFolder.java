package dev.worldstore.testkit;

import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted, with its contents, when it is closed. */
record TempFolder(Path path) implements AutoCloseable {
  static TempFolder create() {
    try {
      return new TempFolder(Files.createTempDirectory("worldstore-test-"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      Folders.deleteTree(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
