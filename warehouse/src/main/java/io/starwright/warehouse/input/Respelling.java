package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a second look at rows with a value that is not in plain spelling. Each distinct value is
 * read once, and the other values of its column in its file settle what it could mean two ways.
 */
final class Respelling {

  private static final int PAGE = 100_000;

  /** A column of text, and the field that it is read as. */
  record Text(String column, Field field, @Nullable DecimalMark mark, String isDoubtful) {}

  /**
   * What the values of one column in one file say of its convention; each is an example, or null.
   */
  private record Evidence(
      int file,
      Text text,
      @Nullable String usual,
      @Nullable String other,
      @Nullable String ambiguous,
      @Nullable String unsettled) {}

  private final Database database;
  private final Feed feed;
  private final TextRows input;

  Respelling(Database database, Feed feed, TextRows input) {
    this.database = database;
    this.feed = feed;
    this.input = input;
  }

  /**
   * Adds to rows a column {@code _t1_plain} for each text column {@code _t1}.
   *
   * @throws LoadFailure if a column cannot settle one of its values
   */
  String respell(String rows, List<Text> texts) {
    Map<Text, Rows> readings = new LinkedHashMap<>();
    List<Evidence> evidence = new ArrayList<>();
    for (Text text : texts) {
      if (!text.field().type().equals(ColumnType.TEXT)) {
        Rows read = read(rows, text);
        if (!read.isEmpty()) {
          readings.put(text, read);
          evidence.addAll(evidence(rows, text, read));
        }
      }
    }
    if (evidence.stream()
        .anyMatch(found -> found.ambiguous() != null && found.text().field().type().isNumber())) {
      texts.stream()
          .filter(text -> text.field().type().isNumber() && text.mark() == null)
          .forEach(text -> evidence.addAll(plainEvidence(text)));
    }
    Map<Integer, List<Evidence>> byFile = evidence.stream().collect(groupingBy(Evidence::file));
    StringBuilder joins = new StringBuilder();
    List<String> plain = new ArrayList<>();
    for (Text text : texts) {
      String value = "d." + text.column();
      if (readings.containsKey(text)) {
        List<Integer> others =
            byFile.entrySet().stream()
                .filter(file -> followsOtherConvention(text, file.getKey(), file.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        String alias = "r" + text.column();
        joins
            .append(
                sql("left join {read} {r} on {r}.spelling = {value}")
                    .with("read", readings.get(text))
                    .with("r", alias)
                    .with("value", value)
                    .text())
            .append('\n');
        value =
            sql("case when {r}.spelling is null then {value} when d._file in ({others}) then"
                    + " coalesce({r}.other, {r}.usual) else coalesce({r}.usual, {r}.other) end")
                .with("r", alias)
                .with("value", value)
                .with("others", each(concat(List.of(-1), others), String::valueOf))
                .text();
      }
      plain.add(value + " as " + text.column() + "_plain");
    }
    return "(select d.*, " + String.join(", ", plain) + " from " + rows + " d\n" + joins + ")";
  }

  private Rows read(String rows, Text text) {
    Rows spellings =
        database.work(
            "spellings",
            sql( // Inside a transaction, row ids do not start at zero.
                "select *, row_number() over () - 1 as place from (select distinct {column} as"
                    + " spelling from {rows} d where {column} is not null and {doubtful})")
                .with("column", text.column())
                .with("rows", rows)
                .with("doubtful", text.isDoubtful())
                .text());
    Function<String, Readings> reader = Readings.readerFor(text.field(), text.mark());
    List<SqlColumn> columns = SqlColumn.parse("spelling varchar, usual varchar, other varchar");
    Rows readings = database.upload("readings", columns, List.of());
    for (long start = 0; start < spellings.count(); start += PAGE) {
      List<String> page =
          database.texts(
              "select spelling from "
                  + spellings
                  + " where place >= "
                  + start
                  + " and place < "
                  + (start + PAGE));
      Rows read =
          database.upload(
              "page",
              columns,
              page.parallelStream()
                  .map(spelling -> {
                    Readings meanings = reader.apply(spelling);
                    return Arrays.asList(spelling, meanings.usual(), meanings.other());
                  })
                  .toList());
      readings = database.extend(readings, "select * from " + read);
      database.discard(read);
    }
    return readings;
  }

  private List<Evidence> evidence(String rows, Text text, Rows readings) {
    return evidence(
        text,
        sql("""
        select d._file,
          min(spelling) filter (where usual is not null and other is null),
          min(spelling) filter (where usual is null and other is not null),
          min(spelling) filter (where usual <> other),
          min(spelling) filter (where usual = {unsettled})
        from {rows} d join {readings} r on r.spelling = d.{column}
        where d._ragged is null group by d._file
        """)
            .with("rows", rows)
            .with("readings", readings)
            .with("column", text.column())
            .with("unsettled", literal(requireNonNull(Readings.UNSETTLED.usual())))
            .text());
  }

  /** A plain number with a decimal point never gets a second look, but it is evidence too. */
  private List<Evidence> plainEvidence(Text text) {
    return evidence(
        text,
        sql("""
        select _file, min({column}), null, null, null from {rows} r
        where _ragged is null and contains({column}, '.') and try_cast({column} as double) is not null and not {grouped}
        group by _file
        """)
            .with("column", text.column())
            .with("rows", input.all())
            .with("grouped", PlainSpelling.mayBeGrouped(text.column()))
            .text());
  }

  private List<Evidence> evidence(Text text, String query) {
    return database.list(
        query,
        row ->
            new Evidence(
                row.getInt(1),
                text,
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5)));
  }

  private boolean followsOtherConvention(Text text, int file, List<Evidence> inFile) {
    List<Evidence> inColumn = inFile.stream().filter(found -> found.text().equals(text)).toList();
    Optional<String> usual = example(inColumn, Evidence::usual);
    Optional<String> other = example(inColumn, Evidence::other);
    Optional<String> ambiguous = example(inColumn, Evidence::ambiguous);
    if (text.field().type().isTime()) {
      example(inColumn, Evidence::unsettled)
          .ifPresent(value -> {
            throw unsettled(text, file, "'" + value + "' has a year of two digits");
          });
      if (usual.isPresent() && other.isPresent()) {
        throw unsettled(
            text,
            file,
            "'" + usual.get() + "' has the day first and '" + other.get() + "' the month");
      }
      if (ambiguous.isPresent() && usual.isEmpty() && other.isEmpty()) {
        throw unsettled(
            text, file, "'" + ambiguous.get() + "' can have the day or the month first");
      }
      return other.isPresent();
    }
    if (ambiguous.isEmpty()) {
      return false;
    }
    if (usual.isEmpty() && other.isEmpty()) {
      // One program wrote the whole file, so its other numbers follow the same convention.
      List<Evidence> numbers =
          inFile.stream().filter(found -> found.text().field().type().isNumber()).toList();
      usual = example(numbers, Evidence::usual);
      other = example(numbers, Evidence::other);
    }
    boolean pointByCustom =
        other.isEmpty() && isPointByCustom(text, input.punctuation(file), ambiguous.get());
    if (usual.isPresent() == other.isPresent() && !pointByCustom) {
      throw unsettled(
          text,
          file,
          "in '" + ambiguous.get() + "' the mark can be a decimal or a thousands separator");
    }
    return other.isPresent();
  }

  private static boolean isPointByCustom(
      Text text, Extract.Punctuation punctuation, String ambiguous) {
    return ambiguous.contains(",")
        ? punctuation == Extract.Punctuation.COMMA_SEPARATED
            && text.field().type().equals(ColumnType.INTEGER)
        : punctuation != Extract.Punctuation.SEMICOLON_SEPARATED;
  }

  private static Optional<String> example(
      List<Evidence> evidence, Function<Evidence, @Nullable String> kind) {
    return evidence.stream().flatMap(found -> Stream.ofNullable(kind.apply(found))).findFirst();
  }

  private LoadFailure unsettled(Text text, int file, String finding) {
    Field field = text.field();
    String where =
        field.isDeclared()
            ? "the column"
            : field.name().matches("_changed_at|_until")
                ? "'" + field.name().substring(1) + "'"
                : "the reference";
    String fix =
        field.type().isTime()
            ? "Give " + where + " a format, such as format: dd/MM/yyyy or format: MM/dd/yyyy."
            : "Give the column or its source table decimal: point or decimal: comma, to settle its"
                + " number format.";
    return new AmbiguousSpelling(
        field.label() + ": " + finding,
        input.fileName(file)
            + ", column "
            + field.label()
            + " of "
            + feed.table()
            + ": "
            + finding
            + ". "
            + fix);
  }
}
