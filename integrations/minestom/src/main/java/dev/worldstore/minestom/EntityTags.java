package dev.worldstore.minestom;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.FloatBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.minestom.server.ServerFlag;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EquipmentSlot;
import net.minestom.server.entity.ExperienceOrb;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.attribute.AttributeInstance;
import net.minestom.server.entity.metadata.item.ItemEntityMeta;
import net.minestom.server.entity.metadata.other.ItemFrameMeta;
import net.minestom.server.item.ItemStack;

/** An entity as Minecraft's tags, and back. {@link EntityLooks} has the part that clients see. */
final class EntityTags {
  private static final List<EquipmentSlot> SLOTS = List.of(EquipmentSlot.values());
  private static final List<EquipmentSlot> HANDS =
      List.of(EquipmentSlot.MAIN_HAND, EquipmentSlot.OFF_HAND);
  private static final String ITEM = "Item";
  private static final String EQUIPMENT = "equipment";
  private static final String ATTRIBUTES = "attributes";

  // Where the equipment was before 1.21.5.
  private static final String OLD_HANDS = "HandItems";
  private static final String OLD_ARMOR = "ArmorItems";

  private EntityTags() {}

  /** Returns what must be saved in the tick that changes it. It is cheap to get and to compare. */
  static List<Object> vitals(Entity entity) {
    List<Object> vitals = new ArrayList<>();
    vitals.add(entity.tagHandler().asCompound());
    vitals.add(itemOf(entity));
    if (entity instanceof LivingEntity living) {
      vitals.add(living.getHealth());
      SLOTS.forEach(slot -> vitals.add(living.getEquipment(slot)));
    } else if (entity instanceof ExperienceOrb orb) {
      vitals.add(orb.getExperienceCount());
    }
    return vitals;
  }

  /** Returns all else that {@link #of} depends on. */
  static List<Object> details(Entity entity) {
    return List.of(entity.getMetadataPacket().entries(), attributesOf(entity));
  }

  /** Returns the item that lies on the ground or in a frame, or air. */
  static ItemStack itemOf(Entity entity) {
    if (entity.getEntityMeta() instanceof ItemEntityMeta meta) {
      return meta.getItem();
    }
    return entity.getEntityMeta() instanceof ItemFrameMeta frame ? frame.getItem() : ItemStack.AIR;
  }

  static void setItem(Entity entity, ItemStack stack) {
    if (entity instanceof ItemEntity item) {
      item.setItemStack(stack);
    } else if (entity.getEntityMeta() instanceof ItemEntityMeta meta) {
      meta.setItem(stack);
    } else if (entity.getEntityMeta() instanceof ItemFrameMeta frame) {
      frame.setItem(stack);
    }
  }

  /** Returns the entity's tags, without its motion. */
  static CompoundBinaryTag of(Entity entity, String countTag) {
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder();
    EntityLooks.write(entity, tag);
    if (!entity.tagHandler().asCompound().isEmpty()) {
      tag.put("data", entity.tagHandler().asCompound());
    }
    if (!itemOf(entity).isAir()) {
      tag.put(ITEM, Stacks.toTag(itemOf(entity), countTag));
    }
    if (entity instanceof LivingEntity living) {
      CompoundBinaryTag.Builder worn = CompoundBinaryTag.builder();
      for (EquipmentSlot slot : SLOTS) {
        if (!living.getEquipment(slot).isAir()) {
          worn.put(slot.nbtName(), Stacks.toTag(living.getEquipment(slot), "count"));
        }
      }
      tag.putFloat("Health", living.getHealth()).put(EQUIPMENT, worn.build());
      tag.put(ATTRIBUTES, attributesOf(entity));
    } else if (entity instanceof ExperienceOrb orb) {
      tag.putShort("Value", orb.getExperienceCount());
    }
    return tag.build();
  }

  private static ListBinaryTag attributesOf(Entity entity) {
    List<BinaryTag> all = new ArrayList<>();
    if (entity instanceof LivingEntity living) {
      for (AttributeInstance each : living.getAttributes()) {
        all.add(
            CompoundBinaryTag.builder()
                .putString("id", each.attribute().name())
                .putDouble("base", each.getBaseValue())
                .build());
      }
    }
    return ListBinaryTag.from(all);
  }

  static CompoundBinaryTag withMotion(CompoundBinaryTag tag, Pos at, Vec velocity) {
    Vec step = velocity.div(ServerFlag.SERVER_TICKS_PER_SECOND);
    return tag.put(
            "Rotation",
            ListBinaryTag.from(
                List.of(
                    FloatBinaryTag.floatBinaryTag(at.yaw()),
                    FloatBinaryTag.floatBinaryTag(at.pitch()))))
        .put(
            "Motion",
            ListBinaryTag.from(
                List.of(
                    DoubleBinaryTag.doubleBinaryTag(step.x()),
                    DoubleBinaryTag.doubleBinaryTag(step.y()),
                    DoubleBinaryTag.doubleBinaryTag(step.z()))));
  }

  /** Writes into {@code saved} only what has changed, so that the tags unknown here stay. */
  static CompoundBinaryTag withChanges(
      CompoundBinaryTag saved, CompoundBinaryTag before, CompoundBinaryTag now) {
    CompoundBinaryTag.Builder tag = CompoundBinaryTag.builder().put(saved);
    before.keySet().stream().filter(key -> now.get(key) == null).forEach(tag::remove);
    for (var entry : now) {
      String key = entry.getKey();
      if (entry.getValue().equals(before.get(key))) {
        continue;
      }
      tag.put(
          key,
          key.equals(ATTRIBUTES)
              ? withBases(saved.getList(key), now.getList(key))
              : entry.getValue());
      if (key.equals(EQUIPMENT)) {
        tag.remove(OLD_HANDS).remove(OLD_ARMOR);
      }
    }
    return tag.build();
  }

  /** An attribute keeps the modifiers that it was imported with. */
  private static ListBinaryTag withBases(ListBinaryTag saved, ListBinaryTag bases) {
    Map<String, CompoundBinaryTag> byId = new LinkedHashMap<>();
    for (ListBinaryTag list : List.of(saved, bases)) {
      for (int i = 0; i < list.size(); i++) {
        CompoundBinaryTag each = list.getCompound(i);
        byId.merge(each.getString("id"), each, (old, base) -> old.put(base));
      }
    }
    return ListBinaryTag.from(byId.values());
  }

  /** Gives a new entity its tags. Returns false if it holds an item that is unknown here. */
  static boolean apply(CompoundBinaryTag tag, int dataVersion, Entity entity) {
    SavedTags.restore(entity.tagHandler(), tag.getCompound("data"));
    ListBinaryTag step = tag.getList("Motion");
    if (step.size() == 3) {
      entity.setVelocity(
          new Vec(step.getDouble(0), step.getDouble(1), step.getDouble(2))
              .mul(ServerFlag.SERVER_TICKS_PER_SECOND));
    }
    EntityLooks.read(tag, dataVersion, entity);
    if (entity instanceof ExperienceOrb orb) {
      orb.setExperienceCount(tag.getShort("Value"));
    }
    Optional<ItemStack> item = Stacks.fromTag(tag.getCompound(ITEM));
    item.ifPresent(stack -> setItem(entity, stack));
    return item.isPresent() && (!(entity instanceof LivingEntity living) || applyLife(tag, living));
  }

  private static boolean applyLife(CompoundBinaryTag tag, LivingEntity living) {
    for (EquipmentSlot slot : SLOTS) {
      Optional<ItemStack> stack = Stacks.fromTag(worn(tag, slot));
      if (stack.isEmpty()) {
        return false;
      }
      living.setEquipment(slot, stack.get());
    }
    ListBinaryTag attributes = tag.getList(ATTRIBUTES);
    for (int i = 0; i < attributes.size(); i++) {
      String id = attributes.getCompound(i).getString("id");
      Attribute attribute = Key.parseable(id) ? Attribute.fromKey(id) : null;
      if (attribute != null) {
        living.getAttribute(attribute).setBaseValue(attributes.getCompound(i).getDouble("base"));
      }
    }
    float health = tag.getFloat("Health", living.getHealth());
    if (health > living.getAttributeValue(Attribute.MAX_HEALTH)) {
      living.getAttribute(Attribute.MAX_HEALTH).setBaseValue(health);
    }
    if (health > 0) {
      living.setHealth(health);
    }
    return true;
  }

  private static CompoundBinaryTag worn(CompoundBinaryTag tag, EquipmentSlot slot) {
    ListBinaryTag old = tag.getList(slot.isArmor() ? OLD_ARMOR : OLD_HANDS);
    int index = (slot.isArmor() ? EquipmentSlot.armors() : HANDS).indexOf(slot);
    return index >= 0 && index < old.size()
        ? old.getCompound(index)
        : tag.getCompound(EQUIPMENT).getCompound(slot.nbtName());
  }
}
