package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SelectList;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one feed brings to a load. Steps set rows aside, each with its outcome, and what
 * remains is new.
 *
 * <p>A row has the columns of {@link #ROW}, {@code _as_of}, its feed's fields, and its {@link
 * #identity()}.
 */
public final class Batch {

  /** What tells rows apart: the load that read a row, its file and its line. */
  public static final List<String> ROW = List.of("_read", "_file", "_line");

  /** Where the values of a quarantined row have its {@link Feed#dayThatTellsRowsApart day}. */
  static final String DAY = "_day";

  /** Why a row is not simply added. */
  public enum Outcome {
    BLANK,
    QUARANTINED,
    UNCHANGED,
    SUPERSEDED,
    /** Another row of its key carries its values. */
    MERGED,
    VOIDED,
    /** It is written, in place of a stored row. */
    CORRECTED
  }

  /** Why a row is in quarantine. */
  public enum Cause {
    UNREADABLE,
    SCREEN,
    DUPLICATE,
    UNAPPROVED,
    MISSING_MEMBER,
    NOT_YET,
    DISCARDED,
    DISCARDED_WHILE_WAITING
  }

  private final Database database;
  private final Feed feed;
  private final int loadId;
  private final List<String> identityExpressions;
  private final String supersedingKey;
  private final List<String> queries = new ArrayList<>();
  private @Nullable Rows aside;
  private @Nullable Rows changes;
  private long repeats;
  private @Nullable Rows quarantined;
  private Rows repeatedKeys = Rows.none(SqlColumn.parse("_id1 varchar"));
  private long read;
  private long admitted;

  Batch(Workspace workspace, Feed feed, List<String> identityExpressions, String supersedingKey) {
    this.database = workspace.database();
    this.feed = feed;
    this.loadId = workspace.load().id();
    this.identityExpressions = identityExpressions;
    this.supersedingKey = supersedingKey;
  }

  void addFresh(Rows staged, String readBy, String asOf) {
    read = staged.count();
    queries.add(
        sql("select {load} as _read, _file, _line, {asOf} as _as_of, {fields}, _problem, _record,"
                + " _is_ragged from {staged} s")
            .with("load", readBy)
            .with("asOf", asOf)
            .with("fields", names(feed.fieldNames()))
            .with("staged", staged)
            .text());
  }

  /**
   * A row that has waited, and is read again, keeps the as-of of the load that first brought it.
   */
  void inheritAsOf(String waiting) {
    String key =
        asText(
            (identityExpressions.isEmpty()
                    ? feed.fieldNames().stream().map(Sql::quote).toList()
                    : identityExpressions)
                .stream().map(part -> "coalesce(cast(" + part + " as varchar), '')").toList());
    Rows firstTimes =
        database.work(
            "first_times",
            "select "
                + key
                + " as _waiting_key, min(_as_of) as _first_as_of from "
                + waiting
                + " w group by 1");
    if (!firstTimes.isEmpty()) {
      queries.set(
          0,
          sql("select {columns} from ({fresh}) r left join {firstTimes} w on w._waiting_key ="
                  + " {key}")
              .with(
                  "columns",
                  new SelectList(columns())
                      .replacing("r", Map.of("_as_of", "coalesce(w._first_as_of, r._as_of)")))
              .with("fresh", queries.get(0))
              .with("firstTimes", firstTimes)
              .with("key", key)
              .text());
    }
  }

  void addWaiting(Rows waiting) {
    admitted = waiting.count();
    queries.add(
        sql("""
        select _read, _file, _line, _as_of, {fields},
          cast(null as varchar) as _problem, cast(null as varchar) as _record, false as _is_ragged
        from {waiting} w
        """)
            .with("fields", names(feed.fieldNames()))
            .with("waiting", waiting)
            .text());
  }

  private List<String> columns() {
    return concat(
        ROW, List.of("_as_of"), feed.fieldNames(), List.of("_problem", "_record", "_is_ragged"));
  }

  /** Puts rows in the place of those with their {@link #ROW}. */
  public void amend(Rows rows) {
    String columns = names(columns());
    String others = without(unionAll(queries), rows, ROW);
    queries.clear();
    Stream.of(others, rows.relation())
        .forEach(part -> queries.add("select " + columns + " from " + part + " a"));
  }

  public Feed feed() {
    return feed;
  }

  /** The columns in which rows with the same key are equal; none if rows have no key. */
  public List<String> identity() {
    return numbered("_id", identityExpressions.size());
  }

  /** True of a row that this load has read, as opposed to one that has waited. */
  public String isFresh() {
    return "_read = " + loadId;
  }

  public String all() {
    String identity =
        IntStream.range(0, identityExpressions.size())
            .mapToObj(i -> ", " + identityExpressions.get(i) + " as _id" + (i + 1))
            .collect(joining());
    return "(select *" + identity + " from " + unionAll(queries) + " b)";
  }

  public String remaining() {
    String rows = changes == null ? all() : changes.relation();
    return aside == null || aside.isEmpty() ? rows : without(rows, aside, ROW);
  }

  /**
   * In a dimension: counts the remaining rows as unchanged, but for some. Those that it counts must
   * be fresh, and are not listed by {@link #setAsideAs}.
   */
  public void takeAsUnchangedAllBut(Rows others) {
    repeats += database.count(remaining()) - others.count();
    changes = others;
  }

  /** All rows but those with one of the given outcomes. */
  public String except(Outcome... outcomes) {
    return aside == null || aside.isEmpty() ? all() : without(all(), setAsideAs(outcomes), ROW);
  }

  /** The {@link #ROW} of each row with one of the given outcomes. */
  public String setAsideAs(Outcome... outcomes) {
    return aside == null
        ? SqlColumn.noRows(SqlColumn.parse("_read integer, _file integer, _line bigint"))
        : "(select * from "
            + aside
            + " where _outcome in ("
            + each(List.of(outcomes), outcome -> literal(outcome.name()))
            + "))";
  }

  /** The {@link #ROW} of each row that is not written. */
  public String unwritten() {
    return setAsideAs(
        Outcome.BLANK,
        Outcome.QUARANTINED,
        Outcome.UNCHANGED,
        Outcome.SUPERSEDED,
        Outcome.MERGED,
        Outcome.VOIDED);
  }

  /** The rows that are written, as new or as corrections. */
  public String written() {
    return aside == null || aside.isEmpty() ? all() : without(all(), unwritten(), ROW);
  }

  /** The rows in quarantine that meet a condition, which can also ask for their {@code _kind}. */
  public String quarantinedRows(String condition) {
    return sql("(select r.* from {rows} r join (select _read, _file, _line, _kind from"
            + " {quarantined} q) q on {match} where {condition})")
        .with("rows", all())
        .with("quarantined", quarantined())
        .with("match", matching("r", "q", ROW))
        .with("condition", condition)
        .text();
  }

  /** Gives remaining rows their outcome, and returns how many they are. */
  public long setAside(Outcome outcome, Object rows) {
    return setAside("(select *, " + literal(outcome.name()) + " as _outcome from " + rows + " r)");
  }

  /** Gives remaining rows the outcome that each has in its {@code _outcome}. */
  public long setAside(String judgedRows) {
    long before = aside == null ? 0 : aside.count();
    aside =
        append(aside, "aside", "select _read, _file, _line, _outcome from " + judgedRows + " j");
    return aside.count() - before;
  }

  /** Quarantines remaining rows, which have a {@code _reason}, and returns how many they are. */
  public long quarantine(Cause cause, Object rows) {
    String word = literal(cause.name().toLowerCase(Locale.ROOT));
    long before = quarantined == null ? 0 : quarantined.count();
    quarantined =
        append(
            quarantined,
            "quarantined",
            sql("""
            select _read, _file, _line, {cause} as _kind, _reason, coalesce(_record, {record}) as _record,
              {key} as _row_key, {changedAt} as _row_time, {values} as _row_values, {decision} as _discarded_by
            from {rows} r
            """)
                .with("cause", word)
                .with("values", typedValues())
                .with(
                    "decision",
                    cause == Cause.DISCARDED || cause == Cause.DISCARDED_WHILE_WAITING
                        ? "_decision_id"
                        : "cast(null as bigint)")
                .with("record", record())
                .with("key", supersedingKey)
                .with("changedAt", changedAt())
                .with("rows", database.fetch(rows))
                .text());
    if (quarantined.count() > before) {
      setAside(
          Outcome.QUARANTINED,
          without(
              "(select * from " + quarantined + " where _kind = " + word + ")",
              setAsideAs(Outcome.QUARANTINED),
              ROW));
    }
    return quarantined.count() - before;
  }

  private Rows append(@Nullable Rows table, String purpose, String query) {
    return table == null ? database.work(purpose, query) : database.extend(table, query);
  }

  /** A readable row's source values, as JSON. */
  String record() {
    return DuckDb.json(feed.recordedTexts());
  }

  /** The values that could be read of a row, as JSON, for a correction to start from. */
  private String typedValues() {
    Map<String, String> values = new LinkedHashMap<>();
    feed.sourceFields()
        .forEach(field ->
            values.putIfAbsent(
                field.valueKeys().get(0),
                "case when not _is_ragged then " + quote(field.name()) + " end"));
    feed.dayThatTellsRowsApart().ifPresent(day -> values.put(DAY, quote(day.name())));
    return DuckDb.json(values);
  }

  /** A row's own time; null if it has none. */
  public String changedAt() {
    return feed.has(Field.CHANGED_AT) ? Field.CHANGED_AT : "cast(null as timestamp)";
  }

  /** The text by which a later good row finds the quarantined rows that it supersedes. */
  String supersedingKey() {
    return supersedingKey;
  }

  Rows quarantined() {
    return quarantined != null
        ? quarantined
        : Rows.none(
            SqlColumn.parse(
                "_read integer, _file integer, _line bigint, _kind varchar, _reason varchar,"
                    + " _record varchar, _row_key varchar, _row_time timestamp,"
                    + " _row_values varchar, _discarded_by bigint"));
  }

  /** The {@link #identity()} of each key that more than one row has. */
  public Rows repeatedKeys() {
    return repeatedKeys;
  }

  void setRepeatedKeys(Rows keys) {
    repeatedKeys = keys;
  }

  /** The files with a row whose key is not known, so that nobody can be called absent from them. */
  public String untrustedFiles() {
    return sql("(select distinct _file from {rows} r where _is_ragged or {keyless})")
        .with("rows", quarantinedRows("true"))
        .with("keyless", anyOf(identity(), part -> part + " is null"))
        .text();
  }

  /** How many rows it has, whatever becomes of them. */
  public long size() {
    return read + admitted;
  }

  public boolean hasWaitingRows() {
    return admitted > 0;
  }

  /** How many rows were read, blank ones aside. */
  public long read() {
    return read;
  }

  void discount(long blankRows) {
    read -= blankRows;
  }

  /**
   * Adds the outcomes to a tally. A row that has waited counts only in the load that takes it up.
   */
  void count(Tally tally) {
    record Outcomes(Outcome outcome, boolean fresh, long rows) {}
    tally.add(Count.READ, read);
    tally.add(Count.RELEASED, admitted);
    tally.add(Count.ADDED, read + admitted - repeats);
    tally.add(Count.UNCHANGED, repeats);
    List<Outcomes> counted =
        aside == null
            ? List.of()
            : database.list(
                "select _outcome, "
                    + isFresh()
                    + ", count(*) from "
                    + aside
                    + " where _outcome <> 'BLANK' group by 1, 2",
                row ->
                    new Outcomes(
                        Outcome.valueOf(row.getString(1)), row.getBoolean(2), row.getLong(3)));
    for (Outcomes group : counted) {
      tally.add(Count.ADDED, -group.rows());
      if (!group.fresh()
          && (group.outcome() == Outcome.QUARANTINED || group.outcome() == Outcome.SUPERSEDED)) {
        tally.add(Count.RELEASED, -group.rows());
      } else {
        tally.add(Count.valueOf(group.outcome().name()), group.rows());
      }
    }
  }
}
