package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Position;
import dev.worldstore.importer.NbtRecord;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.text.Component;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.color.DyeColor;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.metadata.monster.zombie.ZombieMeta;
import net.minestom.server.instance.EntityTracker;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.tag.Tag;
import org.junit.jupiter.api.Test;

class EntitiesTest extends Game {
  private static final ItemStack GEMS = ItemStack.of(Material.DIAMOND, 3);

  private ItemEntity drop(Pos at) {
    load(at.chunkX(), at.chunkZ());
    ItemEntity entity = new ItemEntity(GEMS);
    entity.setNoGravity(true);
    entity.setInstance(instance, at).join();
    return entity;
  }

  private List<ItemEntity> items() {
    return List.copyOf(instance.getEntityTracker().entities(EntityTracker.Target.ITEMS));
  }

  private ItemEntity onlyItemAfterLoading(int chunkX) {
    load(chunkX, 0);
    tickUntil(() -> !items().isEmpty());
    assertThat(items()).hasSize(1);
    return items().getFirst();
  }

  @Test
  void aReturnResetsLoadedBlocksAndItems_andEmptiesTheHandsOfANewcomer() {
    ItemEntity prize = drop(new Pos(1.5, 0, 2.5));
    instance.setBlock(0, 0, 0, Block.GLASS);
    instance.setTime(1_000_000);
    store.savePoint("arena");
    instance.setTime(0);
    instance.setTag(Tag.String("winner"), "alice");
    Player player = join("alice");
    player.getInventory().addItemStack(GEMS);
    prize.remove();
    drop(new Pos(3.5, 0, 3.5));
    instance.setBlock(0, 0, 0, Block.AIR);
    instance.setBlock(1, -1, 0, Block.TNT);

    CompletableFuture<?> reset =
        CompletableFuture.runAsync(() -> store.returnTo("arena"), Thread::startVirtualThread);
    tickUntil(reset::isDone);
    reset.join();
    assertThat(instance.getBlock(1, -1, 0)).isEqualTo(Block.STONE);
    tick();

    assertThat(player.getInventory().getItemStacks()).containsOnly(ItemStack.AIR);
    // The store also hears of the return as a listener, and saves no tick while it does.
    tickUntil(() -> rows("SELECT count(*) FROM players").equals(List.of("1")));
    assertThat(rows("SELECT * FROM player_items")).isEmpty();
    for (int run = 0; run < 2; run++) {
      assertThat(blockAt(0, 0, 0)).isEqualTo(Block.GLASS);
      assertThat(blockAt(1, -1, 0)).isEqualTo(Block.STONE);
      assertThat(onlyItemAfterLoading(0).getPosition().x()).isEqualTo(1.5);
      assertThat(instance.getTime()).isGreaterThanOrEqualTo(1_000_000);
      assertThat(instance.getTag(Tag.String("winner"))).isNull();
      restart();
    }
  }

  @Test
  void aChunkThatLoadsDuringAReturnGetsTheEntitiesOfThePoint() {
    drop(new Pos(1.5, 0, 2.5));
    store.savePoint("arena");
    drop(new Pos(9.5, 0, 9.5));
    restart();
    // Its entities are read, and wait for a tick.
    load(0, 0);
    store.returnTo("arena");

    assertThat(onlyItemAfterLoading(0).getPosition().x()).isEqualTo(1.5);
  }

  @Test
  void anItemSurvivesARestartUntilItIsPickedUp() {
    ItemEntity dropped = drop(new Pos(1.5, 0, 2.5));
    tick();
    dropped.setItemStack(GEMS.withAmount(2));
    restart();
    ItemEntity back = onlyItemAfterLoading(0);

    assertThat(back.getItemStack()).isEqualTo(GEMS.withAmount(2));
    assertThat(back.getPosition().x()).isEqualTo(1.5);
    back.remove();
    tick();
    assertThat(rows("SELECT * FROM records WHERE type = 'entity'")).isEmpty();
  }

  @Test
  void unloadingKeepsAnItemOnceAlsoWithinATick() {
    drop(new Pos(1.5, 400, 2.5));
    for (int i = 0; i < 3; i++) {
      instance.unloadChunk(0, 0);
      assertThat(items()).isEmpty();
      onlyItemAfterLoading(0);
    }
    assertThat(world.repository(NbtRecord.ENTITY).count()).isOne();
  }

  @Test
  void anItemThatHasMovedOnDoesNotComeBackWithItsOldChunk() {
    ItemEntity dropped = drop(new Pos(1.5, 0, 2.5));
    load(1, 0);
    tick();
    dropped.teleport(new Pos(20, 0, 2)).join();
    instance.unloadChunk(0, 0);
    dropped.remove();
    load(0, 0);
    restart();
    load(0, 0);
    load(1, 0);

    assertThat(rows("SELECT * FROM records WHERE type = 'entity'")).isEmpty();
  }

  @Test
  void theItemsOfRelease1BecomeEntitiesAndAnUnknownOneIsNotShown() {
    var wand = new UnsavedEntities.OldItem("mod:wand", 1, "", 0, 1, 0, 1);
    var gem = new UnsavedEntities.OldItem("minecraft:diamond", 3, "", 0, 9, 0, 9);
    world
        .change("test")
        .put(UnsavedEntities.OLD_ITEM, "a", wand)
        .put(UnsavedEntities.OLD_ITEM, "b", gem)
        .commit();

    assertThat(onlyItemAfterLoading(0).getItemStack()).isEqualTo(GEMS);
    restart();
    assertThat(rows("SELECT type, data->>'$.stacks[0].item' FROM records WHERE x > 0 ORDER BY id"))
        .containsExactly("entity|mod:wand", "entity|minecraft:diamond");
  }

  private static final class Guard extends EntityCreature {
    Guard(EntityType type, UUID id) {
      super(type, id);
    }
  }

  private <T extends Entity> T spawn(T entity) {
    entity.setNoGravity(true);
    entity.setInstance(instance, new Pos(1.5, 0, 2.5, 90, 10)).join();
    return entity;
  }

  private Entity afterLoading(UUID id) {
    load(0, 0);
    tickUntil(() -> instance.getEntityByUuid(id) != null);
    return instance.getEntityByUuid(id);
  }

  private NbtRecord saved(Entity entity) {
    return world.get(NbtRecord.ENTITY, entity.getUuid().toString()).orElse(null);
  }

  @Test
  void aMobComesBackAsItWasAndOfItsClassOnceThatIsAdded() {
    Guard guard = spawn(new Guard(EntityType.ZOMBIE, UUID.randomUUID()));
    tick();
    guard.getAttribute(Attribute.MAX_HEALTH).setBaseValue(80);
    guard.setHealth(55);
    guard.setItemInMainHand(GEMS);
    guard.setTag(Tag.String("post"), "gate");
    guard.set(DataComponents.CUSTOM_NAME, Component.text("Otto"));
    ((ZombieMeta) guard.getEntityMeta()).setBaby(true);
    restart();
    assertThat(afterLoading(guard.getUuid())).isExactlyInstanceOf(EntityCreature.class);
    restart();
    store.addEntityClass(Guard.class, Guard::new);
    Guard back = (Guard) afterLoading(guard.getUuid());

    assertThat(back.getPosition()).isEqualTo(new Pos(1.5, 0, 2.5, 90, 10));
    assertThat(back.getHealth()).isEqualTo(55);
    assertThat(back.getAttributeValue(Attribute.MAX_HEALTH)).isEqualTo(80);
    assertThat(back.getItemInMainHand()).isEqualTo(GEMS);
    assertThat(back.getTag(Tag.String("post"))).isEqualTo("gate");
    assertThat(back.get(DataComponents.CUSTOM_NAME)).isEqualTo(Component.text("Otto"));
    assertThat(((ZombieMeta) back.getEntityMeta()).isBaby()).isTrue();
  }

  @Test
  void motionIsSavedLateAndNeverUndoesADeath() {
    options = options.withClock(Clock.fixed(Instant.now(), ZoneOffset.UTC));
    restart();
    EntityCreature cow = spawn(new EntityCreature(EntityType.COW));
    tick();
    cow.teleport(new Pos(9, 0, 9)).join();
    tick();
    assertThat(saved(cow).position().x()).isEqualTo(1.5);
    instance.saveInstance().join();
    assertThat(saved(cow).position().x()).isEqualTo(9);

    cow.teleport(new Pos(5, 0, 5)).join();
    tick();
    cow.kill();
    tick();
    assertThat(saved(cow)).isNull();
    restart();
    assertThat(saved(cow)).isNull();
  }

  @Test
  void aTransientEntityIsNotSaved() {
    Entity sign = spawn(new Entity(EntityType.TEXT_DISPLAY));
    sign.setTag(InstanceStore.TRANSIENT, true);
    restart();

    assertThat(saved(sign)).isNull();
  }

  @Test
  void anImportedMobKeepsTheTagsThatAreUnknownHere() throws IOException {
    UUID id = UUID.randomUUID();
    CompoundBinaryTag tag =
        MinestomAdventure.tagStringIO()
            .asCompound(
                """
                {id:"minecraft:sheep",Color:14b,Age:-50,Health:6f,InLove:7,CustomName:'{"text":"Dolly"}',
                 ArmorItems:[{},{},{},{id:"minecraft:iron_helmet",Count:1b,tag:{Damage:3}}]}""");
    NbtRecord record = NbtRecord.of(tag, 2586).withPosition(Position.of(4, 0, 4));
    world.change("import").put(NbtRecord.ENTITY, id.toString(), record).commit();
    EntityCreature sheep = (EntityCreature) afterLoading(id);

    assertThat(sheep.get(DataComponents.SHEEP_COLOR)).isEqualTo(DyeColor.RED);
    assertThat(sheep.get(DataComponents.CUSTOM_NAME)).isEqualTo(Component.text("Dolly"));
    assertThat(sheep.getHelmet().material()).isEqualTo(Material.IRON_HELMET);
    sheep.setHealth(2);
    tick();
    CompoundBinaryTag now = saved(sheep).toNbt();
    tag.putFloat("Health", 2)
        .forEach(each -> assertThat(now.get(each.getKey())).isEqualTo(each.getValue()));
  }

  @Test
  void anImportedEntityFallsOnlyIfItWouldInMinecraft() throws IOException {
    List<String> kinds =
        List.of(
            "block_display",
            "item_display",
            "interaction",
            "marker",
            "end_crystal",
            "leash_knot",
            "shulker",
            "painting",
            "villager,NoAI:1b",
            "armor_stand,Marker:1b",
            "armor_stand,NoGravity:1b",
            "cow");
    for (String kind : kinds) {
      CompoundBinaryTag tag =
          MinestomAdventure.tagStringIO().asCompound("{Motion:[0d,-0.08d,0d],id:" + kind + "}");
      NbtRecord record = NbtRecord.of(tag, 4440).withPosition(Position.of(4, 50, 4));
      world.change("import").put(NbtRecord.ENTITY, UUID.randomUUID().toString(), record).commit();
    }
    load(0, 0);
    tickUntil(
        () ->
            instance.getEntities().size() == kinds.size()
                && instance.getEntities().stream().allMatch(each -> each.getAliveTicks() > 3));
    restart();

    assertThat(rows("SELECT data->>'$.nbt.id' FROM records WHERE type = 'entity' AND y < 50"))
        .containsExactly("cow");
  }

  @Test
  void everyTypeOfEntityComesBack() {
    List<Entity> all = EntityType.values().stream().map(type -> spawn(new Entity(type))).toList();
    restart();
    load(0, 0);
    tickUntil(() -> instance.getEntities().size() == all.size());
  }
}
