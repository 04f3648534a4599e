package dev.worldstore.minestom;

import dev.worldstore.ChunkPos;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.instance.InstanceChunkLoadEvent;
import net.minestom.server.event.instance.InstanceChunkUnloadEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import org.jspecify.annotations.Nullable;

/** The instances that one world is attached to. Thread-safe. */
final class Dimensions {
  private final Map<Integer, Dimension> byNumber = new ConcurrentHashMap<>();

  void add(Dimension dimension) {
    if (byNumber.putIfAbsent(dimension.number, dimension) != null) {
      throw new IllegalArgumentException(
          "Dimension " + dimension.number + " has an instance already");
    }
    dimension.install();
  }

  @Nullable Dimension get(int number) {
    return byNumber.get(number);
  }

  @Nullable Dimension of(@Nullable Instance instance) {
    return instance instanceof InstanceContainer container
            && container.getChunkLoader() instanceof Dimension dimension
            && dimension.equals(get(dimension.number))
        ? dimension
        : null;
  }

  void listen(EventNode<Event> events) {
    events.addListener(
        InstanceChunkLoadEvent.class, event -> tell(event.getChunk(), Dimension::published));
    events.addListener(
        InstanceChunkUnloadEvent.class, event -> tell(event.getChunk(), Dimension::unloading));
  }

  private void tell(Chunk chunk, BiConsumer<Dimension, Column> listener) {
    Dimension dimension = of(chunk.getInstance());
    Column column = SavedChunk.columnOf(chunk);
    if (dimension != null && column != null) {
      listener.accept(dimension, column);
    }
  }

  void refresh(Set<ChunkPos> chunks) {
    chunks.stream()
        .map(Column.Key::of)
        .distinct()
        .forEach(
            key -> {
              Dimension dimension = get(key.dimension());
              if (dimension != null) {
                dimension.refresh(key);
              }
            });
  }
}
