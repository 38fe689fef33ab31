package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.warehouse.input.Readings;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.Conventions.DateOrder;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the type of one column. A few values say which to try, and all of them decide. */
final class TypeFinder implements AutoCloseable {
  /** A column keeps its type with this share of stray values, well within what a load tolerates. */
  private static final double MOST_UNREADABLE = 0.02;

  private static final int LARGEST_SCALE = 9;
  private static final Pattern NUMERIC_DATE =
      Pattern.compile("\\d\\d?(\\D+)\\d\\d?(\\D+)\\d{4}(\\.?)(?:(T|,? +)(.*))?");

  /**
   * What was found.
   *
   * @param measures the values {@linkplain SecondLook#underUsual as read}, if numbers or times
   * @param shown the conventions that the column's own values prove
   * @param isUnsettled whether another column's conventions could change the finding
   */
  record Found(Typing typing, @Nullable String measures, Conventions shown, boolean isUnsettled) {}

  private final Database database;
  private final Rows values;
  private final String column;
  private final NameWords name;
  private final Conventions conventions;
  private final Conventions nothingShown;
  private @Nullable SecondLook look;

  /** Takes the column's relation of {@code value, n}. */
  TypeFinder(Database database, Rows values, String column, Conventions conventions) {
    this.database = database;
    this.values = values;
    this.column = column;
    this.name = NameWords.of(column);
    this.conventions = conventions;
    this.nothingShown = new Conventions(null, conventions.customary(), null);
  }

  Found find(List<String> sample, Declarations declared) {
    List<String> telling = sample.stream().filter(value -> !NullWords.isPossible(value)).toList();
    if (telling.isEmpty()) {
      return text(null);
    }
    if (sample.size() == values.count() && areBooleans(telling)) {
      return booleans();
    }
    boolean areNumbers = mostAre(ColumnType.DOUBLE, telling);
    // 20240131 is a number too, and only its name can say otherwise.
    if ((!areNumbers || name.mentions("date|day|dt|on|at|datum"))
        && mostAre(ColumnType.TIMESTAMP, telling)) {
      return times(telling);
    }
    return areNumbers && !name.isCode() && !declared.textColumns().contains(column)
        ? numbers()
        : text(null);
  }

  private Found text(@Nullable String doubt) {
    return new Found(asText(doubt), null, nothingShown, false);
  }

  private Typing asText(@Nullable String doubt) {
    return new Typing(ColumnType.TEXT.toString(), null, null, nullWords(), 0, List.of(), doubt);
  }

  private List<Frequency> nullWords() {
    return Frequency.mostOf(
        database,
        "(select * from "
            + values
            + " where strlen(value) < 8 and "
            + NullWords.condition("value")
            + ")",
        50);
  }

  /** Both answers must occur: a column of F may be a sex, and one of NO a country. */
  private static boolean areBooleans(List<String> sample) {
    Set<String> words = sample.stream().map(word -> word.toLowerCase(Locale.ROOT)).collect(toSet());
    return Set.of("true", "false").containsAll(words)
        || Set.of(Set.of("t", "f"), Set.of("y", "n"), Set.of("yes", "no")).contains(words);
  }

  private Found booleans() {
    return new Found(
        new Typing(ColumnType.BOOLEAN.toString(), null, null, nullWords(), 0, List.of(), null),
        null,
        nothingShown,
        false);
  }

  private static boolean mostAre(ColumnType type, List<String> sample) {
    Function<String, Readings> reader = Readings.readerFor(SecondLook.field(type, null), null);
    return 2
            * sample.stream()
                .map(reader)
                .filter(read -> read.usual() != null || read.other() != null)
                .count()
        >= sample.size();
  }

  /** How a column's numbers are written. */
  private record Digits(
      int scale, double largest, boolean areWhole, boolean hasExponents, boolean areCodes) {

    ColumnType type() {
      if (hasExponents || scale > LARGEST_SCALE || largest >= 1e27) {
        return ColumnType.DOUBLE;
      }
      // Programs that know only floating point write 3 as 3.0, where a price would be 3.00.
      if (areWhole && scale <= 1) {
        return ColumnType.INTEGER;
      }
      // Where 0.1 and 0.2 have come, 0.15 may, and a load would round it without a word.
      int places = Math.max(2, scale);
      return new ColumnType(
          ColumnType.Kind.DECIMAL, largest < Math.pow(10, 16 - places) ? 18 : 38, places);
    }
  }

  private Found numbers() {
    SecondLook read = new SecondLook(database, values, ColumnType.DOUBLE, conventions.decimal());
    look = read;
    DecimalMark shown =
        read.usual != null ? DecimalMark.POINT : read.other != null ? DecimalMark.COMMA : null;
    DecimalMark known = conventions.decimal() != null ? conventions.decimal() : shown;
    DecimalMark mark = known != null ? known : conventions.customary();
    String measures = mark == DecimalMark.POINT ? read.underUsual() : read.underOther();
    Digits digits = digits(measures, mark);
    // As ids, 1.1 and 1.10 are two.
    if (digits.areCodes()
        || (name.isIdentifier() && !digits.type().equals(ColumnType.INTEGER))
        || (digits.scale() == 0 && !digits.hasExponents() && digits.largest() >= 1e18)) {
      return text(null);
    }
    String ambiguous = known == null ? read.ambiguous : null;
    boolean isUsual = ambiguous != null && mark == DecimalMark.POINT && !ambiguous.contains(",");
    Typing typing =
        judge(
            digits.type(),
            measures,
            null,
            read.ambiguous != null || read.other != null || conventions.decimal() != null
                ? mark
                : null,
            ambiguous == null || isUsual
                ? null
                : "in '"
                    + ambiguous
                    + "' the mark can be a decimal or a thousands separator; decimal: "
                    + mark.name().toLowerCase(Locale.ROOT)
                    + " is assumed");

    return found(
        typing, measures, new Conventions(shown, conventions.customary(), null), ambiguous != null);
  }

  /** Leading zeros, a telephone's plus and a part number such as 12E3 would be lost in a number. */
  private Digits digits(String measures, DecimalMark mark) {
    return database
        .list(
            sql("""
            select max(case when contains(value, {mark}) then length(regexp_extract(value, {fraction}, 1)) else 0 end),
              max(abs(measure)), bool_and(measure = floor(measure)),
              bool_or(contains(plain, 'e') or contains(plain, 'E')),
              bool_or(case when value < '1' or contains(value, 'E')
                then regexp_matches(value, {code}) else false end)
            from {measures} m where measure is not null
            """)
                .with("mark", mark == DecimalMark.POINT ? "'.'" : "','")
                .with("fraction", mark == DecimalMark.POINT ? "'\\.(\\d+)'" : "',(\\d+)'")
                .with("code", literal("^(-?0\\d|\\+\\d{7,}$|\\d+E\\d+$)"))
                .with("measures", measures)
                .text(),
            row ->
                new Digits(
                    row.getInt(1),
                    row.getDouble(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5)))
        .get(0);
  }

  private Found times(List<String> sample) {
    Function<String, Readings> reader =
        Readings.readerFor(SecondLook.field(ColumnType.TIMESTAMP, null), null);
    List<String> shortYears =
        sample.stream().filter(value -> reader.apply(value).equals(Readings.UNSETTLED)).toList();
    if (2 * shortYears.size() >= sample.size()) {
      return text(
          "'"
              + shortYears.get(0)
              + "' may be a date with a year of two digits, which needs a format");
    }
    SecondLook read = new SecondLook(database, values, ColumnType.TIMESTAMP, null);
    look = read;
    if (read.usual != null && read.other != null) {
      return text("'" + read.usual + "' has the day first and '" + read.other + "' the month");
    }
    DateOrder shown =
        read.usual != null
            ? DateOrder.DAY_FIRST
            : read.other != null ? DateOrder.MONTH_FIRST : null;
    DateOrder order = shown != null ? shown : conventions.dates();
    String example =
        read.usual != null ? read.usual : read.other != null ? read.other : read.ambiguous;
    // A later file may have no day above 12, so the format is named even where this one needs none.
    String format = example == null || order == null ? null : formatOf(example, order);
    format = format != null && read.suits(format) ? format : null;
    if (shown == null && read.ambiguous != null && format == null) {
      return new Found(
          asText(
              "'"
                  + read.ambiguous
                  + "' can have the day or the month first; to read it as a time, give it format: "
                  + formatOf(read.ambiguous, DateOrder.DAY_FIRST)
                  + " or format: "
                  + formatOf(read.ambiguous, DateOrder.MONTH_FIRST)),
          null,
          nothingShown,
          true);
    }
    String measures = order == DateOrder.MONTH_FIRST ? read.underOther() : read.underUsual();
    ColumnType type =
        database.hasRows(measures, "measure is not null and contains(value, ':')")
            ? ColumnType.TIMESTAMP
            : ColumnType.DATE;
    return found(
        judge(type, measures, format, null, null),
        measures,
        new Conventions(null, conventions.customary(), shown),
        false);
  }

  private static String formatOf(String example, DateOrder order) {
    Matcher parts = NUMERIC_DATE.matcher(example);
    boolean isKnown = parts.matches();
    String date =
        (order == DateOrder.DAY_FIRST ? "d%sM%syyyy" : "M%sd%syyyy")
            .formatted(isKnown ? parts.group(1) : "/", isKnown ? parts.group(2) : "/");
    if (!isKnown || parts.group(4) == null) {
      return date + (isKnown ? parts.group(3) : "");
    }
    return date
        + parts.group(3)
        + parts.group(4).replace("T", "'T'")
        + (parts.group(5).matches("(?i).*[AP]M") ? "h:mm[:ss][ ]a" : "H:mm[:ss]");
  }

  private Found found(Typing typing, String measures, Conventions shown, boolean isUnsettled) {
    return typing.columnType().equals(ColumnType.TEXT)
        ? new Found(typing, null, nothingShown, false)
        : new Found(typing, measures, shown, isUnsettled);
  }

  /** The typing, or text if too many values are not of the type. */
  private Typing judge(
      ColumnType type,
      String measures,
      @Nullable String format,
      @Nullable DecimalMark mark,
      @Nullable String doubt) {
    if (!database.hasRows(measures, "measure is null")) {
      return new Typing(type.toString(), format, mark, List.of(), 0, List.of(), doubt);
    }
    String strays =
        "(select value, n from "
            + measures
            + " m where measure is null and not "
            + NullWords.condition("value")
            + ")";
    long strayRows = database.number("select sum(n) from " + strays + " s");
    List<Frequency> examples = Frequency.mostOf(database, strays, 10);
    // An id with a letter is an id all the same.
    if (strayRows > 0
        && (name.isIdentifier()
            || strayRows > MOST_UNREADABLE * database.number("select sum(n) from " + values))) {
      return asText(
          "it would be "
              + type
              + " but for "
              + Words.counted(strayRows, "row")
              + ", such as '"
              + ColumnMeter.shortened(examples.get(0).value()).replaceAll("\\s+", " ")
              + "'");
    }
    return new Typing(type.toString(), format, mark, nullWords(), strayRows, examples, doubt);
  }

  @Override
  public void close() {
    if (look != null) {
      look.discard();
    }
  }
}
