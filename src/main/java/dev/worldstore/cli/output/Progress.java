package dev.worldstore.cli.output;

import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * A progress bar on the error stream. Short work shows none. A terminal gets one line that is
 * redrawn and finally cleared; a log gets a new line every few seconds. Any thread may call it.
 */
public final class Progress implements AutoCloseable {
  public static final long UNKNOWN = -1;

  private static final int WIDTH = 78;
  private static final int REDRAW_MILLIS = 200;
  private static final Duration TERMINAL_DELAY = Duration.ofMillis(700);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(3);

  private final Terminal terminal;
  private final Object drawing = new Object();
  private final ProgressBar bar;
  private long dueNanos;
  private boolean closed;

  Progress(Terminal terminal, String task, long total) {
    this.terminal = terminal;
    this.dueNanos =
        System.nanoTime() + (terminal.interactive() ? TERMINAL_DELAY : LOG_INTERVAL).toNanos();
    this.bar =
        new ProgressBarBuilder()
            .setTaskName(Text.printable(task))
            .setInitialMax(total)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .continuousUpdate()
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
            .build();
  }

  public void advanceTo(long done) {
    bar.stepTo(done);
  }

  /** For work that learns its total as it goes. */
  public void advanceTo(long done, long total) {
    bar.maxHint(total).stepTo(done);
  }

  private void draw(String rendered) {
    synchronized (drawing) {
      if (closed || System.nanoTime() - dueNanos < 0) {
        return;
      }
      if (terminal.interactive()) {
        terminal.showStatus(rendered.strip());
      } else {
        terminal.note(rendered.strip());
        dueNanos = System.nanoTime() + LOG_INTERVAL.toNanos();
      }
    }
  }

  @Override
  public void close() {
    synchronized (drawing) {
      if (closed) {
        return;
      }
      closed = true;
      terminal.showStatus("");
    }
    bar.close();
  }
}
