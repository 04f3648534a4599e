package dev.worldstore.internal.folder.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.WorldStoreException;
import java.net.URI;
import java.net.URLDecoder;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code s3://bucket/prefix?endpoint=URL&region=NAME}.
 *
 * @param prefix empty, or with a slash at its end
 */
record S3Address(String bucket, String prefix, @Nullable URI endpoint, @Nullable String region) {
  static S3Address of(URI uri) {
    String bucket = uri.getAuthority();
    if (bucket == null || !bucket.matches("[\\w.-]+") || uri.getFragment() != null) {
      throw invalid();
    }
    URI endpoint = null;
    String region = null;
    String query = uri.getRawQuery();
    for (String item : query == null ? new String[0] : query.split("&", -1)) {
      String value = URLDecoder.decode(item.substring(item.indexOf('=') + 1), UTF_8);
      if (item.startsWith("endpoint=") && value.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
        endpoint = endpoint(value);
      } else if (item.startsWith("region=") && value.matches("[\\w-]+")) {
        region = value;
      } else {
        throw invalid();
      }
    }
    String path = uri.getPath().replaceAll("^/+|/+$", "");
    return new S3Address(bucket, path.isEmpty() ? "" : path + "/", endpoint, region);
  }

  private static URI endpoint(String text) {
    try {
      return URI.create(text);
    } catch (IllegalArgumentException e) {
      throw invalid();
    }
  }

  private static WorldStoreException invalid() {
    return new WorldStoreException.Invalid(
        "An archive in S3 is s3://bucket/prefix, and may go on with"
            + " ?endpoint=https://host&region=name. Credentials never go into it: set"
            + " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a profile or a role");
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + prefix;
  }
}
