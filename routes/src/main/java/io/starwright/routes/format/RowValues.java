package io.starwright.routes.format;

import io.starwright.routes.files.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row of {@link Records}, as they are gathered. Each repeats the names above it,
 * so few bytes can give much text.
 */
final class RowValues {
  private final String file;
  private final List<Records.Value> values = new ArrayList<>();
  private long characters;

  RowValues(String file) {
    this.file = file;
  }

  void add(String name, @Nullable String text, boolean isNumber) {
    values.add(new Records.Value(name, text, isNumber));
    characters += name.length() + (text == null ? 0 : text.length());
    if (values.size() > Limits.ROW_VALUES || characters > Limits.ROW_CHARACTERS) {
      throw values.size() > Limits.ROW_VALUES
          ? Limits.exceeded(file + ": a row", Limits.ROW_VALUES, "values")
          : Limits.exceeded(file + ": a row", Limits.ROW_CHARACTERS, "characters");
    }
  }

  List<Records.Value> all() {
    return values;
  }
}
