package dev.worldstore.cli.command;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.internal.util.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a backup's file readable as a world, in a folder that is deleted when the JVM ends. */
final class UnpackedBackup {
  static final String SLOT = "backup";

  private UnpackedBackup() {}

  /** Returns the folder of saves that holds it. */
  static Path of(Path backup) {
    try (InputStream file = Files.newInputStream(backup);
        InputStream in = new ZstdInputStreamNoFinalizer(file)) {
      Path saves = Files.createTempDirectory("worldstore-backup-");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.discard(saves)));
      Files.copy(in, Files.createDirectory(saves.resolve(SLOT)).resolve("world.db"));
      return saves;
    } catch (IOException e) {
      throw new BadInput("the backup " + backup + " cannot be unpacked: " + e.getMessage());
    }
  }
}
