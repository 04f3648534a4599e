package dev.worldstore.testkit;

import dev.worldstore.World;
import dev.worldstore.WorldOptions;
import dev.worldstore.WorldSpec;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a fresh world, as a parameter of the type {@link World} or {@link TestWorld}. A
 * test and its {@code @BeforeEach} and {@code @AfterEach} methods share it, and tests may run in
 * parallel. Use it with {@code @ExtendWith}, or with {@code @RegisterExtension} to give options.
 *
 * <p><b>Threads.</b> JUnit calls it, on any thread.
 *
 * <p><b>Blocking.</b> It creates and closes worlds, and so blocks on the disk.
 *
 * <p><b>Failures.</b> A world that cannot be opened or closed fails its test.
 */
public final class WorldExtension implements ParameterResolver, AfterEachCallback {
  private final WorldSpec spec;
  private final WorldOptions options;

  /** Makes worlds with seed 0, the generator {@code test} and the default options. */
  public WorldExtension() {
    this(TestWorld.SPEC, WorldOptions.defaults());
  }

  /** Makes worlds as the game does. */
  public WorldExtension(WorldSpec spec, WorldOptions options) {
    this.spec = spec;
    this.options = options;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return context.getTestMethod().isPresent() && (type == World.class || type == TestWorld.class);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    TestWorld test =
        store(context)
            .getOrComputeIfAbsent(this, unused -> new TestWorld(spec, options), TestWorld.class);
    return parameter.getParameter().getType() == World.class ? test.world() : test;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestWorld test = store(context).remove(this, TestWorld.class);
    if (test != null) {
      test.close();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(WorldExtension.class));
  }
}
