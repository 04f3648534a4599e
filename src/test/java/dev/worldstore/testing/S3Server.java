package dev.worldstore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.folder.archive.ObjectStore;
import dev.worldstore.internal.util.Deadline;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS on loopback, with one bucket. */
public final class S3Server {
  /** The system property that names the {@code weed} program. */
  public static final String PROGRAM = "worldstore.test.weed";

  private static final String BUCKET = "worlds";
  private static final String KEY = "test-key";
  private static final String SECRET = "test-secret";
  private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");

  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private final String endpoint;
  private Process process;

  public S3Server(Path folder) throws IOException {
    this.folder = folder;
    useItsCredentials();
    Path identities =
        Files.writeString(
            folder.resolve("s3.json"),
            """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(KEY, SECRET));
    command.addAll(
        List.of(
            System.getProperty(PROGRAM),
            "server",
            "-s3",
            "-dir=" + folder,
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-s3.ip.bind=127.0.0.1",
            "-s3.port.iceberg=0",
            "-s3.config=" + identities,
            "-master.peers=none",
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=32",
            "-volume.minFreeSpace=0"));
    List<ServerSocket> free = new ArrayList<>();
    for (String service : SERVICES) {
      for (String option : List.of(".port.grpc=", ".port=")) {
        free.add(0, new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        command.add("-" + service + option + free.get(0).getLocalPort());
      }
    }
    endpoint = "http://127.0.0.1:" + free.get(0).getLocalPort();
    for (ServerSocket socket : free) {
      socket.close();
    }
    start();
  }

  /** With these set, the client looks nowhere else for credentials. */
  public static void useItsCredentials() {
    System.setProperty("aws.accessKeyId", KEY);
    System.setProperty("aws.secretAccessKey", SECRET);
    System.setProperty("aws.disableEc2Metadata", "true");
  }

  public URI uri(String prefix) {
    return URI.create("s3://" + BUCKET + "/" + prefix + "?endpoint=" + endpoint);
  }

  /** Starts it, and waits until a file can be written and read. */
  public void start() throws IOException {
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    Deadline deadline = Deadline.after(Duration.ofSeconds(90));
    try (ObjectStore store = ObjectStore.at(uri("probe"));
        S3Client s3 =
            S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .build()) {
      while (!isReady(s3, store)) {
        if (deadline.hasPassed() || !process.isAlive()) {
          kill();
          throw new IOException("No S3 server: " + Files.readString(folder.resolve("log")));
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  private boolean isReady(S3Client s3, ObjectStore store) {
    try {
      if (s3.listBuckets().buckets().isEmpty()) {
        s3.createBucket(bucket -> bucket.bucket(BUCKET));
      }
      store.put("probe", folder.resolve("s3.json"));
      return store.get("probe", OutputStream.nullOutputStream());
    } catch (SdkException | WorldStoreException notYet) {
      return false;
    }
  }

  public void pause() {
    signal("-STOP");
  }

  public void resume() {
    signal("-CONT");
  }

  private void signal(String signal) {
    try (Child kill =
        Child.start(new ProcessBuilder("sh", "-c", "kill " + signal + " " + process.pid()))) {
      assertThat(kill.finish().err()).isEmpty();
    }
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }
}
