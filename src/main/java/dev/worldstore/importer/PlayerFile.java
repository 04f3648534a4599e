package dev.worldstore.importer;

import dev.worldstore.Player;
import dev.worldstore.PlayerRules;
import dev.worldstore.Position;
import dev.worldstore.RecordType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.FloatBinaryTag;
import net.kyori.adventure.nbt.IntBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.kyori.adventure.nbt.NumberBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;

/**
 * A player's file as a {@link Player} and a record of all else, and back. Slots are numbered as in
 * Minestom: 0 to 35 as in the file, 41 to 44 from helmet to boots, and 45 for the off hand.
 */
record PlayerFile(Player player, NbtRecord rest) {
  /** Effects and attributes take health past 20. */
  static final RecordType<Player> TYPE =
      Player.type(PlayerRules.DEFAULT.withMaxHealth(Float.MAX_VALUE));

  static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static final int MAIN_SLOTS = 36;
  private static final int ALL_SLOTS = 47;
  private static final int FULL = 20;
  private static final int AIR_PER_OXYGEN = 15;
  private static final String INVENTORY = "Inventory";
  private static final String EQUIPMENT = "equipment";

  /** A slot outside the main inventory, with its number and its name in the file. */
  private record Worn(int slot, int fileSlot, String key) {}

  private static final List<Worn> WORN =
      List.of(
          new Worn(44, 100, "feet"),
          new Worn(43, 101, "legs"),
          new Worn(42, 102, "chest"),
          new Worn(41, 103, "head"),
          new Worn(45, -106, "offhand"));

  static PlayerFile read(CompoundBinaryTag file, int levelVersion, Dimensions dimensions)
      throws Unreadable {
    int version = file.getInt("DataVersion", levelVersion);
    String countTag = Stacks.countTag(file, version);
    List<NbtRecord.Stack> stacks = new ArrayList<>();
    ListBinaryTag left = Stacks.take(file.getList(INVENTORY), countTag, stacks);
    Map<Integer, Player.Item> items = new HashMap<>();
    stacks.removeIf(stack -> place(items, slotOf(stack.slot()), stack));
    CompoundBinaryTag rest = file.put(INVENTORY, Stacks.putBack(left, countTag, stacks));
    for (Worn worn : WORN) {
      CompoundBinaryTag equipment = rest.getCompound(EQUIPMENT);
      NbtRecord.Stack stack = Stacks.read(worn.slot, equipment.getCompound(worn.key), countTag);
      if (stack != null && place(items, worn.slot, stack)) {
        rest = rest.put(EQUIPMENT, equipment.remove(worn.key));
      }
    }
    NbtRecord data = NbtRecord.of(rest, version);
    return new PlayerFile(
        fields(file, dimensions).withInventory(ALL_SLOTS, items),
        new NbtRecord(null, version, countTag, data.stacks(), data.nbt()));
  }

  /** Returns the file with the player's values of today. */
  CompoundBinaryTag write(Dimensions dimensions) throws Unreadable {
    CompoundBinaryTag file = rest.toNbt();
    CompoundBinaryTag imported =
        file.get("Pos") == null
            ? CompoundBinaryTag.empty()
            : tags(fields(file, dimensions), dimensions);
    file = Nbt.withChanges(file, imported, tags(player, dimensions));

    Map<Integer, Player.Item> items = new TreeMap<>(player.items());
    List<NbtRecord.Stack> worn = new ArrayList<>();
    for (Worn each : WORN) {
      Player.Item item = items.remove(each.slot);
      if (item != null && rest.dataVersion() >= DataVersions.EQUIPMENT) {
        CompoundBinaryTag tag = Stacks.write(stack(0, item), rest.countTag());
        file = file.put(EQUIPMENT, file.getCompound(EQUIPMENT).put(each.key, tag));
      } else if (item != null) {
        worn.add(stack(each.fileSlot, item));
      }
    }
    // The file has no crafting grid and no cursor, so their items move to free slots.
    Iterator<Integer> free =
        IntStream.range(0, Byte.MAX_VALUE)
            .filter(slot -> slot >= MAIN_SLOTS || !items.containsKey(slot))
            .iterator();
    List<NbtRecord.Stack> stacks = new ArrayList<>();
    for (Map.Entry<Integer, Player.Item> item : items.entrySet()) {
      int slot = item.getKey() < MAIN_SLOTS ? item.getKey() : free.next();
      if (slot < MAIN_SLOTS) {
        stacks.add(stack(slot, item.getValue()));
      }
    }
    stacks.addAll(worn);
    return file.put(INVENTORY, Stacks.putBack(file.getList(INVENTORY), rest.countTag(), stacks));
  }

  /** How many of the player's stacks the file has no slot for. */
  long stacksWithoutSlot() {
    long worn = WORN.stream().filter(each -> player.items().containsKey(each.slot)).count();
    return Math.max(0, player.items().size() - worn - MAIN_SLOTS);
  }

  private static int slotOf(int fileSlot) {
    return WORN.stream()
        .filter(worn -> worn.fileSlot == fileSlot)
        .mapToInt(Worn::slot)
        .findAny()
        .orElse(fileSlot < MAIN_SLOTS ? fileSlot : -1);
  }

  private static boolean place(Map<Integer, Player.Item> items, int slot, NbtRecord.Stack stack) {
    return slot >= 0
        && items.putIfAbsent(slot, new Player.Item(stack.item(), stack.count(), stack.data()))
            == null;
  }

  private static NbtRecord.Stack stack(int slot, Player.Item item) {
    return new NbtRecord.Stack(slot, item.name(), item.count(), item.data());
  }

  private static Player fields(CompoundBinaryTag file, Dimensions dimensions) throws Unreadable {
    String dimension =
        file.get("Dimension") instanceof NumberBinaryTag number
            ? oldDimension(number.intValue())
            : file.getString("Dimension");
    ListBinaryTag look = file.getList("Rotation");
    String name = file.getCompound("bukkit").getString("lastKnownName");
    return Player.NEW
        .withPosition(Nbt.position(file, dimensions.number(dimension)))
        .withLook(
            look.size() == 2 ? finite(look.getFloat(0)) : 0,
            look.size() == 2 ? finite(look.getFloat(1)) : 0)
        .withHealth(within(file.getFloat("Health", FULL), Float.MAX_VALUE))
        .withHunger(within(file.getInt("foodLevel", FULL), FULL))
        .withOxygen(within(file.getDouble("Air", FULL * AIR_PER_OXYGEN) / AIR_PER_OXYGEN, FULL))
        .withHotbarSlot((int) within(file.getInt("SelectedItemSlot"), 8))
        .withField("name", name.isEmpty() ? null : name)
        .withField(
            "game_mode", LevelFile.GAME_MODES.get((int) within(file.getInt("playerGameType"), 3)))
        .withField("saturation", finite(file.getFloat("foodSaturationLevel")))
        .withField("level", file.getInt("XpLevel"))
        .withField("exp", finite(file.getFloat("XpP")));
  }

  private static String oldDimension(int number) {
    return Math.abs(number) > 1 ? "DIM" + number : new Dimensions(new TreeMap<>()).name(number);
  }

  private CompoundBinaryTag tags(Player of, Dimensions dimensions) {
    Position at = of.position();
    String dimension = dimensions.name(at.dimension());
    return CompoundBinaryTag.builder()
        .putInt("DataVersion", rest.dataVersion())
        .put("Pos", Nbt.doubles(at.x(), at.y(), at.z()))
        .put(
            "Dimension",
            rest.dataVersion() >= DataVersions.NAMED_DIMENSIONS
                ? StringBinaryTag.stringBinaryTag(dimension)
                : IntBinaryTag.intBinaryTag(
                    Dimensions.OLD_FOLDER.matcher(dimension).matches()
                        ? Integer.parseInt(dimension.substring("DIM".length()))
                        : at.dimension()))
        .put(
            "Rotation",
            Nbt.list(
                List.of(
                    FloatBinaryTag.floatBinaryTag((float) of.yaw()),
                    FloatBinaryTag.floatBinaryTag((float) of.pitch()))))
        .putFloat("Health", (float) of.health())
        .putInt("foodLevel", (int) of.hunger())
        .putShort("Air", (short) Math.round(of.oxygen() * AIR_PER_OXYGEN))
        .putInt("SelectedItemSlot", of.hotbarSlot())
        .putInt(
            "playerGameType",
            Math.max(0, LevelFile.GAME_MODES.indexOf(String.valueOf(of.fields().get("game_mode")))))
        .putFloat("foodSaturationLevel", field(of, "saturation").floatValue())
        .putInt("XpLevel", field(of, "level").intValue())
        .putFloat("XpP", field(of, "exp").floatValue())
        .build();
  }

  private static Number field(Player player, String name) {
    return player.fields().get(name) instanceof Number number ? number : 0;
  }

  private static double finite(double value) {
    return Double.isFinite(value) ? value : 0;
  }

  private static double within(double value, double max) {
    return Math.max(0, Math.min(finite(value), max));
  }
}
