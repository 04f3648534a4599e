package dev.worldstore.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Packs a jar the careless way: no entries for folders, and the first file of each name wins. */
final class Jar implements AutoCloseable {
  private final JarOutputStream out;
  private final Map<String, String> relocations;
  private final Set<String> names = new HashSet<>(Set.of("META-INF/MANIFEST.MF"));

  /** A package is relocated to a name of equal length, so that class files need no parsing. */
  Jar(Path file, Map<String, String> attributes, Map<String, String> relocations)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    this.relocations = relocations;
    out =
        new JarOutputStream(
            new BufferedOutputStream(Files.newOutputStream(file), 1 << 16), manifest);
    out.setLevel(Deflater.NO_COMPRESSION);
  }

  void addFolder(Path folder, Predicate<String> wanted) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (wanted.test(name)) {
          add(name, Files.readAllBytes(file));
        }
      }
    }
  }

  void addJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory() && !entry.getName().endsWith("module-info.class")) {
          add(entry.getName(), zip.getInputStream(entry).readAllBytes());
        }
      }
    }
  }

  private void add(String name, byte[] bytes) throws IOException {
    if (names.add(name)) {
      boolean hasNames = name.endsWith(".class") || name.startsWith("META-INF/services/");
      out.putNextEntry(new ZipEntry(relocated(name)));
      out.write(hasNames ? relocated(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1) : bytes);
    }
  }

  private String relocated(String original) {
    String text = original;
    for (Map.Entry<String, String> move : relocations.entrySet()) {
      text = text.replace(move.getKey(), move.getValue());
      text = text.replace(move.getKey().replace('.', '/'), move.getValue().replace('.', '/'));
    }
    return text;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
