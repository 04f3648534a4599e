package dev.worldstore.internal.engine;

import dev.worldstore.ChunkPos;
import dev.worldstore.RecordKey;
import dev.worldstore.Warning;
import dev.worldstore.WorldListener;
import dev.worldstore.internal.util.Threads;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the game's listeners, without ever running their code on the calling thread. */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger("dev.worldstore");
  private static final int MAX_WAITING_EVENTS = 1024;

  private final String slot;
  private final List<Channel> channels = new CopyOnWriteArrayList<>();

  public Notifier(String slot, List<Settings.Subscription> subscriptions) {
    this.slot = slot;
    subscriptions.forEach(this::add);
  }

  public void add(Settings.Subscription subscription) {
    channels.add(new Channel(subscription));
  }

  public void remove(WorldListener listener) {
    channels.removeIf(channel -> channel.subscription.listener().equals(listener));
  }

  public boolean hasListeners() {
    return !channels.isEmpty();
  }

  public void warn(Warning warning) {
    LOG.warn("World {}: {}", slot, warning.message());
    LOG.debug("The cause of that warning", warning.cause());
    publish(listener -> listener.onWarning(warning));
  }

  /** Adds to the chunks that each listener has yet to hear of, so that none is ever dropped. */
  public void chunksChanged(Collection<ChunkPos> chunks) {
    channels.forEach(channel -> channel.addChunks(chunks));
  }

  /** As {@link #chunksChanged}, for records. */
  public void recordsChanged(Collection<RecordKey> keys) {
    channels.forEach(channel -> channel.addRecords(keys));
  }

  /** Queues an event; a listener that is 1,024 behind loses its oldest. */
  public void publish(Consumer<WorldListener> event) {
    channels.forEach(channel -> channel.add(event));
  }

  private final class Channel {
    private final Settings.Subscription subscription;
    private final Deque<Consumer<WorldListener>> events = new ArrayDeque<>();
    private final Set<ChunkPos> chunks = new HashSet<>();
    private final Set<RecordKey> records = new HashSet<>();
    private boolean scheduled;

    Channel(Settings.Subscription subscription) {
      this.subscription = subscription;
    }

    synchronized void add(Consumer<WorldListener> event) {
      if (events.size() == MAX_WAITING_EVENTS) {
        events.removeFirst();
      }
      events.add(event);
      schedule();
    }

    synchronized void addChunks(Collection<ChunkPos> changed) {
      if (chunks.addAll(changed)) {
        schedule();
      }
    }

    synchronized void addRecords(Collection<RecordKey> changed) {
      if (records.addAll(changed)) {
        schedule();
      }
    }

    private void schedule() {
      if (!scheduled) {
        scheduled = true;
        // The game's executor may block, or run the task at once.
        Threads.CALLBACKS.execute(this::handOver);
      }
    }

    private void handOver() {
      try {
        subscription.executor().execute(this::deliver);
      } catch (Throwable e) {
        LOG.warn("World {}: a listener's executor refused an event", slot, e);
        synchronized (this) {
          scheduled = false;
        }
      }
    }

    private void deliver() {
      for (Consumer<WorldListener> event = next(); event != null; event = next()) {
        try {
          event.accept(subscription.listener());
        } catch (Throwable e) {
          LOG.warn("World {}: a listener threw", slot, e);
        }
      }
    }

    private synchronized @Nullable Consumer<WorldListener> next() {
      if (events.isEmpty() && !chunks.isEmpty()) {
        Set<ChunkPos> changed = Set.copyOf(chunks);
        chunks.clear();
        return listener -> listener.onChunksChanged(changed);
      }
      if (events.isEmpty() && !records.isEmpty()) {
        Set<RecordKey> changed = Set.copyOf(records);
        records.clear();
        return listener -> listener.onRecordsChanged(changed);
      }
      scheduled = !events.isEmpty();
      return events.poll();
    }
  }
}
