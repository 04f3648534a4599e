package dev.worldstore.minestom;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityProjectile;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.ExperienceOrb;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.MetadataHolder;
import net.minestom.server.entity.metadata.EntityMeta;
import net.minestom.server.entity.metadata.LivingEntityMeta;
import net.minestom.server.entity.metadata.MobMeta;
import net.minestom.server.item.ItemStack;

/** Saves which class an entity has, and makes one of that class again. Thread-safe. */
final class EntityClasses {
  private static final String CLASSES = "worldstore:classes";

  private final Map<String, BiFunction<EntityType, UUID, ? extends Entity>> factories =
      new ConcurrentHashMap<>();

  EntityClasses() {
    add(Entity.class, Entity::new);
    add(LivingEntity.class, LivingEntity::new);
    add(EntityCreature.class, EntityCreature::new);
    add(EntityProjectile.class, (type, id) -> new EntityProjectile(null, type));
    add(ExperienceOrb.class, (type, id) -> new ExperienceOrb((short) 0));
    add(ItemEntity.class, (type, id) -> new ItemEntity(ItemStack.AIR));
  }

  <T extends Entity> void add(Class<T> kind, BiFunction<EntityType, UUID, T> create) {
    factories.put(kind.getName(), create);
  }

  /** Returns the tags that say what an entity is. They never change. */
  static CompoundBinaryTag identityOf(Entity entity) {
    CompoundBinaryTag tag = identity(entity.getEntityType(), entity.getUuid());
    if (entity.getClass() == usualClass(entity.getEntityType())) {
      return tag;
    }
    List<BinaryTag> names = new ArrayList<>();
    for (Class<?> kind = entity.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
      names.add(StringBinaryTag.stringBinaryTag(kind.getName()));
    }
    return tag.put(CLASSES, ListBinaryTag.from(names));
  }

  static CompoundBinaryTag identity(EntityType type, UUID id) {
    long high = id.getMostSignificantBits();
    long low = id.getLeastSignificantBits();
    return CompoundBinaryTag.builder()
        .putString("id", type.name())
        .putIntArray(
            "UUID", new int[] {(int) (high >> 32), (int) high, (int) (low >> 32), (int) low})
        .build();
  }

  /** Returns the UUID in a record's id, or a new one if that is no UUID. */
  static UUID uuidOf(String id) {
    try {
      return UUID.fromString(id);
    } catch (IllegalArgumentException sharedOrMissing) {
      return UUID.randomUUID();
    }
  }

  /** Makes an entity of the saved class, or of its nearest superclass that has a factory. */
  Entity create(CompoundBinaryTag tag, String id) {
    EntityType type = EntityType.fromKey(tag.getString("id"));
    if (type == null) {
      throw new IllegalArgumentException("there is no such type");
    }
    List<String> names = new ArrayList<>();
    ListBinaryTag saved = tag.getList(CLASSES);
    for (int i = 0; i < saved.size(); i++) {
      names.add(saved.getString(i));
    }
    names.add(usualClass(type).getName());
    return names.stream()
        .map(factories::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow()
        .apply(type, uuidOf(id));
  }

  private static Class<?> usualClass(EntityType type) {
    if (type.equals(EntityType.ITEM)) {
      return ItemEntity.class;
    } else if (type.equals(EntityType.EXPERIENCE_ORB)) {
      return ExperienceOrb.class;
    }
    EntityMeta meta = MetadataHolder.createMeta(type, null, new MetadataHolder(changes -> {}));
    if (meta instanceof MobMeta) {
      return EntityCreature.class;
    }
    return meta instanceof LivingEntityMeta ? LivingEntity.class : Entity.class;
  }
}
