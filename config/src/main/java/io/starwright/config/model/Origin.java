package io.starwright.config.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a value comes from. */
public sealed interface Origin {

  /**
   * A column of the source.
   *
   * @param names the names that it has gone by; the first that a file has is read
   */
  record Source(List<String> names, @Nullable TimeFormat format, @Nullable DecimalMark decimal)
      implements Origin {}

  /** An expression over the table's declared columns. */
  record Computed(Snippet expression) implements Origin {}

  /** The value of a declared column that is itself computed. */
  record Declared(Column column) implements Origin {}
}
