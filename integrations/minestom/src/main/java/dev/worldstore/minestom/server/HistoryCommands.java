package dev.worldstore.minestom.server;

import dev.worldstore.BlockPos;
import dev.worldstore.Box;
import dev.worldstore.History;
import dev.worldstore.History.RollbackOption;
import dev.worldstore.RecordHistory;
import dev.worldstore.World;
import dev.worldstore.minestom.InstanceStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.CommandSender;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.CommandExecutor;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Player;

/**
 * {@code /history} and {@code /rollback}. Both work off the tick, and answer when they are done.
 */
final class HistoryCommands {
  private static final int LINES = 10;
  private static final int NEARBY = 8;

  /** Building uses items up and digging makes them, so those shortfalls are not worth a line. */
  private static final Map<RecordHistory.Reason, String> SHORTFALLS =
      Map.of(
          RecordHistory.Reason.SPENT, "%s %s are no longer in %s.",
          RecordHistory.Reason.FULL, "%s %s do not fit into %s.",
          RecordHistory.Reason.GONE, "%s %s came from %s, which is gone.",
          RecordHistory.Reason.REMOVED, "%s %s went away with %s.",
          RecordHistory.Reason.PICKED_UP, "%s %s from a broken chest may be in %s.");

  private final World world;
  private final InstanceStore store;

  private HistoryCommands(World world, InstanceStore store) {
    this.world = world;
    this.store = store;
  }

  static void install(World world, InstanceStore store, Predicate<String> isOperator) {
    HistoryCommands commands = new HistoryCommands(world, store);
    MinecraftServer.getCommandManager().register(commands.history(), commands.rollback(isOperator));
  }

  private Command history() {
    Command command = new Command("history");
    var block = ArgumentType.RelativeBlockPosition("block");
    command.setDefaultExecutor((sender, context) -> sender.sendMessage("Usage: /history [X Y Z]"));
    command.addSyntax(
        (sender, context) -> {
          if (sender instanceof Player player) {
            list(sender, around(player.getPosition(), NEARBY));
          }
        });
    command.addSyntax(
        (sender, context) -> list(sender, around(context.get(block).fromSender(sender), 0)), block);
    return command;
  }

  private static Box around(Point at, int radius) {
    Point low = at.sub(radius);
    Point high = at.add(radius);
    return Box.of(
        low.blockX(), low.blockY(), low.blockZ(), high.blockX(), high.blockY(), high.blockZ());
  }

  private void list(CommandSender sender, Box box) {
    answer(
        sender,
        history -> {
          List<History.Edit> edits =
              history
                  .page(History.Filter.all().in(box), History.Order.NEWEST_FIRST, null, LINES)
                  .edits();
          return edits.isEmpty()
              ? List.of("No edits here.")
              : edits.reversed().stream().map(HistoryCommands::describe).toList();
        });
  }

  private static String describe(History.Edit edit) {
    BlockPos at = edit.position();
    return "%s %s at %s %s %s: %s -> %s"
        .formatted(
            edit.time().truncatedTo(ChronoUnit.SECONDS),
            edit.actor(),
            at.x(),
            at.y(),
            at.z(),
            Objects.requireNonNullElse(edit.oldBlock(), "(original)"),
            Objects.requireNonNullElse(edit.newBlock(), "(original)"));
  }

  private Command rollback(Predicate<String> isOperator) {
    Command command = new Command("rollback");
    var actor = ArgumentType.String("player");
    var force = ArgumentType.Literal("force");
    var minutes = ArgumentType.Integer("minutes").min(1);
    command.setDefaultExecutor(
        (sender, context) -> sender.sendMessage("Usage: /rollback PLAYER [MINUTES] [force]"));
    CommandExecutor executor =
        (sender, context) -> {
          if (!(sender instanceof Player player) || !isOperator.test(player.getUsername())) {
            sender.sendMessage("Only an operator may roll back.");
            return;
          }
          History.Filter all = History.Filter.all().by(context.get(actor));
          History.Filter filter =
              context.has(minutes)
                  ? all.since(Instant.now().minus(Duration.ofMinutes(context.get(minutes))))
                  : all;
          RollbackOption[] options =
              context.has(force)
                  ? new RollbackOption[] {RollbackOption.ITEMS, RollbackOption.FORCE}
                  : new RollbackOption[] {RollbackOption.ITEMS};
          // An actor of its own, so that it can be undone without the operator's other edits.
          String as = "rollback-" + player.getUsername();
          answer(
              sender,
              history -> describe(store.rollback(history.resolve(filter), as, options).join()));
        };
    command.addSyntax(executor, actor);
    command.addSyntax(executor, actor, force);
    command.addSyntax(executor, actor, minutes);
    command.addSyntax(executor, actor, minutes, force);
    return command;
  }

  private static List<String> describe(History.Rollback result) {
    List<String> lines = new ArrayList<>();
    lines.add("Restored " + result.restored() + " blocks.");
    lines.add("Returned " + result.itemsReturned() + " items.");
    result.shortfalls().stream()
        .filter(each -> SHORTFALLS.containsKey(each.reason()))
        .limit(LINES)
        .map(
            each ->
                String.format(
                    Objects.requireNonNull(SHORTFALLS.get(each.reason())),
                    each.count(),
                    each.item(),
                    each.key()))
        .forEach(lines::add);
    if (result.kept() > 0) {
      lines.add(
          "Kept "
              + result.kept()
              + " that others have changed since, which force would overwrite: "
              + result.keptByActor().keySet().stream()
                  .limit(LINES)
                  .collect(Collectors.joining(", ")));
    }
    if (!result.isComplete()) {
      lines.add("Older edits are no longer in the history, and still stand.");
    }
    return lines;
  }

  /** It starts in the next tick, when this one's edits are committed. */
  private void answer(CommandSender sender, Function<History, List<String>> work) {
    MinecraftServer.getSchedulerManager()
        .scheduleNextTick(
            () -> {
              var unused =
                  world
                      .readAsync(open -> work.apply(open.history()))
                      .exceptionally(failure -> List.of("That failed: " + failure.getMessage()))
                      .thenAccept(lines -> lines.forEach(sender::sendMessage));
            });
  }
}
