import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Prints the folder of the pinned Maven, after downloading it if need be. It is written in Java
 * because a JDK is all that mvnw and mvnw.cmd can count on.
 */
public final class InstallMaven {
  private static final String VERSION = "3.9.16";
  private static final String SHA_256 =
      "5af3b743dd8b876b5c45da33b676251e5f1687712644abb4ee519ca56e1d89ce";
  private static final String NAME = "apache-maven-" + VERSION;
  private static final int TIMEOUT_MILLIS = 60_000;

  public static void main(String[] args) throws NoSuchAlgorithmException {
    Path home = Path.of(args[0], NAME).toAbsolutePath();
    try {
      if (!Files.isDirectory(home)) {
        install(home);
      }
      System.out.println(home);
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("mvnw: cannot install Maven: " + e);
      System.err.println("Install Maven 3.8 or later, or set MVNW_REPOURL to a Maven repository.");
      System.exit(1);
    }
  }

  private static void install(Path home) throws IOException, NoSuchAlgorithmException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(home.getParent()), "download");
    try {
      Path zip = scratch.resolve("maven.zip");
      download(zip);
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(zip));
      String found = HexFormat.of().formatHex(digest);
      if (!found.equals(SHA_256)) {
        throw new IOException("the download's SHA-256 is " + found + ", not " + SHA_256);
      }
      unzip(zip, scratch);
      scratch.resolve(NAME + "/bin/mvn").toFile().setExecutable(true, false);
      Files.move(scratch.resolve(NAME), home);
    } catch (IOException e) {
      // Another build may have finished the same work meanwhile.
      if (!Files.isDirectory(home)) {
        throw e;
      }
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static void download(Path target) throws IOException {
    String repository = System.getenv().getOrDefault("MVNW_REPOURL", "").replaceAll("/+$", "");
    String folder =
        repository.isEmpty()
            ? "https://archive.apache.org/dist/maven/maven-3/" + VERSION + "/binaries/"
            : repository + "/org/apache/maven/apache-maven/" + VERSION + "/";
    URI source = URI.create(folder + NAME + "-bin.zip");
    System.err.println("mvnw: downloading " + source);
    useProxyOfEnvironment();
    URLConnection connection = source.toURL().openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try (InputStream in = connection.getInputStream()) {
      Files.copy(in, target);
    }
  }

  private static void useProxyOfEnvironment() {
    String proxy = System.getenv().getOrDefault("https_proxy", System.getenv("HTTPS_PROXY"));
    if (proxy != null && proxy.contains("://")) {
      URI address = URI.create(proxy);
      if (address.getHost() != null && address.getPort() > 0) {
        System.setProperty("https.proxyHost", address.getHost());
        System.setProperty("https.proxyPort", String.valueOf(address.getPort()));
      }
    }
  }

  private static void unzip(Path zip, Path folder) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        if (!entry.isDirectory()) {
          Path file = folder.resolve(entry.getName());
          Files.createDirectories(file.getParent());
          Files.copy(in, file);
        }
      }
    }
  }
}
