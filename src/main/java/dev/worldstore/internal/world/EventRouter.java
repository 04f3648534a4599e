package dev.worldstore.internal.world;

import dev.worldstore.Warning;
import dev.worldstore.internal.engine.Writer;
import dev.worldstore.internal.engine.queue.WriteQueue;
import dev.worldstore.internal.format.Effect;
import dev.worldstore.internal.format.Head;
import java.time.Duration;

/** Who hears of what happens in the queue and the owner.writer. */
record EventRouter(WorldOwner owner) implements WriteQueue.Listener, Writer.Events {
  @Override
  public void metadataCommitted(Effect.Meta write) {
    owner.names.apply(write);
  }

  @Override
  public void batchDue(Duration delay) {
    owner.writer.wakeWithin(delay);
    owner.status.watch();
  }

  @Override
  public void committed(Head head) {
    owner.care.committed(head);
  }

  @Override
  public void saved(Head head) {
    owner.replication.batchSaved();
    owner.care.saved(head);
  }

  @Override
  public void batchSaved(long bytes) {
    owner.status.batchSaved();
    owner.trimmer.batchSaved(bytes);
    owner.blindPuts.checkSoon();
  }

  @Override
  public void damageFound(String message, Throwable cause) {
    owner.care.damageFound();
    owner.notifier.warn(new Warning(Warning.Kind.DAMAGE_FOUND, message, cause));
  }

  @Override
  public void warn(Warning warning) {
    owner.notifier.warn(warning);
  }
}
