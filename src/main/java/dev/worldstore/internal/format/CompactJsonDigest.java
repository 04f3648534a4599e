package dev.worldstore.internal.format;

/**
 * {@link JsonDigest} for the JSON that nearly every put gives: no white space, no escapes, ASCII
 * text and plain decimals. The writer digests every version of every record, and a parser would be
 * a third of its work.
 */
final class CompactJsonDigest {
  private static final int LONG_DIGITS = 18;
  private static final int MAX_DEPTH = 64;
  private static final int MAX_NAME_BYTES = 1024;

  private final byte[] json;
  private int at;
  private boolean unusual;

  private CompactJsonDigest(byte[] json) {
    this.json = json;
  }

  /** Returns the digest, or 0 if the JSON needs a parser. */
  static long of(byte[] json) {
    CompactJsonDigest scan = new CompactJsonDigest(json);
    long hash = scan.value(0);
    return scan.unusual || scan.at != json.length ? 0 : hash;
  }

  private long value(int depth) {
    if (depth > MAX_DEPTH) {
      return giveUp();
    }
    return switch (peek()) {
      case '{' -> object(depth);
      case '[' -> array(depth);
      case '"' -> JsonDigest.string(text());
      case 't' -> word("true");
      case 'f' -> word("false");
      case 'n' -> word("null");
      default -> number();
    };
  }

  private long object(int depth) {
    long sum = 0;
    at++;
    if (!skip('}')) {
      do {
        int start = at;
        long name = text();
        expect(at - start <= MAX_NAME_BYTES && skip(':'));
        sum += Digests.combine(name, value(depth + 1));
      } while (skip(','));
      expect(skip('}'));
    }
    return JsonDigest.object(sum);
  }

  private long array(int depth) {
    long hash = 0;
    at++;
    if (!skip(']')) {
      do {
        hash = Digests.combine(hash, value(depth + 1));
      } while (skip(','));
      expect(skip(']'));
    }
    return JsonDigest.array(hash);
  }

  private long text() {
    expect(skip('"'));
    int start = at;
    int end = start;
    // A byte outside ASCII is negative.
    while (end < json.length && json[end] != '"' && json[end] >= ' ' && json[end] != '\\') {
      end++;
    }
    at = end;
    return skip('"') ? Digests.ascii(json, start, end) : giveUp();
  }

  private long word(String word) {
    for (int i = 0; i < word.length(); i++) {
      expect(skip(word.charAt(i)));
    }
    return JsonDigest.word(word);
  }

  private long number() {
    boolean negative = skip('-');
    boolean zeroFirst = peek() == '0';
    int start = at;
    long unscaled = digits(0);
    int whole = at - start;
    int scale = 0;
    if (skip('.')) {
      start = at;
      unscaled = digits(unscaled);
      scale = at - start;
      expect(scale > 0);
    }
    expect(whole > 0 && (whole == 1 || !zeroFirst));
    // The zero of "0.30000000000000004" takes no room in a long.
    expect(whole + scale - (zeroFirst ? 1 : 0) <= LONG_DIGITS);
    return JsonDigest.decimal(negative ? -unscaled : unscaled, scale);
  }

  private long digits(long before) {
    long number = before;
    int end = at;
    for (; end < json.length && json[end] >= '0' && json[end] <= '9'; end++) {
      number = 10 * number + json[end] - '0';
    }
    at = end;
    return number;
  }

  private int peek() {
    return at < json.length ? json[at] : -1;
  }

  private boolean skip(char wanted) {
    boolean found = peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(boolean condition) {
    if (!condition) {
      giveUp();
    }
  }

  /** Goes to the end, where every loop stops. */
  private long giveUp() {
    unusual = true;
    at = json.length;
    return 0;
  }
}
