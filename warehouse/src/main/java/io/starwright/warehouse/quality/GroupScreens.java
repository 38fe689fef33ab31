package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs the structure and aggregate screens, which look at stored rows beside the incoming ones. */
record GroupScreens(Database database, Batch batch, Failures failures, Peers.Keys keys) {

  /** Takes the way to see the table with the rows that remain of the batch. */
  void screen(Supplier<Peers> table) {
    List<Screen> screens =
        batch.feed().rules().screens(Screen.Kind.STRUCTURE, Screen.Kind.AGGREGATE).stream()
            .filter(screen -> !(screen.rule() instanceof ScreenRule.HasMember))
            .toList();
    for (Screen.Kind kind : List.of(Screen.Kind.STRUCTURE, Screen.Kind.AGGREGATE)) {
      List<Screen> rejecting =
          screens.stream()
              .filter(screen -> screen.rejects() && screen.kind().compareTo(kind) <= 0)
              .toList();
      // A rejected row leaves a stored one in place, which may break a rule with yet another row.
      boolean hasRejected = rejecting.stream().anyMatch(screen -> screen.kind() == kind);
      while (hasRejected) {
        hasRejected = false;
        for (Screen screen : rejecting) {
          hasRejected |= apply(screen, table.get());
        }
      }
      screens.stream()
          .filter(screen -> !screen.rejects() && screen.kind() == kind)
          .forEach(screen -> apply(screen, table.get()));
    }
  }

  private boolean apply(Screen screen, Peers peers) {
    Rows failing =
        database.work(
            "failing", "select distinct _read, _file, _line from " + failing(screen, peers) + " f");
    if (failing.isEmpty()) {
      return false;
    }
    Rows rows =
        database.work(
            "failed",
            sql("select *, true as _is_new, {reason} as _reason from {rows} r")
                .with("reason", RowScreens.reason(screen))
                .with("rows", within(batch.remaining(), failing, Batch.ROW))
                .text());
    failures.add(screen, rows.relation());
    return screen.rejects() && batch.quarantine(Batch.Cause.SCREEN, rows) > 0;
  }

  private String failing(Screen screen, Peers peers) {
    if (screen.rule() instanceof ScreenRule.Unique unique) {
      return repeating(screen, peers, unique.columns());
    }
    if (screen.rule() instanceof ScreenRule.Hierarchy hierarchy) {
      return unionAll(
          IntStream.range(1, hierarchy.levels().size())
              .mapToObj(i -> straying(screen, peers, hierarchy.levels().subList(i - 1, i + 1)))
              .toList());
    }
    if (screen.rule() instanceof ScreenRule.NamesMember member) {
      List<String> values = member.by().stream().map(column -> quote(column.name())).toList();
      return sql("(select * from {changed} c where {complete} and {lacking})")
          .with("changed", database.fetch(peers.changed()))
          .with("complete", allOf(values, value -> value + " is not null"))
          .with("lacking", keys.lacks(member.dimension(), values))
          .text();
    }
    return inFailingGroups(screen, peers, (ScreenRule.GroupCheck) screen.rule());
  }

  private String repeating(Screen screen, Peers peers, List<String> columns) {
    return sql("""
    (select * from {rows} p where {failable} and exists (
       select 1 from (select {columns} from {rows} p group by {columns} having count(*) > 1) g where {match}))
    """)
        .with("rows", population(peers, columns, columns))
        .with("columns", names(columns))
        .with("match", matching("g", "p", columns))
        .with("failable", canFail(screen))
        .text();
  }

  /** A child belongs to its most frequent parent in the table or, failing that, in the batch. */
  private String straying(Screen screen, Peers peers, List<String> childAndParent) {
    return sql("""
    select _read, _file, _line from {rows} p where {failable} and exists (
      select 1 from (
        select {pair}, count(*) over (partition by {child} order by count(*) filter (where _was_there) desc, count(*) desc) as _as_strong
        from {rows} p where {parent} is not null group by {pair}) g
      where _as_strong > 1 and {match})
    """)
        .with("rows", population(peers, childAndParent.subList(0, 1), childAndParent))
        .with("pair", names(childAndParent))
        .with("child", quote(childAndParent.get(0)))
        .with("parent", quote(childAndParent.get(1)))
        .with("match", matching("g", "p", childAndParent))
        .with("failable", canFail(screen))
        .text();
  }

  /** To reject a row for values that its key already has in the table would mend nothing. */
  private static String canFail(Screen screen) {
    return screen.rejects() ? "not _was_there" : "_line is not null";
  }

  private String inFailingGroups(Screen screen, Peers peers, ScreenRule.GroupCheck rule) {
    List<String> words = new SqlWords(rule.check().sql()).all();
    List<String> read =
        batch.feed().fields().stream()
            .filter(Field::isDeclared)
            .map(Field::name)
            .filter(name -> words.stream().anyMatch(name::equalsIgnoreCase))
            .toList();
    Rows rows = population(peers, rule.by(), concat(rule.by(), read).stream().distinct().toList());
    try {
      return sql("(select * from {rows} p where _line is not null and exists (select 1 from"
              + " {groups} g where {same}))")
          .with("rows", rows)
          .with("groups", database.work("groups", RowConditions.failingGroups(rule, rows)))
          .with("same", same("g", "p", rule.by()))
          .text();
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          batch.feed().table()
              + ": the screen "
              + screen.name()
              + " cannot be worked out: "
              + e.getMessage(),
          e);
    }
  }

  /**
   * The changed rows, and the stored ones of their groups, which have no {@link Batch#ROW}. A row
   * {@code _was_there} if the table has its key with these values.
   */
  private Rows population(Peers peers, List<String> group, List<String> columns) {
    String values = columns.isEmpty() ? "" : ", " + peers.select(columns);
    String row = "select _read, _file, _line" + values + " from ";
    Rows changed = database.work("changed", row + database.fetch(peers.changed()) + " c");
    String touched =
        "(select distinct true as _touched"
            + (group.isEmpty() ? "" : ", " + names(group))
            + " from "
            + changed
            + ")";
    String staying =
        sql("(select * from (select true as _was_there{values} from {staying} s) s where exists"
                + " (select 1 from {touched} t where {same}))")
            .with("values", values)
            .with("staying", peers.staying())
            .with("touched", touched)
            .with("same", database.joinOnSame("s", "t", group))
            .text();
    return database.work(
        "population",
        sql("select *, exists (select 1 from {replaced} o where {same}) as _was_there from"
                + " {changed} c union all by name select * from {staying} s")
            .with("replaced", database.fetch("(" + row + peers.replaced() + " o)"))
            .with("same", same("o", "c", concat(Batch.ROW, columns)))
            .with("changed", changed)
            .with("staying", database.fetch(staying))
            .text());
  }
}
