package dev.worldstore.minestom;

import dev.worldstore.Change;
import dev.worldstore.ChunkPos;
import dev.worldstore.SavePoints;
import dev.worldstore.World;
import dev.worldstore.WorldListener;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.instance.InstanceChunkLoadEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;

/**
 * Keeps instances in a world: their blocks with NBT, biomes, dropped items and players. What a tick
 * changes is committed at its end, whole, and no tick waits for the disk.
 *
 * <p>Any thread may call any method. Only those that say so block. Failures while saving or loading
 * go to Minestom's exception manager.
 */
public final class InstanceStore implements AutoCloseable {
  private final World world;
  private final Dimensions dimensions = new Dimensions();
  private final BlockNames blocks;
  private final BiomeLines biomes;
  private final DroppedItems items;
  private final TickSaver saver;
  private final EventNode<Event> events = EventNode.all("worldstore");
  private final AtomicBoolean closed = new AtomicBoolean();
  private final WorldListener redraw =
      new WorldListener() {
        @Override
        public void onChunksChanged(Set<ChunkPos> chunks) {
          dimensions.refresh(chunks);
        }
      };

  private InstanceStore(World world) {
    this.world = world;
    blocks = new BlockNames(world);
    biomes = new BiomeLines(world);
    items = new DroppedItems(world, dimensions);
    Players players = new Players(world, dimensions);
    saver = new TickSaver(world, new UnsavedBlocks(blocks, biomes), items, players);

    // Last, so that the game's own listeners have chosen the instance and given their starter kit.
    events.setPriority(Integer.MAX_VALUE);
    events.addListener(InstanceChunkLoadEvent.class, event -> dimensions.loaded(event.getChunk()));
    items.listen(events);
    players.listen(events);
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
    dimensions.add(new Dimension(world, number, instance, blocks, biomes, items, saver));
    return this;
  }

  /**
   * Runs an action whose block edits on this thread history credits to an actor. Otherwise an edit
   * is by the player who placed or broke the block, or by {@code server}.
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
   * Returns the world to a save point while the ticks go on. The blocks and dropped items of loaded
   * chunks follow, and their viewers see it; connected players keep their places and what they
   * hold. It blocks, so call it off the tick threads.
   *
   * @throws dev.worldstore.WorldStoreException if there is no such point, or the world cannot save
   */
  public SavePoints.Returned returnTo(String name) {
    return saver.whilePaused(
        () -> {
          SavePoints.Returned returned = world.savePoints().returnTo(name);
          items.reload(world, returned.records());
          return returned;
        });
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
