package dev.worldstore.minestom.server;

import dev.worldstore.WorldStoreException;
import dev.worldstore.minestom.InstanceStore;
import java.util.function.Predicate;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.Player;

/** {@code /arena save} and {@code /arena reset}. Both work off the tick, and answer when done. */
final class ArenaCommand {
  private static final String POINT = "arena";

  private ArenaCommand() {}

  static void install(InstanceStore store, Predicate<String> isOperator) {
    Command command = new Command("arena");
    var action = ArgumentType.Word("action").from("save", "reset");
    command.setDefaultExecutor((sender, context) -> sender.sendMessage("Usage: /arena save|reset"));
    command.addSyntax(
        (sender, context) -> {
          if (sender instanceof Player player && isOperator.test(player.getUsername())) {
            String chosen = context.get(action);
            Thread.startVirtualThread(() -> sender.sendMessage(run(store, chosen)));
          } else {
            sender.sendMessage("Only an operator may save or reset the arena.");
          }
        },
        action);
    MinecraftServer.getCommandManager().register(command);
  }

  private static String run(InstanceStore store, String action) {
    try {
      if (action.equals("save")) {
        store.savePoint(POINT);
        return "Saved the arena.";
      }
      return "Reset " + store.returnTo(POINT).chunks().size() + " sections of the arena.";
    } catch (WorldStoreException e) {
      return "That failed: " + e.getMessage();
    }
  }
}
