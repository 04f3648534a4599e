package dev.worldstore.bench.store;

import dev.worldstore.bench.workload.Keys;
import dev.worldstore.bench.workload.RunEdits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Gives a peer what worldstore has: a writer thread, batches that grow under load up to half of the
 * queue, and one sync for each. Its queue holds at least as many edits as worldstore's.
 */
final class WriteBehind extends RunEdits implements Store {
  private static final long QUEUE_WEIGHT = 32 << 20;
  private static final int EDIT_WEIGHT = 12;
  private static final long DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final class Waiting {
    final long startNanos = System.nanoTime();
    Batch batch;
    long weight;
  }

  private final Peer peer;
  private final Thread writer = new Thread(this::write, "peer-writer");
  private final LongArrayList chunks = new LongArrayList();
  private final IntArrayList runs = new IntArrayList();
  private final Deque<Waiting> queue = new ArrayDeque<>();
  private long changeWeight;
  private long queueWeight;
  private Waiting open;
  private boolean closed;
  private Throwable failure;

  WriteBehind(Peer peer) {
    this.peer = peer;
    writer.start();
  }

  @Override
  protected void add(long chunk, int run) {
    chunks.add(chunk);
    runs.add(run);
    int length = Keys.runEnd(run) - Keys.runStart(run);
    changeWeight += length == 1 ? EDIT_WEIGHT : length;
  }

  @Override
  public synchronized void commit() {
    awaitAtMost(Math.max(0, QUEUE_WEIGHT - changeWeight));
    if (open == null) {
      open = new Waiting();
      open.batch = peer.newBatch();
      queue.add(open);
      notifyAll();
    }
    for (int i = 0; i < runs.size(); i++) {
      open.batch.add(chunks.getLong(i), runs.getInt(i));
    }
    open.weight += changeWeight;
    queueWeight += changeWeight;
    if (open.weight >= QUEUE_WEIGHT / 2) {
      seal();
    }
    chunks.clear();
    runs.clear();
    changeWeight = 0;
  }

  @Override
  public synchronized void flush() {
    seal();
    awaitAtMost(0);
  }

  private void seal() {
    open = null;
    notifyAll();
  }

  private void awaitAtMost(long weight) {
    try {
      while (queueWeight > weight && failure == null) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    if (failure != null) {
      throw new IllegalStateException("The peer's writer failed", failure);
    }
  }

  private void write() {
    try {
      for (Waiting next = take(); next != null; next = take()) {
        peer.save(next.batch);
        synchronized (this) {
          queueWeight -= next.weight;
          notifyAll();
        }
      }
    } catch (Throwable e) {
      synchronized (this) {
        failure = e;
        notifyAll();
      }
    }
  }

  private synchronized Waiting take() throws InterruptedException {
    while (queue.isEmpty() && !closed) {
      wait();
    }
    while (open != null && queue.size() == 1) {
      long left = open.startNanos + DELAY_NANOS - System.nanoTime();
      if (left > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } else {
        open = null;
      }
    }
    return queue.poll();
  }

  @Override
  public int load(long chunk, int[] cells) throws Exception {
    return peer.load(chunk, cells);
  }

  @Override
  public long settledBytes() throws Exception {
    return peer.settledBytes();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      seal();
    }
    try {
      writer.join();
      peer.close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
