package io.starwright.warehouse.input;

import java.text.Normalizer;
import java.util.Locale;

/** How the names of source columns compare. */
public final class ColumnNames {

  private ColumnNames() {}

  /**
   * The form in which two spellings of one name are equal: letter case and the kind of space aside.
   */
  public static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .strip()
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }
}
