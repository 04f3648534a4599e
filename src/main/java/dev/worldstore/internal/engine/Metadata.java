package dev.worldstore.internal.engine;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Limits;
import dev.worldstore.internal.format.MetaKeys;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A world's metadata as committed. It is small, so all of it is in memory. */
public final class Metadata {
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final AtomicLong chars = new AtomicLong();

  public Metadata(Map<String, String> saved) {
    replaceAll(saved);
  }

  public @Nullable String get(String key) {
    return values.get(key);
  }

  public SortedMap<String, String> snapshot() {
    return new TreeMap<>(values);
  }

  /** Returns the items whose keys start with a prefix, by the rest of their keys. */
  public Map<String, String> withPrefix(String prefix) {
    return MetaKeys.section(values, prefix);
  }

  public void apply(Effect.Meta write) {
    String replaced =
        write.value() == null ? values.remove(write.key()) : values.put(write.key(), write.value());
    chars.addAndGet(size(write.key(), write.value()) - size(write.key(), replaced));
  }

  /** Catches up with what another process has saved. */
  public void replaceAll(Map<String, String> saved) {
    for (String key : values.keySet()) {
      if (!saved.containsKey(key)) {
        apply(new Effect.Meta(key, null));
      }
    }
    saved.forEach((key, value) -> apply(new Effect.Meta(key, value)));
  }

  /** Returns by how many characters a write would make it grow. */
  public long growth(Effect.Meta write) {
    return size(write.key(), write.value()) - size(write.key(), values.get(write.key()));
  }

  /** Refuses growth that would take it past its limit. */
  public void requireRoom(long growth) {
    if (growth > 0 && chars.get() + growth > Limits.META_CHARS) {
      throw new WorldStoreException.LimitExceeded(
          "A world's metadata is at most "
              + Limits.META_CHARS
              + " characters; save larger things as records");
    }
  }

  private static long size(String key, @Nullable String value) {
    return value == null ? 0 : key.length() + value.length();
  }
}
