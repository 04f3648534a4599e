package dev.worldstore.internal.storage;

import java.util.List;

/** A database's unused space as one look found it, and the work that gives it back. */
public interface Space {
  /** Work that is done a little at a time, on the writer's thread. */
  interface Job {
    /** Does one short transaction; returns whether more is left. */
    boolean step();
  }

  /** Returns about the size that the database would have after the jobs. */
  long compactBytes();

  /** Returns the jobs, in order. None of them alters what any row holds. */
  List<Job> jobs();
}
