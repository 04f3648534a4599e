package dev.worldstore.cli.demo;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.WorldInfo;
import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Terminal;
import dev.worldstore.cli.output.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Play a small game, kill it, and check what it saved.",
      "Bots dig and build out of their inventories, at 20 ticks a second, in a process of their"
          + " own. It is killed without warning; the world is reopened and every item is counted."
    })
public final class DemoCommand extends Subcommand {
  private static final int MAX_SECONDS = 600;
  private static final String QUERY =
      "SELECT block, count(*) AS blocks FROM block_edits GROUP BY block ORDER BY blocks DESC";

  @Option(
      names = "--saves",
      paramLabel = "DIR",
      description =
          "Where to create the world, as demo, or else demo-2 and so on (default: saves).")
  Path folder = Path.of("saves");

  @Option(names = "--seconds", paramLabel = "N", description = "How long to play (default: 7).")
  int seconds = 7;

  @Override
  protected void run(Terminal terminal) throws IOException, InterruptedException {
    if (seconds < 1 || seconds > MAX_SECONDS) {
      throw wrongUsage("--seconds takes 1 to " + MAX_SECONDS);
    }
    Saves saves = Saves.in(folder);
    String slot = freeSlot(saves);
    Path world = folder.resolve(slot);
    say(
        terminal,
        "1. Play: %d bots dig, build and fill chests on generated hills, %d ticks a second, in %s",
        Game.BOTS.size(),
        Game.TICKS_A_SECOND,
        world);
    List<Tick> ticks;
    int count = seconds * Game.TICKS_A_SECOND;
    try (Progress progress = terminal.progress("Playing", count)) {
      ticks = DemoProcess.playAndKill(folder, slot, count, progress);
    }
    showTicks(terminal, ticks);

    Tick last = ticks.get(ticks.size() - 1);
    say(terminal, "");
    say(terminal, "2. Crash: the game's process is killed without warning");
    say(
        terminal,
        "   Its last words: revision %,d is committed, %,d is durable.",
        last.revision(),
        last.durableRevision());

    say(terminal, "");
    say(terminal, "3. Reopen, and count every item from what was saved");
    showAudit(terminal, Audit.of(saves, slot), last);
    try (World reopened = saves.openReadOnly(slot)) {
      WorldInfo info = reopened.info();
      say(
          terminal,
          "   world.db takes %s: %,d edits in %,d chunks, %d players, chests and sheep, and the journal.",
          Text.size(Files.size(world.resolve("world.db"))),
          info.edits(),
          info.editedChunks(),
          info.records());
    }

    Mischief.visit(saves, slot);
    say(terminal, "");
    say(
        terminal,
        "4. Overnight, one stranger tears down a house and another robs two chests. Find them:");
    say(terminal, "   worldstore lab %s", Text.shellWord(folder.toString()));

    say(terminal, "");
    say(terminal, "5. It is one SQLite file. Try:");
    say(
        terminal,
        "   sqlite3 -box %s \"%s\"",
        Text.shellWord(world.resolve("world.db").toString()),
        QUERY);
  }

  /** An earlier demo's world may have been worked on since, so it is never replaced. */
  private static String freeSlot(Saves saves) {
    String slot = "demo";
    for (int n = 2; saves.exists(slot); n++) {
      slot = "demo-" + n;
    }
    return slot;
  }

  private static void showTicks(Terminal terminal, List<Tick> ticks) {
    double[] millis = ticks.stream().mapToDouble(tick -> tick.nanos() / 1e6).sorted().toArray();
    say(
        terminal,
        "   %,d blocks dug or placed in %,d ticks.",
        ticks.stream().mapToLong(Tick::actions).sum(),
        ticks.size());
    say(
        terminal,
        "   Tick cost (bots and saving, from a cold start): median %.2f ms, p95 %.2f ms, worst %.2f ms, of %d ms.",
        millis[millis.length / 2],
        millis[(millis.length - 1) * 95 / 100],
        millis[millis.length - 1],
        1000 / Game.TICKS_A_SECOND);
  }

  private void showAudit(Terminal terminal, Audit audit, Tick last) {
    say(
        terminal,
        "   %-8s %8s %8s %8s %9s %11s %12s",
        "item",
        "given",
        "+ dug",
        "- built",
        "- carried",
        "- in chests",
        "= difference");
    for (Audit.Account account : audit.items()) {
      say(
          terminal,
          "   %-8s %,8d %,8d %,8d %,9d %,11d %,12d",
          account.item(),
          account.given(),
          account.dug(),
          account.built(),
          account.carried(),
          account.stored(),
          -account.surplus());
    }
    say(
        terminal,
        "   %d sheep wander between chunks that load and unload: %s",
        audit.sheep(),
        audit.sheep() == audit.headCount()
            ? "none came back from the dead."
            : "FAILED, there should be " + audit.headCount() + ".");
    boolean durable = audit.revision() >= last.durableRevision();
    say(
        terminal,
        "   %s",
        audit.balances() ? "No item was gained or lost." : "FAILED: items were gained or lost.");
    say(
        terminal,
        "   The world is at revision %,d: %s",
        audit.revision(),
        durable ? "every durable change survived." : "FAILED, durable changes are missing.");
    if (!durable || !audit.balances() || audit.sheep() != audit.headCount()) {
      markFailed();
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
  private static void say(Terminal terminal, String format, Object... args) {
    terminal.println(String.format(Locale.ROOT, format, args));
    terminal.flush();
  }
}
