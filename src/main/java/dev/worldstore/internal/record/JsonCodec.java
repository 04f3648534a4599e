package dev.worldstore.internal.record;

import static java.util.Objects.requireNonNull;

import dev.worldstore.internal.record.json.FieldNotes;
import dev.worldstore.internal.record.json.Mapping;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Saves a class as JSON. Jackson is loaded at first use, so that opening a world does not wait. */
final class JsonCodec<T> implements JsonFormat<T> {
  private final Mapping.Setup setup;
  private volatile @Nullable Mapping mapping;

  JsonCodec(Class<T> valueClass) {
    this(Mapping.Setup.of(valueClass));
  }

  private JsonCodec(Mapping.Setup setup) {
    this.setup = setup;
  }

  private Mapping mapping() {
    Mapping known = mapping;
    if (known == null) {
      known = Mapping.of(setup);
      mapping = known;
    }
    return known;
  }

  @Override
  public JsonCodec<T> with(UnaryOperator<Mapping.Setup> more) {
    return new JsonCodec<>(more.apply(setup));
  }

  @Override
  public void warm() {
    var unused = mapping().writer();
  }

  @Override
  public byte[] encode(T value, FieldNotes notes) throws IOException {
    return mapping().write(value, notes);
  }

  @Override
  @SuppressWarnings("unchecked") // The mapping reads the class of T.
  public T decode(byte[] bytes, FieldNotes notes) throws IOException {
    return (T) requireNonNull(mapping().read(bytes, notes), "its value is null");
  }
}
