package dev.worldstore;

import dev.worldstore.internal.change.OperationDefinition;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.folder.ArchiveCare;
import dev.worldstore.internal.folder.FolderSaves;
import dev.worldstore.internal.postgres.PostgresSaves;
import dev.worldstore.internal.record.JsonTrees;
import dev.worldstore.internal.record.PlayerRecords;
import dev.worldstore.internal.record.RecordDefinition;
import dev.worldstore.internal.world.OpenWorlds;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The one place where the API calls its implementation. */
final class Implementation {
  private Implementation() {}

  static Saves inFolder(Path folder) {
    return new FolderSaves(folder);
  }

  static Saves inDatabase(DataSource postgres) {
    return PostgresSaves.of(postgres);
  }

  static Saves inDatabase(String jdbcUrl) {
    return PostgresSaves.of(jdbcUrl);
  }

  static Runnable watchOpenWorlds(Function<World, Runnable> watcher) {
    return OpenWorlds.watch(watcher);
  }

  static Archive archive(URI uri) {
    return new ArchiveCare(uri);
  }

  static WorldOptions defaultOptions() {
    return Settings.DEFAULTS;
  }

  static <T> RecordType<T> jsonType(String name, int version, Class<T> valueClass) {
    return RecordDefinition.json(name, version, valueClass);
  }

  static <T> RecordType<T> binaryType(String name, int version, RecordCodec<T> codec) {
    return RecordDefinition.binary(name, version, codec);
  }

  static RecordType<byte[]> bytesType(String name, int version) {
    return RecordDefinition.bytes(name, version);
  }

  static RecordType<Player> playerType(PlayerRules rules, int version) {
    return PlayerRecords.type(rules, version);
  }

  static OperationType operationType(int code, String name) {
    return OperationDefinition.of(code, name);
  }

  static @Nullable Object asLoaded(@Nullable Object json) {
    return JsonTrees.asLoaded(json);
  }
}
