package dev.worldstore.testing;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The parts of this JVM's class path. */
public final class ClassPath {
  private static final String RUN_TIME_JARS =
      "(sqlite-jdbc|HikariCP|zstd-jni|jooq|r2dbc-spi|reactive-streams|flyway-core|jackson-[a-z0-9-]+|slf4j-api|jspecify)-\\d.*";

  private ClassPath() {}

  /** Returns the folders of the library's own classes and resources. */
  public static List<Path> library() {
    return entries()
        .filter(entry -> Files.isDirectory(entry) && !entry.equals(tests()))
        .filter(entry -> !Files.exists(entry.resolve("junit-platform.properties")))
        .toList();
  }

  /** Returns the jars that a game gets with the library: none that is optional. */
  public static List<Path> dependencies() {
    return entries()
        .filter(entry -> entry.getFileName().toString().matches(RUN_TIME_JARS))
        .toList();
  }

  /** Returns the jar of an artifact. */
  public static Path jar(String artifact) {
    return entries()
        .filter(entry -> entry.getFileName().toString().matches(artifact + "-\\d.*"))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the folder of the tests' classes. */
  public static Path tests() {
    try {
      return Path.of(ClassPath.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  public static URL[] urls(List<Path> entries) {
    URL[] urls = new URL[entries.size()];
    try {
      for (int i = 0; i < urls.length; i++) {
        urls[i] = entries.get(i).toUri().toURL();
      }
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
    return urls;
  }

  private static Stream<Path> entries() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath());
  }
}
