package io.starwright.config.model;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a value comes from. */
public sealed interface Origin {

  default Cleansing cleansing() {
    return Cleansing.NONE;
  }

  /**
   * A column of the source.
   *
   * @param names the names that it has gone by; the first that a file has is read
   */
  record Source(
      List<String> names,
      @Nullable TimeFormat format,
      @Nullable DecimalMark decimal,
      Cleansing cleansing)
      implements Origin {

    public Source(List<String> names, @Nullable TimeFormat format, @Nullable DecimalMark decimal) {
      this(names, format, decimal, Cleansing.NONE);
    }

    public Source cleansedBy(Cleansing other) {
      return new Source(names, format, decimal, other);
    }
  }

  /** The same text, or null, in every row. */
  record Constant(@Nullable String text) implements Origin {}

  /**
   * The texts of several source columns as one, with a comma and a space between them. A comma in
   * any but the last is doubled, so that different parts never give one text.
   */
  record Joined(List<Source> parts) implements Origin {

    private static final Pattern LEADING = Pattern.compile("((?:[^,]|,,)*+), (.*)", Pattern.DOTALL);

    /** The parts that a text was joined from; fewer than asked for if it has no more. */
    public static List<String> split(String text, int parts) {
      Matcher first = LEADING.matcher(text);
      return parts == 1 || !first.matches()
          ? List.of(text)
          : Stream.concat(
                  Stream.of(first.group(1).replace(",,", ",")),
                  split(first.group(2), parts - 1).stream())
              .toList();
    }
  }

  static Origin joining(List<Source> parts) {
    return parts.size() == 1 ? parts.get(0) : new Joined(parts);
  }

  /** An expression over the table's declared columns. */
  record Computed(Snippet expression) implements Origin {}

  /**
   * A column of a lookup's answer.
   *
   * @param by the declared columns that hold the key
   * @param line where the model says so
   */
  record LookedUp(Lookup lookup, List<String> by, String column, int line) implements Origin {
    /** Whether one request brings this and another. */
    public boolean comesWith(Origin other) {
      return other instanceof LookedUp sibling
          && sibling.lookup.equals(lookup)
          && sibling.by.equals(by);
    }
  }

  /** The day, in the project's zone, of the as-of of the load that read the row. */
  record AsOf() implements Origin {}

  /** The value of a declared column that is itself computed or looked up. */
  record Declared(Column column) implements Origin {}
}
