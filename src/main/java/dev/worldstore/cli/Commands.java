package dev.worldstore.cli;

import dev.worldstore.cli.blocks.ApplyCommand;
import dev.worldstore.cli.blocks.GetCommand;
import dev.worldstore.cli.care.BackupCommand;
import dev.worldstore.cli.care.CompactCommand;
import dev.worldstore.cli.care.MigrateCommand;
import dev.worldstore.cli.care.RepairCommand;
import dev.worldstore.cli.care.RestoreCommand;
import dev.worldstore.cli.care.VerifyCommand;
import dev.worldstore.cli.demo.DemoCommand;
import dev.worldstore.cli.history.HistoryCommand;
import dev.worldstore.cli.history.RecordCommand;
import dev.worldstore.cli.history.RollbackCommand;
import dev.worldstore.cli.inspect.DiffCommand;
import dev.worldstore.cli.inspect.HashCommand;
import dev.worldstore.cli.inspect.LabCommand;
import dev.worldstore.cli.inspect.MapCommand;
import dev.worldstore.cli.inspect.SqlCommand;
import dev.worldstore.cli.slots.CreateCommand;
import dev.worldstore.cli.slots.DeleteCommand;
import dev.worldstore.cli.slots.InfoCommand;
import dev.worldstore.cli.slots.ListCommand;
import dev.worldstore.cli.slots.PointsCommand;
import dev.worldstore.cli.slots.ThumbnailCommand;
import dev.worldstore.cli.transfer.CopyCommand;
import dev.worldstore.cli.transfer.ExportCommand;
import dev.worldstore.cli.transfer.ImportCommand;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.HelpCommand;

/** Every command, in the order of the help. */
final class Commands {
  private Commands() {}

  private static Map<String, Supplier<Object>> all() {
    Map<String, Supplier<Object>> all = new LinkedHashMap<>();
    all.put("demo", DemoCommand::new);
    all.put("create", CreateCommand::new);
    all.put("list", ListCommand::new);
    all.put("info", InfoCommand::new);
    all.put("delete", DeleteCommand::new);
    all.put("apply", ApplyCommand::new);
    all.put("get", GetCommand::new);
    all.put("sql", SqlCommand::new);
    all.put("hash", HashCommand::new);
    all.put("history", HistoryCommand::new);
    all.put("rollback", RollbackCommand::new);
    all.put("points", PointsCommand::new);
    all.put("thumbnail", ThumbnailCommand::new);
    all.put("record", RecordCommand::new);
    all.put("import", ImportCommand::new);
    all.put("export", ExportCommand::new);
    all.put("map", MapCommand::new);
    all.put("migrate", MigrateCommand::new);
    all.put("lab", LabCommand::new);
    all.put("diff", DiffCommand::new);
    all.put("verify", VerifyCommand::new);
    all.put("backup", BackupCommand::new);
    all.put("restore", RestoreCommand::new);
    all.put("repair", RepairCommand::new);
    all.put("compact", CompactCommand::new);
    all.put("copy", CopyCommand::new);
    all.put("help", HelpCommand::new);
    return all;
  }

  /** Reading a command's annotations is slow, so all are made only for help or a suggestion. */
  static Map<String, Object> neededFor(String name) {
    Map<String, Supplier<Object>> all = all();
    if (all.containsKey(name) && !name.equals("help")) {
      all.keySet().removeIf(other -> !other.equals(name));
    }
    Map<String, Object> commands = new LinkedHashMap<>();
    all.forEach((key, factory) -> commands.put(key, factory.get()));
    return commands;
  }
}
