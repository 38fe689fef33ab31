package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TrinoValues.Kind;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Types the rows of a snapshot on Trino, in its SQL. Whatever is not plain beyond doubt is left to
 * {@link Staging}, so that only those rows come here, and each rule of reading exists once.
 */
public final class SnapshotStaging {

  private final Database database;
  private final Feed feed;
  private final ZoneId projectZone;
  private final Snapshots.Snapshot snapshot;
  private final LoadedFile file;
  private final List<SnapshotValue> values;

  /** Takes the snapshot's column for each of the feed's source fields. */
  public SnapshotStaging(
      Database database,
      Feed feed,
      ZoneId projectZone,
      Snapshots.Snapshot snapshot,
      List<SqlColumn> columns,
      LoadedFile file) {
    this.database = database;
    this.feed = feed;
    this.projectZone = projectZone;
    this.snapshot = snapshot;
    this.file = file;
    this.values =
        IntStream.range(0, columns.size())
            .mapToObj(i ->
                new SnapshotValue(
                    feed.sourceFields().get(i),
                    columns.get(i),
                    feed.input().tables().get(0),
                    new PlainSpelling(feed.input().timezone(), projectZone),
                    "_t" + (i + 1)))
            .toList();
  }

  /**
   * How the snapshot spells its numbers, where the model does not say.
   *
   * @param areMixed whether any is not plain, so that {@code 1.234} may have a thousands separator
   * @param witnesses the line of one plain number with a decimal point, for each column that has
   *     one
   */
  private record Numbers(boolean hasCommas, boolean areMixed, List<String> witnesses) {}

  /** What {@link Staging#stage} gives. */
  public Rows stage() {
    Numbers numbers = surveyNumbers();
    String doubtful =
        "coalesce("
            + anyOf(values, value -> value.isDoubtful(numbers.areMixed() && numbers.hasCommas()))
            + " or "
            + anyOf(numbers.witnesses(), line -> "_line = " + line)
            + ", false)";
    Rows plain =
        database.workInWarehouse(
            "typed",
            sql("""
            select {file} as _file, _line, {values}, cast(null as varchar) as _problem,
              cast(null as varchar) as _record, false as _is_ragged
            from {rows} r where not {doubtful}
            """)
                .with("file", file.id())
                .with("values", each(values, SnapshotValue::asField))
                .with("rows", rows())
                .with("doubtful", doubtful)
                .text());
    return plain.count() == snapshot.rows()
        ? plain
        : database.extend(plain, "select * from " + secondLook(doubtful, numbers) + " s");
  }

  private String rows() {
    return sql("(select *, {values} from (select {line} as _line, {inputs} from {snapshot}) s)")
        .with("values", each(values, SnapshotValue::reading))
        .with("line", Snapshots.LINE)
        .with("inputs", each(values, SnapshotValue::inputs))
        .with("snapshot", snapshot.table())
        .text();
  }

  private Numbers surveyNumbers() {
    List<SnapshotValue> unmarked = values.stream().filter(SnapshotValue::isUnmarkedNumber).toList();
    List<SnapshotValue> spelled =
        unmarked.stream().filter(value -> value.kind() == Kind.TEXT).toList();
    if (spelled.isEmpty()) {
      return new Numbers(false, false, List.of());
    }
    Rows survey =
        database.workInWarehouse(
            "numbers",
            sql("""
            select (select bool_or({commas}) from {snapshot}) as commas, bool_or({unread}) as mixed,
              concat_ws(' ', {witnesses}) as witnesses
            from {rows} r
            """)
                .with(
                    "commas",
                    anyOf(
                        snapshot.columns().stream()
                            .filter(column -> Kind.of(column.type()) == Kind.TEXT)
                            .toList(),
                        column -> "strpos(" + quote(column.name()) + ", ',') > 0"))
                .with("snapshot", snapshot.table())
                .with("unread", anyOf(spelled, value -> value.isDoubtful(false)))
                .with(
                    "witnesses",
                    each(
                        unmarked,
                        value ->
                            "cast(min(_line) filter (where "
                                + value.showsPoint()
                                + ") as varchar)"))
                .with("rows", rows())
                .text());
    return database
        .list(
            "select * from " + survey,
            row ->
                new Numbers(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(2)
                        ? Stream.of(row.getString(3).split(" ", -1))
                            .filter(line -> !line.isEmpty())
                            .toList()
                        : List.of()))
        .get(0);
  }

  private Rows secondLook(String doubtful, Numbers numbers) {
    Rows far =
        database.workInWarehouse(
            "doubtful",
            "select _line, "
                + each(values, SnapshotValue::asText)
                + " from "
                + rows()
                + " r where "
                + doubtful);
    Rows texts =
        database.work("doubtful", "select * from " + database.fetch(far) + " d order by _line");
    TextRows.Chunk chunk =
        new TextRows.Chunk(
            sql("""
            select {file} as _file, _line - rowid as _shift, cast(null as varchar) as _ragged,
              cast(null as varchar) as _text, * exclude (_line)
            from {texts}
            """)
                .with("file", file.id())
                .with("texts", texts)
                .text(),
            texts.count(),
            numbers.hasCommas(),
            null);
    Extract.Punctuation punctuation =
        numbers.hasCommas() ? Extract.Punctuation.COMMA_SEPARATED : Extract.Punctuation.NO_COMMAS;
    return new Staging(database, feed, projectZone)
        .stage(
            new TextRows(
                List.of(chunk), Map.of(file.id(), punctuation), List.of(file), Set.of(), false));
  }
}
