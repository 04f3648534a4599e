package dev.worldstore.proof;

import dev.worldstore.testing.ChildJvm;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Tells the shim in this process which calls to fail, through a file that both have mapped. */
final class FaultSwitch {
  static final int EIO = 5;
  static final int ENOSPC = 28;

  private static final int CALLS = 0;
  private static final int FAIL_AT = 1;
  private static final int FAIL_FOR_MILLIS = 2;
  private static final int ERROR = 3;
  private static final int NO_SHARED_MEMORY = 4;
  private static final int FAILED_READS = 5;
  private static final int BYTES = 64;

  private final LongBuffer fields;

  FaultSwitch() throws IOException {
    Path file = Path.of(System.getenv("FAULTS_CONTROL"));
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      fields =
          channel
              .map(FileChannel.MapMode.READ_WRITE, 0, BYTES)
              .order(ByteOrder.nativeOrder())
              .asLongBuffer();
    }
  }

  /** Returns a child in which a switch works on the files below {@link #root}. */
  static ProcessBuilder command(Path scratch, Class<?> main, Object... args) throws IOException {
    Path root = Files.createDirectories(scratch.resolve("faulty")).toRealPath();
    Path control = Files.write(scratch.resolve("control"), new byte[BYTES]);
    ProcessBuilder command = Shim.watching(root, ChildJvm.command(List.of(), main, args));
    command.environment().put("FAULTS_CONTROL", control.toString());
    return command;
  }

  static Path root() {
    return Path.of(System.getenv("FAULTS_ROOT"));
  }

  /** Fails the nth call from now, and those that follow it within so many milliseconds. */
  void failAt(long call, int error, long millis) {
    fields.put(FAILED_READS, 0);
    fields.put(CALLS, 0).put(ERROR, error).put(FAIL_FOR_MILLIS, millis).put(FAIL_AT, call);
  }

  void heal() {
    fields.put(FAIL_AT, 0);
  }

  boolean aReadFailed() {
    return fields.get(FAILED_READS) > 0;
  }

  long calls() {
    return fields.get(CALLS);
  }

  void refuseSharedMemory(boolean refuse) {
    fields.put(NO_SHARED_MEMORY, refuse ? 1 : 0);
  }
}
