package dev.worldstore.internal.history;

import org.jspecify.annotations.Nullable;

/** Items that went from one record to another. */
final class Transfer {
  /** What an earlier rollback left unpaid, and this one is not asked to try again. */
  record OldDebt(long notedAt, boolean stuck) {}

  final Leg loss;
  final Leg gain;
  final long count;
  final @Nullable OldDebt oldDebt;

  Transfer(Leg loss, Leg gain, long count, @Nullable OldDebt oldDebt) {
    this.loss = loss;
    this.gain = gain;
    this.count = count;
    this.oldDebt = oldDebt;
  }

  /**
   * An old debt is paid only with items that had left the debtor by then, not with later earnings.
   */
  boolean mayBePaidWith(Lot lot) {
    return oldDebt == null || lot.leftBefore(oldDebt.notedAt);
  }
}
