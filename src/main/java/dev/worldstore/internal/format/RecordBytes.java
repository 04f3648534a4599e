package dev.worldstore.internal.format;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import java.util.List;
import java.util.function.Function;

/** A whole record as bytes, for the journal and for the checksum of its row. */
public final class RecordBytes {
  private static final int JSON = 1;
  private static final int POSITIONED = 2;
  private static final int ATTACHED = 4;
  private static final int CHILD = 8;
  private static final byte[] NO_VALUE = {};

  private RecordBytes() {}

  public static ByteSink write(ByteSink out, StoredRecord record) {
    return writeWithoutKey(writeKey(out, record.key()), record);
  }

  public static ByteSink writeWithoutKey(ByteSink out, StoredRecord record) {
    Position at = record.position();
    RecordKey parent = record.parent();
    out.signed(record.version());
    out.u8(
        (record.isJson() ? JSON : 0)
            | (at != null ? POSITIONED : 0)
            | (record.attached() ? ATTACHED : 0)
            | (parent != null ? CHILD : 0));
    if (at != null) {
      out.signed(at.dimension()).float64(at.x()).float64(at.y()).float64(at.z());
    }
    if (parent != null) {
      writeKey(out, parent);
    }
    return writeIndexKeys(out, record.indexKeys()).sized(record.value());
  }

  public static StoredRecord read(ByteSource in) {
    return readWithoutKey(in, readKey(in), 0);
  }

  /** A digest of 0 is worked out when it is first needed. */
  public static StoredRecord readWithoutKey(ByteSource in, RecordKey key, long digest) {
    return read(in, key, digest, ByteSource::sized);
  }

  /** Checks as much as {@link #read}, and returns the record with an empty value. */
  static StoredRecord skim(ByteSource in) {
    return read(in, readKey(in), 0, RecordBytes::skipValue);
  }

  private static byte[] skipValue(ByteSource in) {
    in.skipSized();
    return NO_VALUE;
  }

  private static StoredRecord read(
      ByteSource in, RecordKey key, long digest, Function<ByteSource, byte[]> value) {
    int version = in.signedInt();
    int flags = in.within(in.u8(), 0, 15);
    Position at =
        (flags & POSITIONED) == 0
            ? null
            : new Position(in.signedInt(), in.float64(), in.float64(), in.float64());
    RecordKey parent = (flags & CHILD) == 0 ? null : readKey(in);
    var links = new StoredRecord.Links(at, (flags & ATTACHED) != 0, parent, readIndexKeys(in));
    return new StoredRecord(key, version, (flags & JSON) != 0, value.apply(in), links, digest);
  }

  public static ByteSink writeKey(ByteSink out, RecordKey key) {
    return out.text(key.type()).text(key.id());
  }

  public static RecordKey readKey(ByteSource in) {
    return new RecordKey(in.text(), in.text());
  }

  public static ByteSink writeIndexKeys(ByteSink out, List<String> keys) {
    out.unsigned(keys.size());
    keys.forEach(out::text);
    return out;
  }

  public static List<String> readIndexKeys(ByteSource in) {
    String[] keys = new String[in.upTo(Limits.INDEXES)];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = in.text();
    }
    return List.of(keys);
  }
}
