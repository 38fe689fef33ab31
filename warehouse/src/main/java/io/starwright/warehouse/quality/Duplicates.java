package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.DuplicateRules.Pick;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Judges the rows of one file that agree in key and time, or in an alternate key. */
final class Duplicates {

  private final Database database;
  private final Batch batch;
  private final Feed feed;
  private final DuplicateRules rules;
  private final Expressions expressions;
  private final Variants variants;
  private final RowDecisions decisions;
  private final Screening screening;

  Duplicates(
      Workspace workspace,
      String targetId,
      Batch batch,
      RowDecisions decisions,
      Screening screening) {
    this.database = workspace.database();
    this.batch = batch;
    this.feed = batch.feed();
    this.rules = feed.rules().duplicates();
    this.expressions = new Expressions(workspace, feed);
    this.variants = new Variants(workspace, targetId, batch);
    this.decisions = decisions;
    this.screening = screening;
  }

  /** Leaves at most one row for each file, key and time. */
  void resolve() {
    if (database.isNear(batch.remaining()) && ascends()) {
      return;
    }
    Rows repeated =
        database.work(
            "repeated",
            sql("select {key} from {rows} r group by {key} having count(*) > 1")
                .with("key", names(batch.identity()))
                .with("rows", batch.remaining())
                .text());
    batch.setRepeatedKeys(repeated);
    if (repeated.isEmpty()) {
      return;
    }
    List<String> group = concat(List.of("_read", "_file"), batch.identity(), List.of("_time"));
    String contested =
        sql("(select *, coalesce({time}, {first}) as _time from {rows} r)")
            .with("time", batch.changedAt())
            .with("first", FIRST_MOMENT)
            .with("rows", within(batch.remaining(), repeated, batch.identity()))
            .text();
    Rows judged = judge(contested, group);
    String dropped = "(select * from " + judged + " where not _is_kept and not _is_open)";
    if (!database.hasRows(judged, "_variants > 1")) {
      batch.setAside(dropped);
      return;
    }
    Rows rivals =
        database.work(
            "rivals",
            sql("""
            select c.*, j._variants, j._earliest, j._latest, j._is_open, j._is_kept, j._outcome
            from {rows} c join {judged} j on {match} where j._variants > 1
            """)
                .with("match", matching("c", "j", Batch.ROW))
                .with("rows", contested)
                .with("judged", judged)
                .text());
    variants.keep(rivals, batch.supersedingKey());
    batch.setAside(dropped);
    batch.quarantine(
        Batch.Cause.DUPLICATE,
        sql("""
        (select *, 'the key ' || {key} || ' has ' || _variants || ' different rows between lines ' || _earliest || ' and ' || _latest
           || '; choose one, or give duplicates a rule' as _reason
         from {rivals} r where _is_open)
        """)
            .with("key", joined(feed.key(), ", "))
            .with("rivals", rivals)
            .text());
    if (rules.mixesRows()) {
      mix("(select * from " + rivals + " where _is_kept)", rivals, group);
    }
  }

  /**
   * Says of each row whether it {@code _is_kept} and, if not, its {@code _outcome}. A row {@code
   * _is_open} if no rule settles how its rivals differ.
   */
  private Rows judge(String contested, List<String> group) {
    List<String> values =
        feed.fieldNames().stream()
            .filter(name -> !feed.key().contains(name) && !name.equals(Field.CHANGED_AT))
            .toList();
    List<String> undecided = new Picks(feed).undecided();
    String isOpen =
        !rules.mixesRows() && rules.usual() == Pick.QUARANTINE
            ? "count(*) over rivals > 1"
            : undecided.isEmpty()
                ? "false"
                : "count(distinct row(" + names(undecided) + ")) over rivals > 1";
    Rows distinct =
        database.work(
            "variants",
            sql("""
            select *, count(*) over rivals as _variants, min(_first_line) over rivals as _earliest, max(_last_line) over rivals as _latest, {isOpen} as _is_open
            from (select {columns}, min(_line) as _first_line, max(_line) as _last_line from {rows} c group by {columns}) v
            window rivals as (partition by {group})
            """)
                .with("isOpen", isOpen)
                .with("columns", names(concat(group, values)))
                .with("rows", rules.mixesRows() ? database.fetch(contested) : contested)
                .with("group", names(group))
                .text());
    return database.work(
        "judged",
        sql("""
        select c._read, c._file, c._line, v._variants, v._earliest, v._latest, v._is_open,
          {chosen} and c._line = v._first_line and not v._is_open as _is_kept, case when {chosen} then 'UNCHANGED' else 'SUPERSEDED' end as _outcome
        from {rows} c join {variants} v on {same}
        """)
            .with(
                "chosen",
                rules.usual() == Pick.FIRST
                    ? "v._first_line = v._earliest"
                    : "v._last_line = v._latest")
            .with("rows", contested)
            .with("variants", distinct)
            .with("same", same("c", "v", concat(group, values)))
            .text());
  }

  /** Makes one row of those that share an alternate key. Takes the rows that the table has. */
  void joinTwins(String stored) {
    Rows twins = new Twins(database, batch).find(stored);
    if (!twins.isEmpty()) {
      variants.keep(
          "(select *, first("
              + batch.supersedingKey()
              + ") over (partition by _group order by _place) as _kept_key from "
              + twins
              + ")",
          "_kept_key");
      batch.setAside(
          Batch.Outcome.SUPERSEDED, "(select * from " + twins + " where _place <> _group)");
      mix("(select * from " + twins + " where _place = _group)", twins, List.of("_group"));
    }
  }

  /** The row that results is new to the decisions and the screens. */
  private void mix(Object takers, Rows rivals, List<String> group) {
    Rows mixed =
        database.work(
            "mixed",
            "select * from " + new Picks(feed).apply(expressions, takers, rivals, group) + " m");
    if (!mixed.isEmpty()) {
      batch.amend(mixed);
      decisions.correctionsOfMixed(mixed).ifPresent(batch::amend);
      decisions.setAsideDiscarded();
      batch.quarantine(
          Batch.Cause.UNREADABLE,
          "(select *, _problem as _reason from "
              + within(batch.remaining(), mixed, Batch.ROW)
              + " r where _problem is not null)");
      screening.screenAgain(mixed);
    }
  }

  /**
   * Most extracts come in key order, which proves in one cheap pass that no key repeats. Only
   * DuckDB keeps that order.
   */
  private boolean ascends() {
    String key = batch.identity().size() == 1 ? "_id1" : "row(" + names(batch.identity()) + ")";
    return !database.hasRows(
        sql("(select _key, lag(_key) over () as _before from (select {key} as _key from {rows} r)"
                + " k)")
            .with("key", key)
            .with("rows", batch.remaining())
            .text(),
        "_before >= _key");
  }
}
