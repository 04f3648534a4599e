package dev.worldstore.internal.folder.archive;

import dev.worldstore.WorldStoreException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/**
 * Files by name, where a name is a path within a slot. Any thread may call it. A failure is a
 * {@link WorldStoreException} that holds no secret.
 */
public interface ObjectStore extends AutoCloseable {
  /** Checks a URI, and makes no request yet. It is never repeated, in case it holds a secret. */
  static ObjectStore at(URI uri) {
    if ("file".equalsIgnoreCase(uri.getScheme())) {
      return FolderStore.at(uri);
    }
    if (!"s3".equalsIgnoreCase(uri.getScheme())) {
      throw new WorldStoreException.Invalid("An archive is file:///folder or s3://bucket/prefix");
    }
    S3Address address = S3Address.of(uri);
    try {
      return new S3Store(address);
    } catch (NoClassDefFoundError e) {
      throw new WorldStoreException.Invalid(
          "An archive in S3 needs software.amazon.awssdk:s3 and"
              + " software.amazon.awssdk:url-connection-client on the class path");
    }
  }

  /** Returns whether the place itself is missing, as a folder is while its disk is not mounted. */
  default boolean isAbsent() {
    return false;
  }

  /** Returns the size of each file under a folder, such as {@code backups}. */
  Map<String, Long> list(String folder);

  /** Writes a file's contents out, or returns false if there is no such file. */
  boolean get(String name, OutputStream out);

  /** Adds or replaces a file durably, whole or not at all. */
  void put(String name, Path source);

  void delete(String name);

  @Override
  default void close() {}
}
