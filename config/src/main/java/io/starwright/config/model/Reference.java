package io.starwright.config.model;

import java.util.List;

/** A fact's pointer to a dimension, in one role. */
public sealed interface Reference {

  String name();

  /** Earlier names of the role. */
  List<String> was();

  default String keyColumn() {
    return name() + "_key";
  }

  /** The table of the dimension. */
  default String table() {
    return this instanceof ToMember role ? role.dimension().table() : CalendarColumn.TABLE;
  }

  /** What becomes of a fact whose member is not there. */
  enum Missing {
    INFER,
    UNKNOWN,
    REJECT
  }

  /**
   * A reference to a declared dimension.
   *
   * @param match the dimension's columns that {@code by} is compared with: its key or an alternate
   */
  record ToMember(
      String name,
      List<String> was,
      Dimension dimension,
      List<Origin> by,
      List<Column> match,
      Missing missing)
      implements Reference {

    public boolean usesAlternateKey() {
      return !match.equals(dimension.key());
    }
  }

  /** A reference to the built-in calendar. */
  record ToDay(String name, List<String> was, Origin by) implements Reference {}
}
