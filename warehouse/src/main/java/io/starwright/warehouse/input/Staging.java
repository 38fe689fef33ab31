package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Input;
import io.starwright.config.model.TimeFormat;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Types an extract's rows. One parallel pass reads all plain values; only rows with another kind of
 * value get a {@linkplain Respelling second look}.
 */
public final class Staging {

  private final Database database;
  private final Feed feed;
  private final PlainSpelling plain;
  private final List<Field> fields;
  private final List<String> texts;

  public Staging(Database database, Feed feed, ZoneId projectZone) {
    this.database = database;
    this.feed = feed;
    this.plain = new PlainSpelling(feed.input().timezone(), projectZone);
    this.fields = feed.sourceFields();
    this.texts = numbered("_t", fields.size());
  }

  /**
   * The relation of {@code _file}, {@code _line} and the feed's source fields. A row that cannot be
   * read has a {@code _problem}, its {@code _record} as it came, and {@code _is_ragged} if that is
   * why.
   */
  public Rows stage(Extract extract) {
    TextRows texts =
        feed.input() instanceof Input.Query query
            ? new SourceQuery(database, feed).run(query, extract)
            : TextRows.ofFiles(extract);
    return stage(isCleansed(texts) ? new Cleanser(database, feed).cleanse(texts) : texts);
  }

  /** What a person enters is meant as it is. */
  private boolean isCleansed(TextRows input) {
    return !input.isEntered()
        && fields.stream().anyMatch(field -> field.origin().cleansing().rewritesText());
  }

  Rows stage(TextRows input) {
    // The rows of one large file need not each carry its id, and every byte less is a byte that
    // need not spill to disk.
    Part.Regular only = input.chunks().size() == 1 ? input.chunks().get(0).file() : null;
    Rows table =
        firstLook(
            input, only == null ? SqlColumn.parse("_file integer, _shift bigint") : List.of());
    Rows typed =
        new Rows(
            sql("(select *, {place} as _line from {table})")
                .with("table", table)
                .with(
                    "place",
                    only == null
                        ? "rowid + _shift"
                        : only.fileId() + " as _file, rowid + " + only.firstLine())
                .text(),
            table.count());
    boolean hasDoubts = database.hasRows(table, "_doubt is not null");
    if (!hasDoubts) {
      database.execute("alter table " + table + " drop column _doubt");
    }
    String columns = names(fields.stream().map(Field::name).toList());
    String rows =
        sql("""
        select _file, _line, {columns}, cast(null as varchar) as _problem,
          cast(null as varchar) as _record, false as _is_ragged
        from {typed} t
        """)
            .with("columns", columns)
            .with("typed", typed)
            .text();
    String all =
        hasDoubts
            ? unionAll(
                List.of(
                    rows + " where _doubt is null", "select * from " + secondLook(typed, input)))
            : "(" + rows + ")";
    return new Rows(all, typed.count());
  }

  /**
   * Numbering rows as they are read would take a core away, so lines come from the table's row ids.
   */
  private Rows firstLook(TextRows input, List<SqlColumn> place) {
    Rows typed =
        database.upload(
            "typed",
            concat(
                place,
                fields.stream().map(Field::column).toList(),
                SqlColumn.parse("_doubt varchar[]")),
            List.of());
    for (TextRows.Chunk chunk : input.chunks()) {
      long before = typed.count();
      typed =
          database.extend(
              typed,
              sql("""
              select {place} {values},
                case when _ragged is not null or {failure} is not null or {doubtful} then [_ragged, _text, {failure}, {texts}] end
              from {rows} r
              """)
                  .with("place", place.isEmpty() ? "" : "_file, _shift - " + before + ",")
                  .with("values", eachField(i -> texts.get(i) + "_value"))
                  .with("texts", String.join(", ", texts))
                  .with("failure", isCleansed(input) ? "_failure" : "null")
                  .with("rows", withValues("(" + chunk.query() + ")", "", input))
                  .with(
                      "doubtful",
                      anyOf(
                          IntStream.range(0, fields.size()).boxed().toList(),
                          i -> isDoubtful(i, input, chunk.mayHaveDecimalCommas())))
                  .text());
      if (typed.count() - before != chunk.rows()) {
        throw new LoadFailure(
            feed.table()
                + ": "
                + chunk.rows()
                + " rows were counted in the files, but "
                + (typed.count() - before)
                + " arrived.");
      }
    }
    return typed;
  }

  private Rows secondLook(Rows typed, TextRows input) {
    Rows doubtful =
        database.work(
            "doubtful",
            sql("select _file, _line, _doubt[1] as _ragged, _doubt[2] as _text, _doubt[3] as"
                    + " _failure, {texts} from {typed} t where _doubt is not null")
                .with("typed", typed)
                .with("texts", eachField(i -> "_doubt[" + (i + 4) + "] as " + texts.get(i)))
                .text());
    String respelled =
        new Respelling(database, feed, input)
            .respell(
                withValues(doubtful.relation(), "", input),
                IntStream.range(0, fields.size())
                    .mapToObj(i ->
                        new Respelling.Text(
                            texts.get(i),
                            fields.get(i),
                            mark(i, input),
                            isDoubtful(i, input, true)))
                    .toList());
    Map<String, String> record = new LinkedHashMap<>();
    Map<String, String> problems = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      record.putIfAbsent(field.label(), texts.get(i));
      String problem =
          sql("case when {text} is not null and {text}_plain_value is null then {before} ||"
                  + " left({text}, 200) || {after} end")
              .with("text", texts.get(i))
              .with("before", literal(field.label() + ": '"))
              .with("after", literal("' is not " + expected(field)))
              .text();
      problems.merge(
          field.label(), problem, (first, second) -> "coalesce(" + first + ", " + second + ")");
    }
    Rows reread =
        database.work(
            "reread",
            sql("""
            select _file, _line, {values}, _problem,
              case when _problem is not null then coalesce(_text, {record}) end as _record, _ragged is not null as _is_ragged
            from (select *, coalesce(_ragged, _failure, nullif(concat_ws('; ', {problems}), '')) as _problem from {rows} r) judged
            """)
                .with(
                    "values",
                    eachField(i -> fields.get(i).column().holding(texts.get(i) + "_plain_value")))
                .with("record", DuckDb.json(record))
                .with("problems", String.join(", ", problems.values()))
                .with("rows", withValues(respelled, "_plain", input))
                .text());
    database.discard(doubtful);
    return reread;
  }

  /** Adds a column {@code _t1_value} for each text column {@code _t1}, both with a suffix. */
  private String withValues(String rows, String suffix, TextRows input) {
    IntFunction<String> text = i -> texts.get(i) + suffix;
    return sql("(select *, {values} from (select *, {casts} from {rows} r) c)")
        .with("rows", rows)
        .with(
            "casts",
            eachField(
                i -> plain.cast(fields.get(i), text.apply(i)) + " as " + text.apply(i) + "_cast"))
        .with(
            "values",
            eachField(i ->
                orDefault(
                        i,
                        plain.value(fields.get(i), text.apply(i), text.apply(i) + "_cast"),
                        input)
                    + " as "
                    + text.apply(i)
                    + "_value"))
        .text();
  }

  /** A default is no text of the source's, so it is not read by the source's conventions. */
  private String orDefault(int index, String value, TextRows input) {
    return fields
        .get(index)
        .fallback()
        .filter(fallback -> !input.isEntered())
        .map(fallback ->
            "case when _ragged is null and "
                + texts.get(index)
                + " is null then "
                + fallback
                + " else "
                + value
                + " end")
        .orElse(value);
  }

  private String isDoubtful(int index, TextRows input, boolean mayHaveDecimalCommas) {
    Field field = fields.get(index);
    String text = texts.get(index);
    if (field.type().equals(ColumnType.TEXT)) {
      return "false";
    }
    // A format is for the values that are text. Those that have a type come as ISO.
    boolean mayHaveType =
        input.isEntered()
            || input.typed().contains(text)
            || (feed.input() instanceof Input.From from && from.table().format().hasTypes());
    if (field.type().isTime() && field.source().format() != null && !mayHaveType) {
      return text + " is not null";
    }
    String unread = "(" + text + "_value is null and " + text + " is not null)";
    DecimalMark mark = mark(index, input);
    if (!field.type().isNumber()
        || mark == DecimalMark.POINT
        || (mark == null && !mayHaveDecimalCommas)) {
      return unread;
    }
    return "("
        + unread
        + " or "
        + (mark == DecimalMark.COMMA
            ? "contains(" + text + ", '.')"
            : PlainSpelling.mayBeGrouped(text))
        + ")";
  }

  private @Nullable DecimalMark mark(int index, TextRows input) {
    if (input.typed().contains(texts.get(index))) {
      return DecimalMark.POINT;
    }
    if (input.isEntered()) {
      return null;
    }
    DecimalMark own = fields.get(index).source().decimal();
    return own != null ? own : feed.input().tables().get(0).decimal();
  }

  private static String expected(Field field) {
    TimeFormat format = field.source().format();
    return (field.type().equals(ColumnType.INTEGER) ? "an " : "a ")
        + field.type()
        + (format == null ? "" : " in the format " + format.pattern());
  }

  private String eachField(IntFunction<String> item) {
    return IntStream.range(0, fields.size()).mapToObj(item).collect(joining(", "));
  }
}
