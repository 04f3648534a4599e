package dev.worldstore.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file's bytes become text. Where neither the file nor the user says, it is split into cells
 * as bytes, and each cell is decoded alone: as UTF-8, or else as the Windows-1252 of a Western
 * Excel. Other code pages show in runs of bytes above 127, and are refused. A statistical detector
 * would not do: the few letters in a table of numbers make it take German for Greek.
 */
final class CsvEncoding {
  private static final char UNDECODABLE = '\ufffd';
  private static final Pattern NOT_WESTERN = Pattern.compile("[\\x80-\\xff]{3}");

  private final @Nullable Charset known;
  private boolean guessedWestern;

  CsvEncoding(byte[] start, @Nullable Charset given) {
    int first = start.length > 1 ? start[0] & 0xff : 1;
    int second = start.length > 1 ? start[1] & 0xff : 1;
    if (first == 0xef && second == 0xbb) {
      known = UTF_8;
    } else if (given != null) {
      known = given;
    } else if ((first == 0xff && second == 0xfe) || second == 0) {
      known = UTF_16LE;
    } else {
      known = (first == 0xfe && second == 0xff) || first == 0 ? UTF_16BE : null;
    }
  }

  /** Returns the charset in which to split the file into cells. */
  Charset forSplitting() {
    return known == null ? ISO_8859_1 : known;
  }

  boolean guessedWestern() {
    return guessedWestern;
  }

  /** Returns a cell's text in NFC, without white space at its ends. */
  String decode(String cell) {
    String text = decodeLeniently(cell);
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw new BadInput(
          "is not "
              + (known == null ? UTF_8 : known)
              + " text; name the file's encoding, as in --encoding windows-1251");
    }
    return text;
  }

  /** As {@link #decode}, but leaves a mark where bytes are no text. */
  String decodeLeniently(String cell) {
    String text = cell;
    if (known == null) {
      byte[] bytes = cell.getBytes(ISO_8859_1);
      text = new String(bytes, UTF_8);
      if (text.indexOf(UNDECODABLE) >= 0 && !NOT_WESTERN.matcher(cell).find()) {
        text = new String(bytes, Charset.forName("windows-1252"));
        guessedWestern = true;
      }
    }
    return Normalizer.normalize(withoutPadding(text), Normalizer.Form.NFC);
  }

  private static String withoutPadding(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (end > start && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0 || c == '\ufeff';
  }
}
