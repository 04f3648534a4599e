package dev.worldstore.minestom;

import dev.worldstore.Position;
import dev.worldstore.importer.NbtRecord;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.item.ItemStack;
import net.minestom.server.world.DimensionType;

/** One live entity, and what was last seen of it. The lock of {@link Entities} guards it. */
final class EntityState {
  /** An entity at one moment. It is made into a record only if it comes to be saved. */
  record Snapshot(CompoundBinaryTag tag, int dataVersion, Position position, Pos at, Vec velocity) {
    NbtRecord toRecord() {
      return NbtRecord.of(EntityTags.withMotion(tag, at, velocity), dataVersion)
          .withPosition(position);
    }
  }

  final String id;
  final Entity entity;

  /** Who has spawned it or picked it up since it was last seen. */
  String actor = Actor.SERVER.name();

  private final int dataVersion;
  private final String countTag;
  private CompoundBinaryTag saved;
  private CompoundBinaryTag seen = CompoundBinaryTag.empty();
  private List<Object> vitals = List.of();
  private List<Object> details = List.of();
  private Pos at = Pos.ZERO;
  private int dimension;

  /** An entity that the game has spawned. */
  EntityState(Entity entity) {
    this.entity = entity;
    id = entity.getUuid().toString();
    dataVersion = MinecraftServer.DATA_VERSION;
    countTag = "count";
    saved = EntityClasses.identityOf(entity);
  }

  /** Makes the entity of a record, or throws if it holds something that is unknown here. */
  EntityState(String id, NbtRecord record, EntityClasses classes) {
    this.id = id;
    dataVersion = record.dataVersion();
    countTag = record.countTag();
    saved = record.toNbt().remove("Pos");
    entity = classes.create(saved, id);
    if (!EntityTags.apply(saved, dataVersion, entity)) {
      throw new IllegalArgumentException("it holds an unknown item");
    }
    Position position = Objects.requireNonNull(record.position());
    ListBinaryTag look = saved.getList("Rotation");
    dimension = position.dimension();
    at = new Pos(position.x(), position.y(), position.z());
    at = look.size() == 2 ? at.withView(look.getFloat(0), look.getFloat(1)) : at;
    vitals = EntityTags.vitals(entity);
    details = EntityTags.details(entity);
    seen = EntityTags.of(entity, countTag);
  }

  Pos position() {
    return at;
  }

  boolean isNew() {
    return vitals.isEmpty();
  }

  /** Returns whether more than its motion has changed; {@code closely} includes its looks. */
  boolean lookForChange(boolean closely) {
    List<Object> vitalsNow = EntityTags.vitals(entity);
    if (vitalsNow.equals(vitals) && (!closely || EntityTags.details(entity).equals(details))) {
      return false;
    }
    boolean isNew = isNew();
    vitals = vitalsNow;
    details = EntityTags.details(entity);
    CompoundBinaryTag before = seen;
    seen = EntityTags.of(entity, countTag);
    saved = EntityTags.withChanges(saved, before, seen);
    return isNew || !seen.equals(before);
  }

  /** Returns whether a stored item is not the one that was last seen. */
  boolean differsFrom(ItemStack stored) {
    return !Stacks.fromTag(seen.getCompound("Item")).equals(Optional.of(stored));
  }

  boolean lookForMotion(Dimension in) {
    boolean moved = in.number != dimension || !entity.getPosition().equals(at);
    dimension = in.number;
    at = entity.getPosition();
    return moved;
  }

  Snapshot snapshot(Dimension in) {
    // It must lie within the height of the column that will be read for it.
    DimensionType type = in.instance.getCachedDimensionType();
    double y = Math.clamp(at.y(), type.minY(), type.maxY() - 0.5);
    return new Snapshot(
        saved, dataVersion, new Position(in.number, at.x(), y, at.z()), at, entity.getVelocity());
  }
}
