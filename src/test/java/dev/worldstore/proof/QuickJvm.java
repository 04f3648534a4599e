package dev.worldstore.proof;

import dev.worldstore.testing.Child;
import dev.worldstore.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.sqlite.util.LibraryLoaderUtil;

/** Starts games cheaply, since a long run starts a thousand. */
final class QuickJvm {
  private final Path scratch;
  private final List<String> options = new ArrayList<>();
  private String classPath = System.getProperty("java.class.path");

  /** Unpacks SQLite once; each killed JVM would leave a copy behind. */
  QuickJvm(Path scratch) throws IOException {
    this.scratch = Files.createDirectories(scratch);
    String name = LibraryLoaderUtil.getNativeLibName();
    try (InputStream in =
        LibraryLoaderUtil.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
      Files.copy(in, scratch.resolve(name));
    }
    options.addAll(
        List.of("-Dorg.sqlite.lib.path=" + scratch, "-Djava.io.tmpdir=" + scratch, "-Xmx128m"));
  }

  /** Has one game list the classes that it loads, and shares those with every later one. */
  void train() throws IOException {
    List<String> jars = new ArrayList<>();
    Path jar = scratch.resolve("classes.jar");
    Set<String> packed = new HashSet<>();
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(0);
      for (String entry : classPath.split(File.pathSeparator, -1)) {
        if (Files.isDirectory(Path.of(entry))) {
          pack(Path.of(entry), out, packed);
        } else {
          jars.add(entry);
        }
      }
    }
    classPath = jar + File.pathSeparator + String.join(File.pathSeparator, jars);
    Path archive = scratch.resolve("classes.jsa");
    Path folder = Files.createDirectory(scratch.resolve("training"));
    ProcessBuilder training =
        command(Stream.concat(Stream.of(folder, true, 0, 1), Stream.of(Act.values())).toArray());
    training.command().removeIf(option -> option.startsWith("-XX:SharedArchiveFile="));
    training.command().addAll(1, List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:disable"));
    try (Child game = Child.start(training)) {
      game.finish().successfulOutput();
    }
    options.add("-XX:SharedArchiveFile=" + archive);
  }

  private static void pack(Path folder, ZipOutputStream out, Set<String> packed)
      throws IOException {
    for (Path path : Trees.list(folder)) {
      boolean isFile = Files.isRegularFile(folder.resolve(path));
      String name = path.toString().replace(File.separatorChar, '/') + (isFile ? "" : "/");
      if (!name.equals("/") && packed.add(name)) {
        out.putNextEntry(new ZipEntry(name));
        if (isFile) {
          Files.copy(folder.resolve(path), out);
        }
      }
    }
  }

  ProcessBuilder command(Object... args) {
    ProcessBuilder command = ChildJvm.command(options, Game.class, args);
    command.command().set(command.command().indexOf("-cp") + 1, classPath);
    return command;
  }
}
