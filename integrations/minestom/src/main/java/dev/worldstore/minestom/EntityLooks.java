package dev.worldstore.minestom;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.serializer.gson.GsonComponentSerializer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.codec.Codec;
import net.minestom.server.codec.Transcoder;
import net.minestom.server.color.DyeColor;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Metadata;
import net.minestom.server.entity.MetadataDef;
import net.minestom.server.entity.metadata.AgeableMobMeta;
import net.minestom.server.entity.metadata.display.TextDisplayMeta;
import net.minestom.server.entity.metadata.other.HangingMeta;
import net.minestom.server.entity.metadata.other.ItemFrameMeta;
import net.minestom.server.item.ItemStack;
import net.minestom.server.network.NetworkBuffer;
import net.minestom.server.registry.RegistryTranscoder;
import net.minestom.server.utils.Direction;

/**
 * An entity's metadata. All of it is saved as it is sent to clients, which only the same protocol
 * can read. The common values also get Minecraft's tags, which imports, exports and later versions
 * go by.
 */
final class EntityLooks {
  private record Flag(String key, Predicate<Entity> get, BiConsumer<Entity, Boolean> set) {}

  private static final List<Flag> FLAGS =
      List.of(
          new Flag("NoGravity", Entity::hasNoGravity, Entity::setNoGravity),
          new Flag("Silent", Entity::isSilent, Entity::setSilent),
          new Flag("Glowing", Entity::isGlowing, Entity::setGlowing),
          new Flag("Invisible", Entity::isInvisible, Entity::setInvisible),
          new Flag("CustomNameVisible", Entity::isCustomNameVisible, Entity::setCustomNameVisible));

  /** The types that never fall in Minecraft. Minestom pulls on all that it is not told to spare. */
  private static final Set<EntityType> FIXED =
      Set.of(
          EntityType.AREA_EFFECT_CLOUD,
          EntityType.BLOCK_DISPLAY,
          EntityType.END_CRYSTAL,
          EntityType.EVOKER_FANGS,
          EntityType.GLOW_ITEM_FRAME,
          EntityType.INTERACTION,
          EntityType.ITEM_DISPLAY,
          EntityType.ITEM_FRAME,
          EntityType.LEASH_KNOT,
          EntityType.MARKER,
          EntityType.OMINOUS_ITEM_SPAWNER,
          EntityType.PAINTING,
          EntityType.SHULKER,
          EntityType.TEXT_DISPLAY);

  // In the order of Minecraft's numbers for them.
  private static final List<DyeColor> COLORS = List.of(DyeColor.values());
  private static final List<Direction> FRAME_FACINGS = List.of(Direction.values());
  private static final List<Direction> PAINTING_FACINGS = List.of(Direction.HORIZONTAL);

  private static final String METADATA = "worldstore:metadata";
  private static final String PROTOCOL = "protocol";

  /** Before 1.21.5, text was JSON in a string. */
  private static final int TEXT_AS_NBT = 4325;

  /** The age of a newborn animal. */
  private static final int NEWBORN = -24_000;

  private EntityLooks() {}

  static void write(Entity entity, CompoundBinaryTag.Builder tag) {
    CompoundBinaryTag.Builder sent = CompoundBinaryTag.builder();
    boolean hasItemTag = !EntityTags.itemOf(entity).isAir();
    entity
        .getMetadataPacket()
        .entries()
        .forEach(
            (index, entry) -> {
              if (!(hasItemTag && entry.value() instanceof ItemStack)) {
                sent.putByteArray(
                    index.toString(),
                    NetworkBuffer.makeArray(
                        Metadata.Entry.SERIALIZER, entry, MinecraftServer.process()));
              }
            });
    if (!sent.build().isEmpty()) {
      tag.put(METADATA, sent.putInt(PROTOCOL, MinecraftServer.PROTOCOL_VERSION).build());
    }
    FLAGS.stream().filter(flag -> flag.get.test(entity)).forEach(f -> tag.putBoolean(f.key, true));
    Component name = entity.get(DataComponents.CUSTOM_NAME);
    if (name != null) {
      tag.put("CustomName", Codec.COMPONENT.encode(nbt(), name).orElseThrow());
    }
    DyeColor wool = entity.get(DataComponents.SHEEP_COLOR);
    if (wool != null) {
      tag.putByte("Color", (byte) COLORS.indexOf(wool));
    }
    if (entity.getEntityMeta() instanceof AgeableMobMeta mob && mob.isBaby()) {
      tag.putInt("Age", NEWBORN);
    } else if (entity.getEntityMeta() instanceof ItemFrameMeta frame) {
      tag.putByte("Facing", (byte) FRAME_FACINGS.indexOf(frame.getDirection()));
    } else if (entity.getEntityMeta() instanceof TextDisplayMeta display) {
      tag.put("text", Codec.COMPONENT.encode(nbt(), display.getText()).orElseThrow());
    }
  }

  static void read(CompoundBinaryTag tag, int dataVersion, Entity entity) {
    FLAGS.stream()
        .filter(flag -> tag.getBoolean(flag.key))
        .forEach(f -> f.set.accept(entity, true));
    CompoundBinaryTag sent = tag.getCompound(METADATA);
    if (sent.getInt(PROTOCOL) == MinecraftServer.PROTOCOL_VERSION) {
      for (String index : sent.remove(PROTOCOL).keySet()) {
        byte[] bytes = sent.getByteArray(index);
        NetworkBuffer buffer =
            NetworkBuffer.wrap(bytes, 0, bytes.length, MinecraftServer.process());
        set(entity, Integer.parseInt(index), buffer.read(Metadata.Entry.SERIALIZER));
      }
      return;
    }
    if (staysInPlace(tag, entity)) {
      entity.setNoGravity(true);
      // Without gravity, Minestom would keep up a saved fall for ever.
      entity.setVelocity(Vec.ZERO);
    }
    BinaryTag name = tag.get("CustomName");
    if (name != null) {
      entity.set(DataComponents.CUSTOM_NAME, text(name, dataVersion));
    }
    // Only a sheep takes it.
    entity.set(DataComponents.SHEEP_COLOR, COLORS.get(tag.getByte("Color") & 15));
    BinaryTag text = tag.get("text");
    if (entity.getEntityMeta() instanceof AgeableMobMeta mob) {
      mob.setBaby(tag.getInt("Age") < 0);
    } else if (entity.getEntityMeta() instanceof HangingMeta hanging) {
      hang(tag, entity, hanging);
    } else if (entity.getEntityMeta() instanceof TextDisplayMeta display && text != null) {
      display.setText(text(text, dataVersion));
    }
  }

  private static boolean staysInPlace(CompoundBinaryTag tag, Entity entity) {
    return FIXED.contains(entity.getEntityType())
        || tag.getBoolean("NoAI")
        || (entity.getEntityType().equals(EntityType.ARMOR_STAND)
            && (tag.getBoolean("Marker") || entity.hasNoGravity()));
  }

  private static void hang(CompoundBinaryTag tag, Entity entity, HangingMeta hanging) {
    List<Direction> ways = hanging instanceof ItemFrameMeta ? FRAME_FACINGS : PAINTING_FACINGS;
    int facing = tag.getInt("Facing", tag.getInt("facing"));
    hanging.setDirection(ways.get(Math.floorMod(facing, ways.size())));
    String picture = tag.getString("variant", tag.getString("Motive"));
    if (!picture.isEmpty() && Key.parseable(picture)) {
      var variant = MinecraftServer.getPaintingVariantRegistry().getKey(Key.key(picture));
      if (variant != null) {
        entity.set(DataComponents.PAINTING_VARIANT, variant);
      }
    }
  }

  private static <T> void set(Entity entity, int index, Metadata.Entry<T> entry) {
    @SuppressWarnings("unchecked") // No value equals it, so that none is passed over as a default.
    T unset = (T) new Object();
    entity
        .getEntityMeta()
        .set(new MetadataDef.Entry.Index<>(index, value -> entry, unset), entry.value());
  }

  private static Component text(BinaryTag tag, int dataVersion) {
    return dataVersion < TEXT_AS_NBT && tag instanceof StringBinaryTag json
        ? GsonComponentSerializer.gson().deserialize(json.value())
        : Codec.COMPONENT.decode(nbt(), tag).orElseThrow();
  }

  private static Transcoder<BinaryTag> nbt() {
    return new RegistryTranscoder<>(Transcoder.NBT, MinecraftServer.process());
  }
}
