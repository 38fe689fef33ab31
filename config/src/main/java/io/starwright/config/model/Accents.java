package io.starwright.config.model;

import java.text.Normalizer;

/**
 * Some programs store an accent as a character of its own after its letter. The two are joined, so
 * that a name or a key is the same whoever has saved it. Other texts are left alone, since
 * normalizing would also change some ideographs in names.
 */
public final class Accents {
  /**
   * The accents of Latin, Greek and Cyrillic letters, the later parts of Korean syllables, and
   * Japanese voicing marks, as a regular expression.
   */
  public static final String LOOSE = "[\\x{300}-\\x{36F}\\x{1160}-\\x{11FF}\\x{3099}\\x{309A}]";

  private Accents() {}

  public static boolean hasLoose(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next >= 0x300
          && (next <= 0x36F
              || (next >= 0x1160 && next <= 0x11FF)
              || next == 0x3099
              || next == 0x309A)) {
        return true;
      }
    }
    return false;
  }

  public static String joined(String text) {
    return hasLoose(text) ? Normalizer.normalize(text, Normalizer.Form.NFC) : text;
  }

  /** The other spelling, as a system may have it that Starwright only asks. */
  public static String loosened(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD);
  }
}
