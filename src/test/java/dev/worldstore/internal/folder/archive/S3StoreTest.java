package dev.worldstore.internal.folder.archive;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.WorldStoreException;
import dev.worldstore.testing.S3Server;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3StoreTest {
  @Test
  @Tag("slow")
  void anUploadEndsWhenThePeerStopsReading(@TempDir Path folder) throws Exception {
    S3Server.useItsCredentials();
    Path file = Files.write(folder.resolve("file"), new byte[8 << 20]);
    try (ServerSocket server = new ServerSocket()) {
      server.setReceiveBufferSize(4096);
      server.setSoTimeout(30_000);
      server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
      URI uri = URI.create("s3://worlds/w?endpoint=http://127.0.0.1:" + server.getLocalPort());
      try (S3Store store = new S3Store(S3Address.of(uri), Duration.ofSeconds(1))) {
        CompletableFuture<Void> upload = CompletableFuture.runAsync(() -> store.put("file", file));
        try (Socket peer = server.accept()) {
          peer.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
          assertThatThrownBy(() -> upload.get(30, TimeUnit.SECONDS))
              .cause()
              .isInstanceOf(WorldStoreException.class)
              .hasMessageContaining("stood still");
        }
      }
    }
  }
}
