package dev.worldstore.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.Seed;
import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.EventDispatcher;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.player.GameProfile;
import net.minestom.server.network.player.PlayerConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A Minestom process with no socket, which the test ticks, on stone below y = 0. */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
abstract class Game {
  private static final WorldSpec SPEC = WorldSpec.of(Seed.parse("0"), "stone", 1);

  final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final List<Player> players = new CopyOnWriteArrayList<>();

  @TempDir Path saves;
  WorldOptions options = WorldOptions.defaults();
  World world;
  InstanceContainer instance;
  InstanceStore store;

  @BeforeAll
  static void startMinestom() {
    System.setProperty("minestom.inside-test", "true");
    System.setProperty("minestom.chunk-view-distance", "1");
    if (MinecraftServer.process() == null) {
      MinecraftServer.init();
      MinecraftServer.process().dispatcher().start();
    }
  }

  @BeforeEach
  void start() {
    MinecraftServer.getExceptionManager().setExceptionHandler(failures::add);
    attach(Saves.in(saves).openOrCreate("w", SPEC, options));
  }

  void attach(World opened) {
    world = opened;
    instance = newInstance();
    store = InstanceStore.attach(world, instance);
  }

  @AfterEach
  void stop() {
    store.close();
    world.close();
    players.stream().filter(player -> !player.isRemoved()).forEach(Player::remove);
    players.clear();
    for (Instance each : List.copyOf(MinecraftServer.getInstanceManager().getInstances())) {
      MinecraftServer.getInstanceManager().unregisterInstance(each);
    }
    assertThat(failures).isEmpty();
  }

  void restart() {
    stop();
    start();
  }

  InstanceContainer newInstance() {
    InstanceContainer created = MinecraftServer.getInstanceManager().createInstanceContainer();
    created.setGenerator(unit -> unit.modifier().fillHeight(-64, 0, Block.STONE));
    return created;
  }

  static void tick() {
    MinecraftServer.process().ticker().tick(System.nanoTime());
  }

  static void tickUntil(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      tick();
      LockSupport.parkNanos(2_000_000);
    }
  }

  Chunk load(int x, int z) {
    return instance.loadChunk(x, z).join();
  }

  Block blockAt(int x, int y, int z) {
    load(x >> 4, z >> 4);
    return instance.getBlock(x, y, z);
  }

  List<String> rows(String sql) {
    List<String> rows = new ArrayList<>();
    world.query(
        sql,
        Duration.ofMinutes(1),
        row -> rows.add(row.stream().map(String::valueOf).collect(Collectors.joining("|"))));
    return rows;
  }

  static UUID idOf(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
  }

  /** Takes a player through Minestom's configuration, off the tick, and spawns them. */
  Player join(String name) {
    Connection connection = new Connection();
    Player player =
        MinecraftServer.getConnectionManager()
            .createPlayer(connection, new GameProfile(idOf(name), name));
    players.add(player);
    player.setRespawnPoint(new Pos(8, 0, 8));
    var event = new AsyncPlayerConfigurationEvent(player, true);
    var configured =
        CompletableFuture.runAsync(() -> EventDispatcher.call(event), Thread::startVirtualThread);
    tickUntil(configured::isDone);
    configured.join();
    if (player.isOnline()) {
      connection.setClientState(ConnectionState.PLAY);
      connection.setServerState(ConnectionState.PLAY);
      player.setPendingOptions(event.getSpawningInstance(), false);
      MinecraftServer.getConnectionManager().transitionConfigToPlay(player);
      tickUntil(() -> player.getInstance() != null);
    }
    return player;
  }

  private static final class Connection extends PlayerConnection {
    @Override
    public void sendPacket(SendablePacket packet) {}

    @Override
    public SocketAddress getRemoteAddress() {
      return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }
  }
}
