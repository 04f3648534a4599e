package dev.worldstore.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.internal.sqlite.Format;
import dev.worldstore.testing.Worlds;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** The store as a later release would be: the same classes, loaded anew with one more migration. */
final class NextFormat extends ClassLoader {
  static final String SLOT = "old";

  private static final String INDEX = "worldstore-formats.txt";
  private static final int VERSION = Format.VERSION + 1;
  private static final String NAME = "V" + VERSION + "__proof.sql";
  private static final String SCRIPT =
      """
      CREATE TABLE sizes (bytes INTEGER, data BLOB) STRICT;
      INSERT INTO sizes SELECT length(data), data FROM edit_rows;
      ALTER TABLE chunk_rows ADD COLUMN size INTEGER;
      UPDATE chunk_rows SET size = length(data);
      PRAGMA user_version = %d;
      """
          .formatted(VERSION);

  private static NextFormat loader;

  /** Runs in the later release: opens the slot, which migrates it, and checks it if given notes. */
  public static final class Opener implements BiConsumer<Path, String> {
    @Override
    public void accept(Path saves, String notes) {
      try (World world = Saves.in(saves).open(SLOT, Game.OPTIONS)) {
        if (!notes.isEmpty()) {
          assertThat(Worlds.rows(world, "SELECT count(*) > 0 FROM sizes")).containsExactly("1");
          Checker.checkContents(world, Promises.of(notes), Script.hasJsonPlayer(world));
          assertThat(world.care().verify().problems()).isEmpty();
        }
      }
    }
  }

  private NextFormat() {
    super(NextFormat.class.getClassLoader());
  }

  @SuppressWarnings("unchecked") // The class is the one above.
  static synchronized void open(Path saves, String notes) {
    loader = loader == null ? new NextFormat() : loader;
    try {
      Object opener = loader.loadClass(Opener.class.getName()).getConstructor().newInstance();
      ((BiConsumer<Path, String>) opener).accept(saves, notes);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The later release cannot be loaded", e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.worldstore.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String file = name.replace('.', '/') + ".class";
      if (getParent().getResource(file) == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = read(file);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    if (name.equals(INDEX)) {
      return text(new String(read(INDEX), UTF_8).strip() + "\n" + NAME);
    }
    return name.endsWith(NAME) ? text(SCRIPT) : super.getResourceAsStream(name);
  }

  private static InputStream text(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private byte[] read(String resource) {
    try (InputStream in = getParent().getResourceAsStream(resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
