package dev.worldstore.internal.format;

import dev.worldstore.Property;
import dev.worldstore.WorldInfo;
import dev.worldstore.WorldSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** A world's head and metadata, as the public API shows them. */
public record InfoSnapshot(
    String slot, int formatVersion, Head head, SortedMap<String, String> metadata, long bytes)
    implements WorldInfo {
  public InfoSnapshot {
    metadata = Collections.unmodifiableSortedMap(new TreeMap<>(metadata));
  }

  @Override
  public UUID id() {
    return MetaKeys.worldId(metadata);
  }

  @Override
  public WorldSpec spec() {
    return MetaKeys.spec(metadata);
  }

  @Override
  public String displayName() {
    return get(Property.DISPLAY_NAME).orElse(slot);
  }

  @Override
  public <T> Optional<T> get(Property<T> property) {
    return Optional.ofNullable(metadata.get(property.key())).map(property::parse);
  }

  @Override
  public Instant created() {
    return MetaKeys.created(metadata);
  }

  @Override
  public Instant lastPlayed() {
    return Instant.ofEpochMilli(head.usage().lastPlayed());
  }

  @Override
  public Instant lastSaved() {
    return Instant.ofEpochMilli(head.usage().lastSaved());
  }

  @Override
  public Duration playTime() {
    return Duration.ofMillis(head.usage().playTime());
  }

  @Override
  public long revision() {
    return head.revision();
  }

  @Override
  public String contentHash() {
    return Digests.hex(head.mark().contentHash());
  }

  @Override
  public long edits() {
    return head.counts().edits();
  }

  @Override
  public long editedChunks() {
    return head.counts().editedChunks();
  }

  @Override
  public long storedChunks() {
    return head.counts().storedChunks();
  }

  @Override
  public long records() {
    return head.counts().records();
  }

  @Override
  public long operations() {
    return head.counts().operations();
  }
}
