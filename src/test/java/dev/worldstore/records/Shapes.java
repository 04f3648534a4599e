package dev.worldstore.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.BlockPos;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Makes up classes such as games have, compiles them, and makes up values of them. */
final class Shapes implements AutoCloseable {
  /** A declared type, and what makes its values. */
  record Shape(String source, Supplier<Object> values) {}

  private static final String TEXT =
      "a \"\\/\0\n{[.é" + (char) 0xd83d + (char) 0xde00 + (char) 0x2028;

  private final Random random;
  private final StringBuilder source = new StringBuilder();
  private final List<Shape> classes = new ArrayList<>();
  private final List<Shape> scalars = new ArrayList<>();
  private final List<Shape> keys = new ArrayList<>();
  private final Map<String, Object> lastMade = new HashMap<>();
  private final URLClassLoader loader;
  private int depth;
  private boolean mayGoWrong;
  private boolean doubtful;

  Shapes(long seed, int count, Path folder) throws IOException {
    random = new Random(seed);
    addScalars();
    source.append("import java.math.*; import java.time.*; import java.util.*;\n");
    source.append("import java.util.concurrent.atomic.*; import dev.worldstore.BlockPos;\n");
    source.append("enum Tool { AXE, HOE { public String toString() { return \"?\"; } } }\n");
    source.append("record Cell(int x, String name, Tool tool) {}\n");
    for (int i = 0; i < count; i++) {
      classes.add(random.nextInt(5) == 0 ? family("C" + i) : concrete("C" + i, ""));
    }
    Path file = Files.writeString(folder.resolve("Shapes.java"), source);
    String path = System.getProperty("java.class.path");
    String[] arguments = {"-proc:none", "-nowarn", "-cp", path, file.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
  }

  List<Shape> classes() {
    return classes;
  }

  /** Makes a value; if it {@code mayGoWrong}, perhaps with a part that need not be accepted. */
  Object make(Shape shape, boolean mayGoWrong) {
    this.mayGoWrong = mayGoWrong;
    doubtful = false;
    lastMade.clear();
    return shape.values.get();
  }

  /** Returns whether the last value has such a part. */
  boolean isDoubtful() {
    return doubtful;
  }

  private boolean goesWrong() {
    boolean now = mayGoWrong && !doubtful && random.nextInt(3) == 0;
    doubtful |= now;
    return now;
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Shape oneOf(List<Shape> shapes) {
    return shapes.get(random.nextInt(shapes.size()));
  }

  private void scalar(String type, Supplier<Object> values) {
    scalars.add(new Shape(type, values));
  }

  private void key(String type, Supplier<Object> values) {
    scalar(type, values);
    keys.add(new Shape(type, values));
  }

  private void addScalars() {
    scalar("String", () -> text(TEXT));
    keys.add(new Shape("String", () -> text(TEXT.substring(0, 10))));
    key("Character", () -> TEXT.charAt(random.nextInt(10)));
    key("Byte", () -> (byte) random.nextInt());
    key("Integer", random::nextInt);
    key("Long", () -> oneOf(5L, Long.MIN_VALUE, random.nextLong()));
    key("Boolean", random::nextBoolean);
    key("Double", this::fraction);
    scalar("Float", () -> oneOf(Float.NaN, -0f, Float.intBitsToFloat(random.nextInt())));
    key("UUID", () -> new UUID(random.nextLong(), random.nextLong()));
    key("Tool", this::tool);
    key("Cell", () -> create("Cell", random.nextInt(3), text(TEXT.substring(0, 10)), tool()));
    key("BlockPos", () -> BlockPos.of(random.nextInt(), 64, random.nextInt(3)));
    key(
        "BigDecimal",
        () -> BigDecimal.valueOf(oneOf(0L, 1500L, random.nextLong()), random.nextInt(-9, 30)));
    scalar("BigInteger", () -> new BigInteger(random.nextInt(200), random));
    key("Instant", () -> oneOf(Instant.MAX, Instant.MIN, time().toInstant()));
    key("ZonedDateTime", this::time);
    key("LocalDate", () -> oneOf(LocalDate.MIN, LocalDate.MAX, time().toLocalDate()));
    scalar("OffsetDateTime", () -> time().toOffsetDateTime());
    scalar("OffsetTime", () -> time().toOffsetDateTime().toOffsetTime());
    scalar("LocalDateTime", () -> time().toLocalDateTime());
    scalar("LocalTime", () -> time().toLocalTime());
    scalar("ZoneId", () -> time().getZone());
    scalar("Year", () -> Year.from(time()));
    scalar("YearMonth", () -> YearMonth.from(time()));
    scalar("MonthDay", () -> MonthDay.from(time()));
    scalar("Period", () -> Period.of(random.nextInt(), -14, 0));
    scalar(
        "Duration",
        () -> Duration.ofSeconds(oneOf(0L, -1L, random.nextLong()), random.nextInt(999)));
    scalar("BitSet", () -> BitSet.valueOf(random.longs(oneOf(0, 2, 40)).toArray()));
    scalar("AtomicLong", () -> new AtomicLong(random.nextLong()));
    scalar("AtomicBoolean", () -> new AtomicBoolean(random.nextBoolean()));
    scalar("AtomicIntegerArray", () -> new AtomicIntegerArray(random.ints(2).toArray()));
    scalar("OptionalDouble", () -> oneOf(OptionalDouble.empty(), OptionalDouble.of(fraction())));
    scalar("double[]", () -> new double[] {fraction(), fraction()});
    scalar("byte[]", () -> new BigInteger(40, random).toByteArray());
    scalar("char[]", () -> text(TEXT).toCharArray());
    scalar("EnumSet<Tool>", this::tools);
    scalar("EnumMap<Tool, Integer>", this::toolCounts);
    scalar("Object", this::anything);
    scalar("Number", () -> goesWrong() ? oneOf(5L, 1f, BigDecimal.TEN, (short) 1) : (Object) 1.0);
    scalar("Set<String>", () -> sorted(goesWrong() ? Comparator.reverseOrder() : null));
    scalar("Collection<String>", () -> goesWrong() ? Set.of("a") : List.of("b", "a"));
    scalar(
        "Queue<Integer>",
        () -> goesWrong() ? new PriorityQueue<>(List.of(2, 1)) : new ArrayDeque<>(List.of(2, 1)));
    scalar("Random", () -> goesWrong() ? new Random(1) : null);
  }

  private Object anything() {
    return goesWrong()
        ? oneOf(
            5L,
            1f,
            'c',
            Double.NaN,
            BigInteger.ONE,
            tool(),
            Set.of(1),
            Map.of(1, 2),
            new int[1],
            List.of(new UUID(1, 2)))
        : oneOf("text", 5, 1L << 40, -0.0, 1e20, true, List.of(1, List.of()), Map.of("a", 2.0));
  }

  private String text(String alphabet) {
    return random
        .ints(random.nextInt(6), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private double fraction() {
    return oneOf(
        Double.NaN, -0.0, Double.NEGATIVE_INFINITY, Double.longBitsToDouble(random.nextLong()));
  }

  private ZonedDateTime time() {
    // The last is the second half past two of a night on which the clocks went back.
    long second = oneOf(random.nextLong() >> 12, (long) random.nextInt(), 1_729_992_600L);
    return Instant.ofEpochSecond(second, oneOf(0, 120_000_000, 1))
        .atZone(
            ZoneId.of(
                oneOf("Europe/Berlin", "Pacific/Kiritimati", "UTC", "Z", "-03:30:15", "GMT+2")));
  }

  private Set<String> sorted(Comparator<String> order) {
    Set<String> set = new TreeSet<>(order);
    set.addAll(List.of("b", "a", text("abc")));
    return random.nextBoolean() || order != null ? set : Collections.unmodifiableSet(set);
  }

  private Object tool() {
    return oneOf(load("Tool").getEnumConstants());
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private Object tools() {
    return random.nextBoolean() ? EnumSet.noneOf((Class) load("Tool")) : EnumSet.of((Enum) tool());
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private Object toolCounts() {
    Map counts = new EnumMap(load("Tool"));
    several(this::tool).forEach(tool -> counts.put(tool, 1));
    return counts;
  }

  private List<Object> several(Supplier<Object> values) {
    List<Object> list = new ArrayList<>();
    for (int left = depth > 3 ? 0 : random.nextInt(4); left > 0; left--) {
      list.add(values.get());
    }
    return list;
  }

  /** Makes up a field's type, from the scalars and the classes so far. */
  @SuppressWarnings("JdkObsolete") // Games do declare it.
  private Shape type(int nesting) {
    if (nesting > 2 || random.nextInt(5) < 3) {
      return classes.isEmpty() || random.nextInt(3) > 0 ? oneOf(scalars) : oneOf(classes);
    }
    Shape inner = type(nesting + 1);
    Shape key = oneOf(keys);
    String of = "<" + inner.source + ">";
    Supplier<List<Object>> list = () -> several(inner.values);
    return switch (random.nextInt(7)) {
      case 0 ->
          new Shape("List" + of, () -> oneOf(Collections.unmodifiableList(list.get()), list.get()));
      case 1 -> new Shape("LinkedList" + of, () -> new LinkedList<>(list.get()));
      case 2 ->
          new Shape("Set<" + key.source + ">", () -> new LinkedHashSet<>(several(key.values)));
      case 3 -> new Shape("Deque<" + key.source + ">", () -> new ArrayDeque<>(several(key.values)));
      case 5 ->
          new Shape(
              "AtomicReferenceArray" + of, () -> new AtomicReferenceArray<>(list.get().toArray()));
      case 4 -> new Shape("Optional" + of, () -> optional(inner));
      default -> new Shape("Map<" + key.source + ", " + inner.source + ">", () -> map(key, inner));
    };
  }

  private Object optional(Shape inner) {
    Object held = inner.values.get();
    boolean outerEmpty = held == null || random.nextInt(4) == 0;
    doubtful |=
        inner.source.startsWith("Optional")
            && (outerEmpty || Optional.empty().equals(held) || OptionalDouble.empty().equals(held));
    return outerEmpty ? Optional.empty() : Optional.of(held);
  }

  private Object map(Shape key, Shape value) {
    Map<Object, Object> map = new LinkedHashMap<>();
    several(key.values).forEach(each -> map.put(each, value.values.get()));
    return map;
  }

  private Shape family(String name) {
    source.append("sealed interface ").append(name).append(" {}\n");
    List<Shape> members = List.of(concrete(name + "A", name), concrete(name + "B", name));
    return new Shape(name, () -> oneOf(members).values.get());
  }

  /** Declares a record or a class, with accessors that would spoil it if they were called. */
  private Shape concrete(String name, String family) {
    List<Shape> fields = Stream.generate(() -> type(0)).limit(random.nextInt(5)).toList();
    List<String> declared =
        IntStream.range(0, fields.size()).mapToObj(i -> fields.get(i).source + " f" + i).toList();
    String parameters = String.join(", ", declared);
    String parent = family.isEmpty() ? "" : " implements " + family;
    boolean isRecord = random.nextBoolean();
    boolean hasSubclass = !isRecord && family.isEmpty();
    String fails = " { throw new AssertionError(); }\n";
    if (isRecord) {
      source.append("record %s(%s)%s {\n".formatted(name, parameters, parent));
    } else {
      source.append("%s class %s%s {\n".formatted(hasSubclass ? "" : "final", name, parent));
      StringBuilder assignments = new StringBuilder();
      for (int i = 0; i < fields.size(); i++) {
        source.append(oneOf("private ", "private final ", "public ", "") + declared.get(i) + ";\n");
        source.append("public %s getF%d()%s".formatted(fields.get(i).source, i, fails));
        source.append("public void setF%d(%s)%s".formatted(i, declared.get(i), fails));
        assignments.append("this.f%d = f%d; ".formatted(i, i));
      }
      source.append("transient Thread owner = Thread.currentThread();\n");
      source.append("%s(%s) { %s}\n".formatted(name, parameters, assignments));
      String nulls = String.join(", ", Collections.nCopies(fields.size(), "null"));
      if (!fields.isEmpty() && random.nextBoolean()) {
        source.append("private %s() { this(%s); }\n".formatted(name, nulls));
      }
      if (hasSubclass) {
        source.append(
            "static class Sub extends %s { int more = 1; Sub() { super(%s); } }\n"
                .formatted(name, nulls));
      }
    }
    source.append(
        "public boolean isAlive()" + fails + "public List<Object> getAll()" + fails + "}\n");
    return new Shape(name, () -> instance(name, fields, hasSubclass));
  }

  private Object instance(String name, List<Shape> fields, boolean hasSubclass) {
    if (hasSubclass && random.nextInt(3) == 0 && goesWrong()) {
      return create(name + "$Sub");
    } else if (lastMade.containsKey(name) && goesWrong()) {
      return lastMade.get(name);
    }
    depth++;
    Object[] values =
        fields.stream().map(field -> isNull(field) ? null : field.values.get()).toArray();
    depth--;
    Object made = create(name, values);
    lastMade.put(name, made);
    return made;
  }

  private boolean isNull(Shape field) {
    return random.nextInt(10) == 0 && (!field.source.startsWith("Optional") || goesWrong());
  }

  Class<?> load(String name) {
    try {
      return loader.loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private Object create(String name, Object... values) {
    try {
      for (Constructor<?> constructor : load(name).getDeclaredConstructors()) {
        if (constructor.getParameterCount() == values.length) {
          constructor.setAccessible(true);
          return constructor.newInstance(values);
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
