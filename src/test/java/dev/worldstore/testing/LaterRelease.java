package dev.worldstore.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The store as a later release would be: the same classes, loaded anew with more migrations. */
public final class LaterRelease extends ClassLoader {
  private static final String INDEX = "worldstore-formats.txt";
  private static final Map<List<String>, LaterRelease> RELEASES = new HashMap<>();

  private final Map<String, String> resources = new HashMap<>();

  private LaterRelease(List<String> migrations) {
    // Not this class's own loader, which may be a later release already.
    super(getSystemClassLoader());
    List<String> names = new ArrayList<>(new String(read(INDEX), UTF_8).lines().toList());
    for (String sql : migrations) {
      int version = names.size() + 1;
      String name = "V" + version + "__next.sql";
      names.add(name);
      resources.put(
          "worldstore-migrations/" + name, "PRAGMA user_version = " + version + ";\n" + sql);
    }
    resources.put(INDEX, String.join("\n", names));
  }

  /** Returns the release that has these further migrations, each given as its SQL. */
  public static synchronized LaterRelease with(List<String> migrations) {
    return RELEASES.computeIfAbsent(migrations, LaterRelease::new);
  }

  /** Fills a folder that makes another JVM this release when it comes first on the class path. */
  public Path writeResources(Path folder) throws IOException {
    for (Map.Entry<String, String> resource : resources.entrySet()) {
      Path file = folder.resolve(resource.getKey());
      Files.createDirectories(file.getParent());
      Files.writeString(file, resource.getValue());
    }
    return folder;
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
    String own = resources.get(name);
    return own == null
        ? super.getResourceAsStream(name)
        : new ByteArrayInputStream(own.getBytes(UTF_8));
  }

  private byte[] read(String resource) {
    try (InputStream in = getParent().getResourceAsStream(resource)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
