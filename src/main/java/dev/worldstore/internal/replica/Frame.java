package dev.worldstore.internal.replica;

import dev.worldstore.Replication;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Compression;
import dev.worldstore.internal.format.Mark;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * One part of a message, as it travels. docs/replicas.md has the bytes.
 *
 * @param packed its share of the message's items, compressed
 */
@SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
record Frame(Header header, int part, boolean last, byte[] packed) {
  static final int PAYLOAD_BYTES = 65_000;
  static final int MAX_PARTS = 1 << 22;

  private static final int MAGIC = 0x57;
  private static final int VERSION = 2;
  private static final String WHAT = "The frame";

  /** The kinds of message. */
  enum Kind {
    HELLO,
    WELCOME,
    REFUSAL,
    CHANGES,
    STATE,
    DIGESTS
  }

  /**
   * What all frames of a message share.
   *
   * @param source the world that is followed
   * @param spec the digest of the sender's spec
   * @param mark the sender's position; in a message of changes, the position after them
   */
  record Header(Kind kind, UUID source, long spec, Mark mark) {}

  byte[] encode() {
    ByteSink out = new ByteSink(packed.length + 80).u8(MAGIC).u8(VERSION);
    Wire.write(out, header.kind);
    out.fixed(header.source.getMostSignificantBits())
        .fixed(header.source.getLeastSignificantBits());
    Wire.write(out.fixed(header.spec), header.mark);
    out.unsigned(part * 2L + (last ? 1 : 0)).raw(packed).raw(new byte[Integer.BYTES]);
    byte[] bytes = out.toArray();
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, checksum(bytes));
    return bytes;
  }

  static Frame decode(byte[] bytes) {
    if (bytes.length < 2 + Integer.BYTES
        || bytes.length > Replication.MAX_FRAME_BYTES
        || bytes[0] != MAGIC) {
      throw new WorldStoreException.Damaged("These " + bytes.length + " bytes are no frame");
    }
    if (ByteBuffer.wrap(bytes).getInt(bytes.length - Integer.BYTES) != checksum(bytes)) {
      throw new WorldStoreException.Damaged("The frame is damaged: its checksum is wrong");
    }
    if (bytes[1] != VERSION) {
      throw new Replication.Refused(
          Replication.Reason.VERSION,
          "The frame is in version "
              + (bytes[1] & 0xff)
              + ", and this release speaks version "
              + VERSION);
    }
    ByteSource in =
        new ByteSource(Arrays.copyOfRange(bytes, 2, bytes.length - Integer.BYTES), WHAT);
    Header header =
        new Header(
            Wire.choice(in, Kind.values()),
            new UUID(in.fixed(), in.fixed()),
            in.fixed(),
            Wire.mark(in));
    int place = in.upTo(2 * MAX_PARTS - 1);
    byte[] packed = in.raw(in.remaining());
    in.within(Compression.rawLength(packed, WHAT), 0, PAYLOAD_BYTES);
    return new Frame(header, place / 2, place % 2 == 1, packed);
  }

  /** Returns a reader of a message that must be this one frame. */
  MessageReader alone() {
    if (part != 0 || !last) {
      throw new WorldStoreException.Damaged("A " + header.kind + " message is one frame");
    }
    Spool parts = new Spool();
    parts.add(packed);
    return new MessageReader(parts);
  }

  private static int checksum(byte[] frame) {
    CRC32C crc = new CRC32C();
    crc.update(frame, 0, frame.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
