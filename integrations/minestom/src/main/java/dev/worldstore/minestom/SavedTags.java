package dev.worldstore.minestom;

import dev.worldstore.Position;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.importer.NbtRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.tag.Tag;
import net.minestom.server.tag.TagHandler;
import org.jspecify.annotations.Nullable;

/**
 * The tags of instances, chunks and players, as a record for each that has any. No event tells of a
 * changed tag, so each tick compares them with what was saved. Thread-safe.
 */
final class SavedTags {
  static final RecordType<NbtRecord> TYPE =
      RecordType.json("minestom_tags", 1, NbtRecord.class).withPosition(NbtRecord::position);

  /** What the id of a player's record begins with. */
  static final String PLAYER = "player:";

  // The tags lie one level down, where none is taken for a position or a list of items.
  private static final String KEY = "tags";
  private static final double FULLNESS = 0.2;

  private record Owner(TagHandler handler, @Nullable Position at, CompoundBinaryTag tags) {}

  private final Map<String, Owner> watched = new HashMap<>();
  private final Map<String, Owner> unsaved = new HashMap<>();

  SavedTags(World world) {
    world.repository(TYPE);
  }

  static CompoundBinaryTag of(@Nullable NbtRecord record) {
    return record == null ? CompoundBinaryTag.empty() : record.toNbt().getCompound(KEY);
  }

  /** Sets tags one by one, which leaves the handler's other and transient ones alone. */
  static void restore(TagHandler handler, CompoundBinaryTag tags) {
    tags.forEach(tag -> handler.setTag(Tag.NBT(tag.getKey()), tag.getValue()));
  }

  /** Restores an owner's tags, and saves them from now on. */
  synchronized void watch(
      String id, TagHandler handler, @Nullable Position at, CompoundBinaryTag saved) {
    restore(handler, saved);
    watched.put(id, new Owner(handler, at, saved));
  }

  /** Follows a return to a save point, but for a connected player, whose tags are saved again. */
  synchronized void replace(String id, CompoundBinaryTag saved) {
    unsaved.remove(id);
    Owner owner = watched.get(id);
    if (owner != null) {
      if (!id.startsWith(PLAYER)) {
        owner.handler.asCompound().keySet().forEach(key -> owner.handler.removeTag(Tag.NBT(key)));
        restore(owner.handler, saved);
      }
      watched.put(id, new Owner(owner.handler, owner.at, saved));
    }
  }

  synchronized void unwatch(String id) {
    Owner owner = watched.remove(id);
    if (owner != null) {
      look(id, owner);
    }
  }

  /** Returns the tags that the world does not have yet. Ask before reading the record. */
  synchronized Optional<CompoundBinaryTag> unsaved(String id) {
    return Optional.ofNullable(unsaved.get(id)).map(Owner::tags);
  }

  @SuppressWarnings("ReferenceEquality") // A handler keeps its compound until a tag is set.
  private Owner look(String id, Owner owner) {
    CompoundBinaryTag tags = owner.handler.asCompound();
    if (tags == owner.tags) {
      return owner;
    }
    Owner now = new Owner(owner.handler, owner.at, tags);
    if (!tags.equals(owner.tags)) {
      unsaved.put(id, now);
    }
    return now;
  }

  synchronized void writeTo(TickChanges changes) {
    watched.replaceAll(this::look);
    unsaved.forEach(
        (id, owner) -> {
          if (changes.fullness() < FULLNESS) {
            changes.attempt(() -> write(changes, id, owner));
            changes.afterCommit(() -> committed(id, owner));
          }
        });
  }

  private static void write(TickChanges changes, String id, Owner owner) {
    if (owner.tags.isEmpty()) {
      changes.byServer().delete(TYPE, id);
      return;
    }
    NbtRecord record =
        NbtRecord.of(CompoundBinaryTag.empty().put(KEY, owner.tags), MinecraftServer.DATA_VERSION);
    changes.byServer().put(TYPE, id, owner.at == null ? record : record.withPosition(owner.at));
  }

  private synchronized void committed(String id, Owner owner) {
    unsaved.remove(id, owner);
  }

  synchronized boolean hasUnsaved() {
    return !unsaved.isEmpty();
  }

  synchronized void forgetUnsaved() {
    unsaved.clear();
  }
}
