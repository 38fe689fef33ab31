package io.starwright.config.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a {@link Screen} asks of the data. Values are in the plain spelling of their type. */
public sealed interface ScreenRule {

  Screen.Kind kind();

  /** What holds of good data, for people. */
  String describe();

  /** A rule about the value in one column. Null passes all but {@link Required}. */
  sealed interface OnColumn extends ScreenRule {
    Column column();

    @Override
    default Screen.Kind kind() {
      return Screen.Kind.COLUMN;
    }
  }

  /** A rule about how a row stands to other rows. */
  sealed interface OnStructure extends ScreenRule {
    @Override
    default Screen.Kind kind() {
      return Screen.Kind.STRUCTURE;
    }
  }

  /** The column has a value. */
  record Required(Column column) implements OnColumn {
    @Override
    public String describe() {
      return column.name() + " has a value";
    }
  }

  /** The value is within bounds, both included. */
  record Range(Column column, @Nullable String min, @Nullable String max) implements OnColumn {
    @Override
    public String describe() {
      return column.name() + " is " + between(min, max);
    }
  }

  /** The number of characters is within bounds, both included. */
  record Length(Column column, @Nullable String min, @Nullable String max) implements OnColumn {
    @Override
    public String describe() {
      return "the length of " + column.name() + " is " + between(min, max);
    }
  }

  /** The whole value matches a regular expression. */
  record Matches(Column column, String pattern) implements OnColumn {
    @Override
    public String describe() {
      return column.name() + " matches " + pattern;
    }
  }

  /** The value is compared with a list. */
  record Listed(Column column, Use use, List<String> values) implements OnColumn {

    /** What the list is. */
    public enum Use {
      ALLOWED,
      FORBIDDEN,
      /** The right spellings, in any letter case. */
      SPELLING,
      /** The values that the column's map leads to. */
      MAPPED
    }

    @Override
    public String describe() {
      String some =
          values.stream().limit(8).collect(joining(", "))
              + (values.size() > 8 ? " and " + (values.size() - 8) + " more" : "");
      return column.name()
          + switch (use) {
            case ALLOWED -> " is one of ";
            case FORBIDDEN -> " is none of ";
            case SPELLING -> " is spelled as one of ";
            case MAPPED -> " is mapped to one of ";
          }
          + some;
    }
  }

  /** SQL that is true of a good row. */
  record Check(Snippet check) implements ScreenRule {
    @Override
    public Screen.Kind kind() {
      return Screen.Kind.ROW;
    }

    @Override
    public String describe() {
      return check.sql();
    }
  }

  /** No two rows of the table are equal in some columns or references. */
  record Unique(List<String> columns) implements OnStructure {
    @Override
    public String describe() {
      return String.join(", ", columns) + " is unique";
    }
  }

  /** Each value of a level goes with one value of the next. */
  record Hierarchy(List<String> levels) implements OnStructure {
    @Override
    public String describe() {
      return IntStream.range(1, levels.size())
          .mapToObj(i -> "each " + levels.get(i - 1) + " has one " + levels.get(i))
          .collect(joining(", "));
    }
  }

  /** One of a fact's references finds its member. */
  record HasMember(String reference) implements OnStructure {
    @Override
    public String describe() {
      return reference + " names a known member";
    }
  }

  /** Some columns hold the key of a dimension's member. */
  record NamesMember(String dimension, List<Column> by) implements OnStructure {
    @Override
    public String describe() {
      return by.stream().map(Column::name).collect(joining(", "))
          + " names a member of "
          + dimension;
    }
  }

  /** SQL with aggregates that is true of a good group of rows. */
  record GroupCheck(List<String> by, Snippet check) implements ScreenRule {
    @Override
    public Screen.Kind kind() {
      return Screen.Kind.AGGREGATE;
    }

    @Override
    public String describe() {
      return check.sql() + (by.isEmpty() ? "" : " for each " + String.join(", ", by));
    }
  }

  /**
   * A figure of the batch is like that of earlier loads.
   *
   * @param column null for the number of rows
   * @param tolerance a difference that passes
   * @param percent a difference that passes, as a share of the earlier figure
   * @param loads how many of the earlier loads count
   */
  record Drift(
      Measure measure, @Nullable Column column, double tolerance, double percent, int loads)
      implements ScreenRule {

    /** With fewer earlier loads, nothing is usual yet. */
    public static final int FEWEST_LOADS = 3;

    /** The figure that is compared. */
    public enum Measure {
      ROWS,
      MEAN,
      SPREAD,
      NULL_RATIO
    }

    @Override
    public Screen.Kind kind() {
      return Screen.Kind.DRIFT;
    }

    public String figure() {
      return column == null
          ? "the number of rows"
          : "the " + Screen.word(measure).replace('_', ' ') + " of " + column.name();
    }

    @Override
    public String describe() {
      return figure() + " is as in earlier loads";
    }
  }

  private static String between(@Nullable String min, @Nullable String max) {
    return min == null
        ? "at most " + max
        : max == null ? "at least " + min : min.equals(max) ? min : "from " + min + " to " + max;
  }
}
