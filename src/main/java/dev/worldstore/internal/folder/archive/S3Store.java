package dev.worldstore.internal.folder.archive;

import dev.worldstore.WorldStoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An archive in a bucket. Its client keeps no threads, and finds credentials in the usual places.
 */
final class S3Store implements ObjectStore {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(30);

  /** A larger file goes up in parts, so that a broken connection costs one of them. */
  private static final long PART_BYTES = 8 << 20;

  private static final int MOST_PARTS = 10_000;

  private interface Request<R extends @Nullable Object> {
    R send(S3Client s3) throws IOException;
  }

  private final S3Address address;
  private final Duration silence;
  private final UrlConnectionHttpClient.Builder http;
  private final S3ClientBuilder builder = S3Client.builder();
  private volatile @Nullable S3Client client;

  S3Store(S3Address address) {
    this(address, SILENCE_TIMEOUT);
  }

  S3Store(S3Address address, Duration silence) {
    this.address = address;
    this.silence = silence;
    http =
        UrlConnectionHttpClient.builder().connectionTimeout(CONNECT_TIMEOUT).socketTimeout(silence);
  }

  /** Building it may ask the network for the region, so that waits for the first request. */
  private synchronized S3Client client() {
    S3Client built = client;
    if (built == null) {
      if (address.endpoint() != null) {
        builder.endpointOverride(address.endpoint()).forcePathStyle(true).region(Region.US_EAST_1);
      }
      if (address.region() != null) {
        builder.region(Region.of(address.region()));
      }
      // The files have checksums of their own, and other providers lack some of Amazon's.
      built =
          builder
              .httpClientBuilder(http)
              .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
              .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
              .build();
      client = built;
    }
    return built;
  }

  private <R extends @Nullable Object> R send(String what, Request<R> request) {
    try {
      return request.send(client());
    } catch (SdkException | IOException | UncheckedIOException e) {
      throw new WorldStoreException(what + " in " + address + " failed: " + e.getMessage(), e);
    }
  }

  @Override
  public Map<String, Long> list(String folder) {
    String prefix = address.prefix() + folder + "/";
    return send(
        "Listing " + folder,
        s3 -> {
          Map<String, Long> sizes = new HashMap<>();
          for (S3Object object :
              s3.listObjectsV2Paginator(list -> list.bucket(address.bucket()).prefix(prefix))
                  .contents()) {
            sizes.put(object.key().substring(address.prefix().length()), object.size());
          }
          return sizes;
        });
  }

  @Override
  public boolean get(String name, OutputStream out) {
    return send(
        "Reading " + name,
        s3 -> {
          try (var in =
              s3.getObject(get -> get.bucket(address.bucket()).key(address.prefix() + name))) {
            long read = in.transferTo(out);
            Long length = in.response().contentLength();
            // A broken connection must not pass for a damaged file.
            if (length != null && length != read) {
              throw new IOException("the connection ended after " + read + " bytes");
            }
            return true;
          } catch (NoSuchKeyException e) {
            return false;
          }
        });
  }

  @Override
  public void put(String name, Path source) {
    String key = address.prefix() + name;
    send(
        "Writing " + name,
        s3 ->
            Files.size(source) > PART_BYTES
                ? putInParts(s3, key, source)
                : slice(source, 0, Files.size(source))
                    .send(
                        body -> s3.putObject(put -> put.bucket(address.bucket()).key(key), body)));
  }

  private Object putInParts(S3Client s3, String key, Path source) throws IOException {
    String bucket = address.bucket();
    long size = Files.size(source);
    long partBytes = Math.max(PART_BYTES, size / MOST_PARTS + 1);
    String id = s3.createMultipartUpload(start -> start.bucket(bucket).key(key)).uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long offset = 0; offset < size; offset += partBytes) {
        int number = parts.size() + 1;
        String tag =
            slice(source, offset, Math.min(partBytes, size - offset))
                .send(
                    body ->
                        s3.uploadPart(
                            part -> part.bucket(bucket).key(key).uploadId(id).partNumber(number),
                            body))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      return s3.completeMultipartUpload(
          end -> end.bucket(bucket).key(key).uploadId(id).multipartUpload(all -> all.parts(parts)));
    } catch (IOException | RuntimeException e) {
      try {
        s3.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id));
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private WatchedUpload slice(Path file, long offset, long length) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(offset);
      // The wait for the answer has its own timeout, after which the client tries again.
      return new WatchedUpload(in.readNBytes(Math.toIntExact(length)), silence.multipliedBy(2));
    }
  }

  @Override
  public void delete(String name) {
    send(
        "Deleting " + name,
        s3 -> s3.deleteObject(gone -> gone.bucket(address.bucket()).key(address.prefix() + name)));
  }

  @Override
  public void close() {
    S3Client built = client;
    if (built != null) {
      built.close();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
