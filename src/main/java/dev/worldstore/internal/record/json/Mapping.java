package dev.worldstore.internal.record.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads one record class. Each has its own mapper, so that a plugin's classes are held
 * only as long as its record types are.
 */
public final class Mapping {
  /**
   * What a record type says about its JSON.
   *
   * @param subtypes each name with its class; the last name of a class is the one that is written
   */
  public record Setup(
      Class<?> valueClass, List<Module> modules, List<Map.Entry<String, Class<?>>> subtypes) {
    public static Setup of(Class<?> valueClass) {
      return new Setup(valueClass, List.of(), List.of());
    }

    public Setup plus(Module module) {
      return new Setup(
          valueClass, Stream.concat(modules.stream(), Stream.of(module)).toList(), subtypes);
    }

    public Setup plus(String name, Class<?> subtype) {
      if (name.isEmpty() || subtypes.stream().anyMatch(known -> known.getKey().equals(name))) {
        throw new WorldStoreException.Invalid("The subtype name '" + name + "' is empty or taken");
      }
      List<Map.Entry<String, Class<?>>> all = new ArrayList<>(subtypes);
      all.add(Map.entry(name, subtype));
      return new Setup(valueClass, modules, List.copyOf(all));
    }
  }

  /** A record type is a plain value, so a game may build the same one for every call. */
  private static final Map<Setup, WeakReference<Mapping>> IN_USE = new WeakHashMap<>();

  private final Setup setup;
  private final ObjectMapper mapper;
  private final ObjectReader reader;
  private final Place root;

  // Made only when it is asked for, so that a first read does not wait for it.
  private volatile @Nullable ObjectWriter writer;

  private Mapping(Setup setup) {
    this.setup = setup;
    mapper = Mappers.create(setup);
    reader = mapper.readerFor(setup.valueClass);
    root = new Places(mapper).of(mapper.constructType(setup.valueClass), null);
  }

  public static Mapping of(Setup setup) {
    synchronized (IN_USE) {
      WeakReference<Mapping> known = IN_USE.get(setup);
      Mapping mapping = known == null ? null : known.get();
      if (mapping == null) {
        mapping = new Mapping(setup);
        // The key has to be the very object that the mapping holds.
        IN_USE.remove(setup);
        IN_USE.put(setup, new WeakReference<>(mapping));
      }
      return mapping;
    }
  }

  /** Returns the mapper, which checks nothing. */
  public ObjectMapper mapper() {
    return mapper;
  }

  /** Returns a value's JSON, or throws if reading that would not give the value back. */
  public byte[] write(Object value, FieldNotes notes) throws IOException {
    Walk walk = new Walk();
    if (!setup.modules.isEmpty()) {
      // A module may take over any class, even one whose values are otherwise never looked at.
      walk.requireReadBack();
    }
    try {
      root.check(value, walk);
    } catch (Refusal refusal) {
      throw new IOException(refusal.describe(), refusal.getCause());
    }
    BoundedOutput out = new BoundedOutput();
    ObjectWriter chosen =
        value.getClass() == setup.valueClass || root.namesClass() ? writer() : mapper.writer();
    notes.startWriting(value);
    try {
      UnknownFields.reportingTo(notes, chosen).writeValue(out, value);
    } catch (IOException | RuntimeException e) {
      out.requireNotOverrun();
      throw e;
    }
    byte[] json = out.toByteArray();
    if (walk.needsScan() || !notes.unknown().isEmpty()) {
      scan(json);
    }
    if (walk.needsReadBack()) {
      readBack(json, walk);
    }
    return json;
  }

  /** Returns the writer of the record's own class. */
  public ObjectWriter writer() {
    ObjectWriter known = writer;
    if (known == null) {
      known = mapper.writerFor(setup.valueClass);
      writer = known;
    }
    return known;
  }

  /** Refuses JSON that cannot be read, or in which a new subclass loads as another. */
  private void readBack(byte[] json, Walk written) throws IOException {
    Object value = read(json, new FieldNotes());
    if (written.untried().isEmpty()) {
      return;
    }
    Walk loaded = new Walk();
    try {
      root.check(value, loaded);
    } catch (Refusal refusal) {
      throw new IOException("once it is loaded, " + refusal.describe(), refusal.getCause());
    }
    for (Place.Plan plan : written.untried()) {
      if (!loaded.untried().contains(plan)) {
        plan.requireTriedOrUnnamed();
      }
    }
    written.untried().forEach(Place.Plan::markTried);
  }

  public @Nullable Object read(byte[] json, FieldNotes notes) throws IOException {
    try (JsonParser parser = mapper.createParser(json)) {
      Object value = reader.withAttribute(FieldNotes.class, notes).readValue(parser);
      // Jackson's own check of this would also fail a deserializer that reads through its codec.
      if (parser.nextToken() != null) {
        throw new IOException("its JSON goes on after the value");
      }
      return value;
    }
  }

  /** Refuses JSON that is too deep to read, or holds a NUL, which PostgreSQL would not store. */
  private static void scan(byte[] json) throws IOException {
    int depth = 0;
    boolean inText = false;
    boolean escaped = false;
    for (byte each : json) {
      if (each == 0) {
        throw new IOException("its serializer wrote a NUL, which JSON text cannot hold");
      } else if (inText) {
        inText = escaped || each != '"';
        escaped = !escaped && each == '\\';
      } else if (each == '"') {
        inText = true;
      } else if (each == ']' || each == '}') {
        depth--;
      } else if ((each == '[' || each == '{') && ++depth > Limits.JSON_DEPTH) {
        throw new IOException("its JSON is nested more than " + Limits.JSON_DEPTH + " deep");
      }
    }
  }

  /** Stops a value that is far past the limit, before its JSON can fill the heap. */
  private static final class BoundedOutput extends ByteArrayOutputStream {
    private boolean overrun;

    BoundedOutput() {
      super(0);
    }

    /** Jackson hands a small value over in one write, which leaves the buffer just its size. */
    @Override
    public synchronized byte[] toByteArray() {
      return count == buf.length ? buf : super.toByteArray();
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      overrun |= count + (long) length > 2L * Limits.RECORD_BYTES;
      requireNotOverrun();
      super.write(bytes, offset, length);
    }

    synchronized void requireNotOverrun() {
      if (overrun) {
        throw Walk.tooLarge();
      }
    }
  }
}
