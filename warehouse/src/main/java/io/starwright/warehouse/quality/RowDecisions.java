package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Origin;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What operators have decided about one feed's quarantined rows. A decision knows its row by the
 * values of its source columns, so it holds when the row is read again, and under a model that has
 * renamed, added or dropped a column since.
 */
final class RowDecisions {
  private static final List<String> PLACE = List.of("_file", "_line");

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Batch batch;
  private final Feed feed;

  RowDecisions(Workspace workspace, Target target, Batch batch) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.batch = batch;
    this.feed = batch.feed();
  }

  private Optional<String> standing(Action action) {
    return workspace.decisions().of(target.id(), feed.name(), action).map(database::fetch);
  }

  private String staged(Object rows) {
    return "select _file, _line, "
        + names(feed.fieldNames())
        + ", _problem, _record, _is_ragged from "
        + rows
        + " r";
  }

  /** Puts corrections in the place of the staged rows that they correct. */
  Rows correct(Rows staged) {
    return corrections(staged, PLACE)
        .map(corrected ->
            new Rows(
                unionAll(List.of(staged(without(staged, corrected, PLACE)), staged(corrected))),
                staged.count()))
        .orElse(staged);
  }

  /**
   * The corrections of rows that sit in quarantine, in the shape of staged rows, with their {@code
   * _read}, the {@code _as_of} of the load that brought each and the record that it {@code
   * _corrects}.
   */
  Optional<Rows> correctionsOfEntries() {
    if (workspace.load().kind() != Load.Kind.DECISION || standing(Action.CORRECT).isEmpty()) {
      return Optional.empty();
    }
    String entries =
        sql("""
        (select q.load_id as _read, q.last_file_id as _file, q.line as _line, q.as_of as _as_of, q.record as _corrects, q.record as _record, q.reason as _problem, false as _is_ragged, {values}
         from {open} q)
        """)
            .with(
                "values",
                each(
                    feed.fields(),
                    field ->
                        field
                            .column()
                            .parsing(
                                field.origin() instanceof Origin.Source
                                    ? valueOf("q.row_values", field)
                                    : "null")))
            .with(
                "open",
                database.fetch(
                    sql("(select q.*, l.as_of from etl.quarantined_rows q join etl.loads l on"
                            + " l.load_id = q.load_id where q.target_id = {target} and q.input ="
                            + " {input} and q.status = 'open')")
                        .with("target", literal(target.id()))
                        .with("input", literal(feed.name()))
                        .text()))
            .text();
    return corrections(entries, concat(Batch.ROW, List.of("_as_of", "_corrects")))
        .map(this::asReadNow);
  }

  /**
   * A file that is overwritten can leave several entries at one line. Rows must differ in {@link
   * Batch#ROW}, so all but the newest of those keep the load that read them.
   */
  private Rows asReadNow(Rows corrected) {
    return database.work(
        "corrections",
        sql("""
        select * replace (case when _read < max(_read) over (partition by _file, _line) then _read else {load} end as _read)
        from {corrected} c
        """)
            .with("load", workspace.load().id())
            .with("corrected", corrected)
            .text());
  }

  /**
   * The corrections of rows that were made of duplicates. One that gives another key would make a
   * duplicate in turn, so it stays an entry for the operator.
   */
  Optional<Rows> correctionsOfMixed(Rows mixed) {
    return corrections(mixed, concat(Batch.ROW, List.of("_as_of")))
        .map(corrected ->
            database.work(
                "corrected",
                "select * from " + within(corrected, mixed, concat(Batch.ROW, feed.key())) + " c"));
  }

  /** Waiting rows, less those that corrections of their entries take the place of. */
  String withoutCorrected(String waiting, Rows corrections) {
    return sql("(select * from {waiting} w where not exists (select 1 from {corrections} c where"
            + " c._corrects = {record} and {sameFile}))")
        .with("waiting", "(select *, " + batch.record() + " as _content from " + waiting + " s)")
        .with("corrections", corrections)
        .with("record", "w._content")
        .with("sameFile", feed.reading() == Feed.Reading.APPENDED ? "c._file = w._file" : "true")
        .text();
  }

  /**
   * What becomes of the rows that have a correction. One that still waited may have been corrected
   * again, so later decisions apply in turn.
   */
  private Optional<Rows> corrections(Object rows, List<String> place) {
    String decisions = standing(Action.CORRECT).orElse(null);
    if (decisions == null) {
      return Optional.empty();
    }
    Rows done = null;
    for (Rows met = meet("(select *, 0 as _decision_id from " + rows + " r)", decisions);
        !met.isEmpty(); ) {
      Rows corrected = database.work("corrected", "select * from " + apply(met, place) + " c");
      met = meet(corrected, decisions);
      String last = "select * from " + without(corrected, met, place) + " c";
      done = done == null ? database.work("corrections", last) : database.extend(done, last);
    }
    return Optional.ofNullable(done);
  }

  /**
   * A column that the model has gained since the decision keeps the row's own value, and its own
   * problem.
   */
  private String apply(Rows met, List<String> place) {
    Function<Field, String> isDecided =
        field -> anyOf(field.valueKeys(), key -> DuckDb.jsonHas("_row_values", key));
    return new Expressions(workspace, feed)
        .addTo(
            sql("(select {place}, _decision_id, {values}, case when {unread} then _problem end as"
                    + " _problem, cast(null as varchar) as _record, false as _is_ragged from {met}"
                    + " m)")
                .with("place", names(place))
                .with(
                    "values",
                    each(
                        feed.sourceFields(),
                        field ->
                            field
                                .column()
                                .parsing(
                                    "case when "
                                        + isDecided.apply(field)
                                        + " then "
                                        + valueOf("_row_values", field)
                                        + " else cast("
                                        + quote(field.name())
                                        + " as varchar) end")))
                .with(
                    "unread",
                    anyOf(
                        feed.sourceFields(),
                        field ->
                            "not "
                                + isDecided.apply(field)
                                + " and "
                                + quote(field.name())
                                + " is null and "
                                + DuckDb.jsonValue("_content", field.label())
                                + " is not null"))
                .with("met", met)
                .text());
  }

  private static String valueOf(String values, Field field) {
    return "coalesce(" + each(field.valueKeys(), key -> DuckDb.jsonValue(values, key)) + ")";
  }

  /**
   * Keeps discarded rows from loading, and from being taken for duplicates of the rows that stay.
   */
  void setAsideDiscarded() {
    standing(Action.DISCARD)
        .ifPresent(decisions -> {
          Rows met =
              meet("(select *, 0 as _decision_id from " + batch.remaining() + " r)", decisions);
          // A row that waited stays ready to load, in case the decision is withdrawn.
          for (Batch.Cause cause :
              met.isEmpty()
                  ? List.<Batch.Cause>of()
                  : List.of(Batch.Cause.DISCARDED, Batch.Cause.DISCARDED_WHILE_WAITING)) {
            batch.quarantine(
                cause,
                "(select * from "
                    + met
                    + " where (_kind in "
                    + Ledger.WAITING_KINDS
                    + ") = "
                    + (cause == Batch.Cause.DISCARDED_WHILE_WAITING)
                    + ")");
          }
        });
  }

  /**
   * Adds to rows the first decision about each that is later than its {@code _decision_id}, and
   * leaves out those with none.
   */
  private Rows meet(Object rows, String decisions) {
    // Only rows with a key in question are worth writing out as records.
    Rows candidates =
        database.work(
            "candidates",
            sql("""
            select r.*, row_number() over () as _candidate, coalesce(_record, {record}) as _content, f._source
            from {rows} r join {files} f using (_file)
            """)
                .with("record", batch.record())
                .with(
                    "rows",
                    database.fetch(
                        sql("(select * from {rows} r where _record is not null or {key} is null or"
                                + " {key} in (select key_text from {decisions} k))")
                            .with("rows", rows)
                            .with("key", batch.supersedingKey())
                            .with("decisions", decisions)
                            .text()))
                .with("files", workspace.files().names(target.id()))
                .text());
    String pair =
        "select r._candidate, d.decision_id from "
            + candidates
            + " r join "
            + decisions
            + " d on coalesce(d.source, r._source) = r._source and d.decision_id > r._decision_id"
            + " and ";
    List<String> pairs = new ArrayList<>(List.of(pair + "d.record = r._content"));
    for (String columns :
        database.texts(
            "select distinct source_columns from " + decisions + " d where source_columns <> ''")) {
      sameValues(List.of(columns.split("\u001f", -1)))
          .ifPresent(
              same -> pairs.add(pair + "d.source_columns = " + literal(columns) + " and " + same));
    }
    return database.work(
        "decided",
        sql("""
        select r.* replace (d.decision_id as _decision_id), d.row_values as _row_values, d.problem as _reason, d.kind as _kind
        from {candidates} r join (select _candidate, min(decision_id) as decision_id from {pairs} p group by _candidate) p using (_candidate)
        join {decisions} d on d.decision_id = p.decision_id
        """)
            .with("candidates", candidates)
            .with("pairs", unionAll(pairs))
            .with("decisions", decisions)
            .text());
  }

  /**
   * True where a row has a decision's value in each source column that both know; empty if they
   * have none in common.
   */
  private Optional<String> sameValues(List<String> decided) {
    Map<String, String> conditions = new LinkedHashMap<>();
    for (Field field : feed.sourceFields()) {
      // A wider decimal has more zeros.
      UnaryOperator<String> bare =
          text ->
              field.type().isNumber()
                  ? "regexp_replace(" + text + ", '(\\.\\d*[1-9])0+$|\\.0+$', '\\1')"
                  : text;
      field.sourceNames().stream()
          .filter(decided::contains)
          .findFirst()
          .ifPresent(name ->
              conditions.putIfAbsent(
                  name,
                  bare.apply(DuckDb.jsonValue("d.source_values", name))
                      + " is not distinct from "
                      + bare.apply(DuckDb.jsonValue("r._content", field.label()))));
    }
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "starts_with(r._content, '{') and "
                + allOf(conditions.values(), condition -> "(" + condition + ")"));
  }
}
