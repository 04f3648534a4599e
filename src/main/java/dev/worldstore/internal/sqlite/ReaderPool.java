package dev.worldstore.internal.sqlite;

import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.jdbc.SqlTransaction;
import dev.worldstore.internal.util.Deadline;
import dev.worldstore.internal.util.Task;
import dev.worldstore.internal.util.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The reading connections of one world, on a stack. A reader that finds none opens one on its own
 * thread. HikariCP would start a thread for that in every world.
 */
final class ReaderPool implements AutoCloseable {
  private static final int USUAL_CONNECTIONS = 8;
  private static final Duration PATIENCE = Duration.ofMillis(50);
  private static final Duration IDLE_TIME = Duration.ofMinutes(1);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  /** A connection, and the state of the file that it was opened on, if it takes no locks. */
  private record Reader(Session session, @Nullable String unlockedState) {}

  private final SqliteFile file;
  private final SqliteFile.Access access;
  private final Consumer<WorldStoreException.Damaged> damageFound;
  private final Deque<Reader> idle = new ArrayDeque<>();
  private final Task trims = new Task(Threads.MAINTENANCE, this::closeUnused);
  private int lent;
  private int unused;
  private boolean trimDue;
  private Deadline nextExtra = Deadline.after(Duration.ZERO);
  private boolean closed;

  ReaderPool(
      SqliteFile file,
      SqliteFile.Access access,
      Consumer<WorldStoreException.Damaged> damageFound) {
    this.file = file;
    this.damageFound = damageFound;
    this.access = access;
  }

  SqlTransaction begin() {
    Reader reader = borrow();
    try {
      // A connection without locks notices no change, so it is replaced once a game has run.
      String state = file.unlockedState(access);
      if (reader != null && !Objects.equals(state, reader.unlockedState)) {
        SqliteFile.close(reader.session);
        reader = null;
      }
      if (reader == null) {
        reader = new Reader(file.open(access, damageFound), state);
      }
      reader.session.update("BEGIN");
      Reader begun = reader;
      return new SqlTransaction(begun.session, () -> end(begun));
    } catch (Throwable e) {
      discard(reader);
      throw e;
    }
  }

  /**
   * Returns an idle connection, or null if the caller is to open one. Past the usual number it
   * first waits a moment for one to come back, but no longer: slow exports may keep them all.
   */
  private synchronized @Nullable Reader borrow() {
    while (!closed && idle.isEmpty() && lent >= USUAL_CONNECTIONS) {
      boolean freed =
          Deadline.after(PATIENCE)
              .await(this, () -> closed || !idle.isEmpty() || lent < USUAL_CONNECTIONS);
      if (!freed && nextExtra.hasPassed()) {
        nextExtra = Deadline.after(PATIENCE);
        break;
      }
    }
    if (closed) {
      throw new IllegalStateException("The world in " + file.path() + " is closed");
    }
    lent++;
    Reader reader = idle.poll();
    unused = Math.min(unused, idle.size());
    return reader;
  }

  private void end(Reader reader) {
    if (!keep(reader)) {
      discard(reader);
    }
    if (file.hasChangedSince(reader.unlockedState)) {
      throw new WorldStoreException("A game began to write to " + file.path() + "; read it again");
    }
  }

  private synchronized boolean keep(Reader reader) {
    if (!closed) {
      lent--;
      idle.push(reader);
      notify();
      trimLater();
    }
    return !closed;
  }

  private void discard(@Nullable Reader reader) {
    if (reader != null) {
      SqliteFile.close(reader.session);
    }
    synchronized (this) {
      lent--;
      notifyAll();
    }
  }

  private void trimLater() {
    if (!trimDue && idle.size() > 1) {
      trimDue = true;
      unused = idle.size();
      trims.runWithin(IDLE_TIME);
    }
  }

  /** Closes the connections that stayed at the bottom of the stack for a whole period, but one. */
  private void closeUnused() {
    List<Reader> surplus = new ArrayList<>();
    synchronized (this) {
      while (surplus.size() < unused && idle.size() > 1) {
        surplus.add(idle.removeLast());
      }
      lent += surplus.size();
      trimDue = false;
      trimLater();
    }
    surplus.forEach(this::discard);
  }

  /** Waits a little for the reads under way, so that the file is left with no connection. */
  @Override
  public synchronized void close() {
    closed = true;
    trims.stop();
    notifyAll();
    idle.forEach(reader -> SqliteFile.close(reader.session));
    idle.clear();
    if (!Deadline.after(CLOSE_WAIT).await(this, () -> lent == 0)) {
      LoggerFactory.getLogger("dev.worldstore")
          .warn("{} is being closed during a read", file.path());
    }
  }
}
