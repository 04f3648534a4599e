package dev.worldstore.internal.util;

import com.github.luben.zstd.util.Native;
import dev.worldstore.WorldStoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Both libraries are unpacked into the temporary folder and loaded from there. Servers often mount
 * that {@code noexec}; then the world's folder serves, or else the user's home.
 *
 * <p>Each library's own classes remember a failed load until the JVM ends, so it is loaded here
 * first, where a failure is an exception that a later attempt can get past.
 */
public final class NativeLibraries {
  private static final String SQLITE_FOLDER = "org.sqlite.tmpdir";
  private static final long ROOM_BYTES = 4 << 20;

  private static volatile boolean sqliteLoaded;
  private static volatile boolean zstdLoaded;
  private static @Nullable File worldFolder;

  private NativeLibraries() {}

  /** Loads SQLite for a world in {@code folder}, and makes sure that Zstd can follow. */
  public static void loadFor(Path folder) {
    if (!sqliteLoaded) {
      loadAtOpen(folder.toFile());
    }
  }

  /** Starts {@link #loadFor} in the background, since opening has other work to do meanwhile. */
  public static void loadAheadFor(Path folder) {
    if (!sqliteLoaded) {
      Threads.warm(() -> loadFor(folder));
    }
  }

  /** Loads Zstd, which opening a world leaves for its first use. */
  public static void loadZstd() {
    if (!zstdLoaded) {
      loadZstdOnce();
    }
  }

  private static synchronized void loadAtOpen(File folder) {
    if (sqliteLoaded) {
      return;
    }
    worldFolder = folder;
    File usual = usualFolder(SQLITE_FOLDER);
    boolean usable = obstacle(usual) == null;
    if (usable || System.getProperty("org.sqlite.lib.path") != null) {
      loadSqlite(usual);
    } else {
      elsewhere("SQLite", usual, NativeLibraries::loadSqlite);
    }
    // Better refused now than at the first save.
    File usualForZstd = usualFolder("ZstdTempFolder");
    if (usualForZstd.equals(usual) ? !usable : obstacle(usualForZstd) != null) {
      loadZstdOnce();
    }
    sqliteLoaded = true;
  }

  private static void loadSqlite(File folder) {
    String before = System.setProperty(SQLITE_FOLDER, folder.getPath());
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception | LinkageError e) {
      throw failed("SQLite", folder, e);
    } finally {
      if (before == null) {
        System.clearProperty(SQLITE_FOLDER);
      } else {
        System.setProperty(SQLITE_FOLDER, before);
      }
    }
  }

  private static synchronized void loadZstdOnce() {
    File usual = usualFolder("ZstdTempFolder");
    if (Native.isLoaded()
        || System.getProperty("ZstdNativePath") != null
        || obstacle(usual) == null) {
      loadZstd(usual);
    } else {
      elsewhere("Zstd", usual, NativeLibraries::loadZstd);
    }
    zstdLoaded = true;
  }

  private static void loadZstd(File folder) {
    try {
      Native.load(folder);
    } catch (LinkageError e) {
      throw failed("Zstd", folder, e);
    }
  }

  private static void elsewhere(String library, File usual, Consumer<File> load) {
    List<String> obstacles = new ArrayList<>(List.of(usual + " " + obstacle(usual)));
    for (File parent :
        new @Nullable File[] {worldFolder, new File(System.getProperty("user.home"))}) {
      String obstacle = parent == null ? null : obstacle(parent);
      if (obstacle != null) {
        obstacles.add(parent + " " + obstacle);
      } else if (parent != null) {
        unpackBelow(parent, library, load);
        return;
      }
    }
    throw new WorldStoreException(
        "The native library of "
            + library
            + " cannot be unpacked and loaded: "
            + String.join("; ", obstacles)
            + ". Start Java with -Djava.io.tmpdir= and a folder that allows it");
  }

  private static void unpackBelow(File parent, String library, Consumer<File> load) {
    File folder;
    try {
      folder = Files.createTempDirectory(parent.toPath(), ".worldstore-native-").toFile();
    } catch (IOException e) {
      throw failed(library, parent, e);
    }
    // Windows keeps a loaded library's file until the end; elsewhere it can go at once.
    folder.deleteOnExit();
    try {
      load.accept(folder);
    } finally {
      File[] unpacked = folder.listFiles();
      for (File file : unpacked == null ? new File[0] : unpacked) {
        file.delete();
      }
      folder.delete();
    }
  }

  /** Returns why no library can be loaded from a folder, or null if one can. */
  private static @Nullable String obstacle(File folder) {
    File probe = new File(folder, ".worldstore-probe-" + Long.toHexString(System.nanoTime()));
    try {
      if (!probe.createNewFile()) {
        return obstacle(folder);
      }
      // On a noexec mount a file is not executable, whatever its mode says.
      probe.setExecutable(true);
      boolean executable = probe.canExecute();
      probe.delete();
      if (!executable) {
        return "is mounted noexec";
      }
      return folder.getUsableSpace() < ROOM_BYTES && folder.getTotalSpace() > 0 ? "is full" : null;
    } catch (IOException e) {
      return "cannot be written to (" + e.getMessage() + ")";
    }
  }

  private static File usualFolder(String property) {
    return new File(System.getProperty(property, System.getProperty("java.io.tmpdir")));
  }

  private static WorldStoreException failed(String library, File folder, Throwable cause) {
    return new WorldStoreException(
        "The native library of "
            + library
            + " could not be loaded from "
            + folder
            + ": "
            + cause.getMessage(),
        cause);
  }
}
