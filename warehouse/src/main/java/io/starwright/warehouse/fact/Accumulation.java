package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Folds the rows of one key into one fact, in which each value is the latest that any row has
 * given. The rows that still give a value are kept as {@code __events}, so that one which arrives
 * late can be put in its place among them.
 */
final class Accumulation {

  private static final String PLACE = "_read, _file, _line";

  private final Workspace workspace;
  private final Database database;
  private final FactTable table;
  private final Feed feed;
  private final List<Role> roles;
  private final Draft events;

  /** The fields that are taken from events. Those of one list come from the same. */
  private final List<List<Field>> blocks = new ArrayList<>();

  Accumulation(Workspace workspace, Target target, FactTable table, List<Role> roles) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.table = table;
    this.feed = table.feed();
    this.roles = roles;
    table.declared().forEach(column -> addBlock(List.of(feed.field(column))));
    table.fact().sourceReferences().forEach(one -> addBlock(Feeds.fieldsOf(table.fact(), one)));
    this.events =
        target.draft(
            "events",
            concat(
                SqlColumn.parse("_read integer, _file integer, _line bigint"),
                gathered().stream().map(Field::column).toList()),
            Batch.ROW);
    if (target.hasNewIdentity()) {
      events.clear();
    }
  }

  private void addBlock(List<Field> fields) {
    List<Field> block =
        fields.stream()
            .filter(field -> !table.isWorkedOutOfFact(field) && !feed.key().contains(field.name()))
            .flatMap(field -> Stream.concat(Stream.of(field), field.parts().stream()))
            .toList();
    if (!block.isEmpty()) {
      blocks.add(block);
    }
  }

  /** The fields that an event has. */
  private List<Field> gathered() {
    return feed.fields().stream().filter(field -> !table.isWorkedOutOfFact(field)).toList();
  }

  /** Forgets the events of facts that the source has deleted. */
  void forget(Rows facts) {
    if (!facts.isEmpty() && !events.startsEmpty()) {
      events.remove(
          database.work(
              "ended",
              "select " + PLACE + " from " + within(events.stored(), facts, feed.key()) + " e"));
    }
  }

  /**
   * Leaves one row of each key in the batch, the latest, and gives it the accumulated values.
   *
   * @param facts the stored facts that stay so far
   */
  void fold(Batch batch, String facts) {
    Rows ranked = ranked(batch, facts);
    if (ranked.isEmpty()) {
      return;
    }
    events.remove(
        database.work(
            "spent", "select " + PLACE + " from " + ranked + " where _is_stored and not _counts"));
    events.add(
        database.work("events", "select * from " + ranked + " where _counts and not _is_stored"));
    batch.setAside(
        Batch.Outcome.MERGED, "(select * from " + ranked + " where _is_incoming and not _carries)");
    String folded =
        sql("""
        (select {place}, {values}, cast(null as varchar) as _problem, cast(null as varchar) as _record, false as _is_ragged
         from {ranked} r group by {key})
        """)
            .with(
                "place",
                each(
                    concat(Batch.ROW, List.of("_as_of")), column -> valueWhere(column, "_carries")))
            .with(
                "values", each(gathered(), field -> valueWhere(field.name(), givesValueOf(field))))
            .with("ranked", ranked)
            .with("key", names("r", feed.key()))
            .text();
    Rows accumulated =
        database.work(
            "accumulated",
            "select * from "
                + new Expressions(workspace, feed.workingOut(table::isWorkedOutOfFact))
                    .addWorkedOut(folded)
                + " a");
    FailedExpressions.warn(workspace, table.fact(), accumulated.relation());
    batch.amend(accumulated);
  }

  private static String valueWhere(String column, String condition) {
    return sql("any_value(r.{column}) filter (where {condition}) as {column}")
        .with("column", quote(column))
        .with("condition", condition)
        .text();
  }

  private String givesValueOf(Field field) {
    return blocks.stream()
        .filter(block -> block.contains(field))
        .findFirst()
        .map(this::gives)
        .orElse("_is_latest");
  }

  private String gives(List<Field> block) {
    return "_gives" + blocks.indexOf(block);
  }

  /**
   * All events of the batch's keys. Each says which blocks it gives, whether it {@code _counts} for
   * anything still, and whether it {@code _carries} the result. A row that deletes the fact ends
   * all events before it.
   */
  private Rows ranked(Batch batch, String facts) {
    String columns = PLACE + ", " + each(gathered(), field -> quote(field.name()));
    Rows keys =
        database.work(
            "touched",
            "select distinct " + names(feed.key()) + " from " + batch.remaining() + " r");
    Rows stored =
        database.work(
            "earlier",
            "select " + columns + " from " + within(events.kept(), keys, feed.key()) + " e");
    Rows unexplained =
        database.work("unexplained", "select * from " + without(keys, stored, feed.key()) + " k");
    return database.work(
        "ranked",
        sql("""
        with every as (
          select {columns}, _as_of, true as _is_incoming, false as _is_stored from {incoming} i
          union all select {columns}, null, false, true from {stored} s
          union all select {columns}, null, false, false from {seeds} f),
        ordered as (select *, row_number() over (partition by {key} order by {time}, _file, _read, _line) as _rank from every),
        cut as (select *, coalesce(max(case when {void} then _rank end) over same, 0) as _cut, _rank = max(_rank) over same as _is_latest,
                       _is_incoming and _rank = max(case when _is_incoming then _rank end) over same as _carries
                from ordered window same as (partition by {key})),
        judged as (select *{gives} from cut window same as (partition by {key}))
        select *, _is_latest or _rank = _cut or {givesAny} as _counts from judged
        """)
            .with("columns", columns)
            .with("incoming", batch.remaining())
            .with("stored", database.fetch(stored))
            .with("seeds", database.fetch(asEvents(within(facts, unexplained, feed.key()))))
            .with("key", names(feed.key()))
            .with("time", new Precedence(table.isDated(), true).time(""))
            .with("void", feed.isVoid())
            .with(
                "gives",
                blocks.stream()
                    .map(block -> ", " + isLatestWith(block) + " as " + gives(block))
                    .collect(joining()))
            .with("givesAny", anyOf(blocks, this::gives))
            .text());
  }

  private static String isLatestWith(List<Field> block) {
    return sql("_rank = coalesce(max(case when _rank > _cut and {given} then _rank end) over same,"
            + " max(_rank) over same)")
        .with(
            "given",
            anyOf(
                block.stream()
                    .filter(field -> !(field.origin() instanceof Origin.Constant))
                    .toList(),
                Field::isGiven))
        .text();
  }

  /** A fact that was stored under another mode or key has no events, and so stands for one. */
  private Rows asEvents(String facts) {
    Map<String, String> values = new HashMap<>();
    concat(
            table.declared(),
            feed.key(),
            table.isDated() ? List.of(Field.CHANGED_AT) : List.<String>of())
        .forEach(column -> values.put(column, "f." + quote(column)));
    StringBuilder joins = new StringBuilder();
    for (Role role : roles) {
      String key = "k" + roles.indexOf(role);
      List<Column> parts = Fact.partsOf(role.reference());
      parts.forEach(part ->
          values.putIfAbsent(
              part.name(), key + "." + role.keys().parts().get(parts.indexOf(part))));
      joins.append(
          " left join "
              + role.keys().all()
              + " "
              + key
              + " on "
              + key
              + "._key_id = f."
              + role.idColumn());
    }
    table
        .days()
        .forEach(day ->
            values.putIfAbsent(
                Fact.partsOf(day).get(0).name(), Calendar.dateOf("f." + quote(day.keyColumn()))));
    return database.work(
        "seeds",
        sql("select f._read, f._file, f._line, {values} from {facts} f{joins}")
            .with(
                "values",
                each(
                    gathered(),
                    field -> field.column().holding(values.getOrDefault(field.name(), "null"))))
            .with("facts", facts)
            .with("joins", joins)
            .text());
  }
}
