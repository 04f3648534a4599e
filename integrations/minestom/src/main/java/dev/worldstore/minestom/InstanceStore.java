package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.History;
import dev.worldstore.RecordKey;
import dev.worldstore.SavePoints;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.item.ItemStack;
import net.minestom.server.tag.Tag;

/**
 * Keeps instances in a world: their blocks with NBT, biomes, containers, entities, players, tags,
 * time and weather. What a tick changes is committed at its end, whole, and no tick waits for the
 * disk.
 *
 * <p>Any thread may call any method. Only attaching, and those that say so, block. Failures while
 * saving or loading go to Minestom's exception manager.
 */
public final class InstanceStore implements AutoCloseable {
  /** Set it to true on an entity that must not be saved, such as one spawned at every start. */
  public static final Tag<Boolean> TRANSIENT = Tag.Transient("worldstore:transient");

  private final World world;
  private final Dimensions dimensions = new Dimensions();
  private final BlockNames blocks;
  private final BiomeLines biomes;
  private final TickSaver saver;
  private final Rollbacks rollbacks;
  private final EventNode<Event> events = EventNode.all("worldstore");
  private final AtomicBoolean closed = new AtomicBoolean();
  private final WorldListener redraw =
      new WorldListener() {
        @Override
        public void onChunksChanged(Set<ChunkPos> chunks) {
          dimensions.refresh(chunks);
        }

        @Override
        public void onRecordsChanged(Set<RecordKey> keys) {
          rollbacks.follow(keys);
        }
      };

  private InstanceStore(World world) {
    this.world = world;
    blocks = new BlockNames(world);
    biomes = new BiomeLines(world);
    SavedTags tags = new SavedTags(world);
    Entities entities = new Entities(world, dimensions);
    Players players = new Players(world, dimensions, tags);
    saver = new TickSaver(world, new UnsavedBlocks(blocks, biomes), entities, tags, players);
    rollbacks = new Rollbacks(world, dimensions, players, saver);

    // Last, so that the game's own listeners have chosen the instance and given their starter kit.
    events.setPriority(Integer.MAX_VALUE);
    dimensions.listen(events);
    entities.listen(events);
    saver.containers.listen(events);
    players.listen(events);
    rollbacks.listen(events);
  }

  /**
   * Attaches a world to an instance, as its dimension 0. Call it before any chunk is loaded, and
   * after choosing the chunk supplier. The world stays the caller's to close, after this store.
   *
   * @throws IllegalStateException if the instance has chunks, or is attached already
   * @throws IllegalArgumentException if its chunks are neither DynamicChunk nor LightingChunk
   */
  public static InstanceStore attach(World world, InstanceContainer instance) {
    InstanceStore store = new InstanceStore(world).addDimension(0, instance);
    store.saver.start(store.events);
    MinecraftServer.getGlobalEventHandler().addChild(store.events);
    world.addListener(Runnable::run, store.redraw);
    return store;
  }

  /**
   * Attaches another instance to the same world, so that players can carry items between them. It
   * throws as {@link #attach} does, and IllegalArgumentException for a number that is taken.
   */
  public InstanceStore addDimension(int number, InstanceContainer instance) {
    dimensions.add(new Dimension(world, number, instance, blocks, biomes, saver));
    return this;
  }

  /**
   * Says how to make the game's own class of entity again; call it before chunks load. An entity of
   * a class that was not added comes back as its nearest superclass that was, or as Minestom's.
   * {@code create} runs off the tick, and is given the entity's type and UUID.
   */
  public <T extends Entity> InstanceStore addEntityClass(
      Class<T> kind, BiFunction<EntityType, UUID, T> create) {
    saver.entities.classes.add(kind, create);
    return this;
  }

  /**
   * Returns the inventory of a block, such as a chest. The first call takes a new one from {@code
   * create} and fills it from the block's {@code Items}. What changes in it is saved with the tick,
   * under the name of the player who clicked. When the block is broken or its chunk unloads, its
   * windows close and it saves nothing more, so ask again each time instead of keeping it.
   *
   * @throws IllegalArgumentException if the block is air, or not loaded in an attached instance
   */
  public Inventory container(Instance instance, Point block, Supplier<? extends Inventory> create) {
    Column column = SavedChunk.columnOf(instance.getChunkAt(block));
    if (column == null || dimensions.of(instance) == null || !column.hasSection(block.sectionY())) {
      throw new IllegalArgumentException(block + " is not loaded in an attached instance");
    }
    int cell = Column.Key.cell(block.blockX(), block.blockY(), block.blockZ());
    return saver.containers.open(column, cell, create);
  }

  /**
   * Returns every item in a block's NBT, for a game to drop when the block is broken. That includes
   * slots past the end of its inventory. An item that this version of Minestom does not know comes
   * as paper with its name, and is saved as itself wherever it goes. The result is absent only if
   * the NBT has an entry that cannot be read as a stack.
   */
  public static Optional<List<ItemStack>> itemsIn(Block block) {
    return BlockEntities.itemsIn(block);
  }

  /**
   * Runs an action whose edits, changes of containers and spawns on this thread history credits to
   * an actor. Otherwise an edit is by the player who placed or broke the block, or by {@code
   * server}.
   *
   * @throws IllegalArgumentException if the actor has more than 255 characters
   */
  public static void editAs(String actor, Runnable action) {
    Actor.named(actor).run(action);
  }

  /**
   * Lets the game put its own records into each tick's save. The callback runs at every tick's end
   * and must not read through the change. A full queue discards the change, so drain a {@link
   * dev.worldstore.DirtySet}, which forgets nothing until a commit.
   */
  public InstanceStore onSave(Consumer<? super Change> save) {
    saver.onSave(save);
    return this;
  }

  /**
   * Saves what the game holds, and then rolls back off the tick, as {@link History#rollback} does.
   * With {@link History.RollbackOption#ITEMS}, the players' clicks and the saving of ticks wait
   * until inventories and containers show the result, so that no item is made or lost meanwhile.
   */
  public CompletableFuture<History.Rollback> rollback(
      History.Filter filter, String actor, History.RollbackOption... options) {
    return world.readAsync(same -> rollbacks.run(filter, actor, options));
  }

  /**
   * Stores chunks whole, with biomes and light, and blocks until they are durable. It is for chunks
   * that the generator cannot make again, or whose palettes the game wrote directly. Call it off
   * the tick threads.
   *
   * @throws IllegalArgumentException if a chunk is not loaded in an attached instance
   * @throws dev.worldstore.WorldStoreException if the world cannot save them
   */
  public void storeWhole(Collection<Chunk> chunks) {
    for (Chunk chunk : chunks) {
      Dimension dimension = dimensions.of(chunk.getInstance());
      if (dimension == null || !chunk.isLoaded()) {
        throw new IllegalArgumentException(chunk + " is not loaded in an attached instance");
      }
      dimension.storeWhole(chunk);
    }
    saver.saveNow();
  }

  /**
   * Saves a point that holds all that the game has done, and blocks until it is durable. Call it
   * off the tick threads.
   */
  public void savePoint(String name) {
    saver.afterUnsaved(() -> world.savePoints().save(name) > 0);
    world.flush();
  }

  /**
   * Returns the world to a save point while the ticks go on. The blocks, containers, entities and
   * tags of loaded chunks follow, as do the time and weather. So that no item is doubled, each
   * player gets the inventory that they had at the point, which is empty if they came later.
   * Connected players keep their places, health and tags. It blocks, so call it off the tick
   * threads.
   *
   * @throws dev.worldstore.WorldStoreException if there is no such point, or the world cannot save
   */
  public SavePoints.Returned returnTo(String name) {
    return rollbacks.returnTo(name);
  }

  /**
   * Saves what is left, blocks until it is durable, and saves nothing more. Closing twice is
   * harmless.
   *
   * @throws dev.worldstore.WorldStoreException if the world cannot save it
   */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        saver.saveNow();
      } finally {
        saver.stop();
        world.removeListener(redraw);
        MinecraftServer.getGlobalEventHandler().removeChild(events);
      }
    }
  }
}
