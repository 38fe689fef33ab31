package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Audit;
import io.starwright.config.model.Screen;
import io.starwright.warehouse.change.Combinations;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Failures;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The built-in {@code dim_audit}, with a row for each set of screens that a fact has failed. Its
 * rows are kept in the ledger too, since nothing else could bring them back.
 */
public final class AuditDimension {

  /** The key of the facts that have failed no screen. */
  private static final int CLEAN = 1;

  private final Database database;
  private final Draft kept;
  private final Draft draft;

  public AuditDimension(Workspace workspace) {

    this.database = workspace.database();
    this.kept = workspace.ledger(Ledger.AUDITS);
    this.draft =
        SpecialMembers.builtIn(
            workspace, Audit.TABLE, "audit dimension", Ledger.AUDITS.valueColumns());
  }

  /** Adds the audit key to rows of a batch. */
  public String addTo(String rows, Failures failures) {
    Optional<String> failing = failures.ofWrittenRows();
    if (failing.isEmpty()) {
      return "(select *, " + CLEAN + " as " + Audit.KEY + " from " + rows + " r)";
    }
    Rows written =
        database.work(
            "verdicts",
            "select _read, _file, _line, array_to_string(list_sort(list(_screen)), ' ') as _failed"
                + " from "
                + database.fetch(failing.get())
                + " f group by all");
    Rows audits =
        upload(
            database.texts("select distinct _failed from " + written).stream()
                .map(failed ->
                    concat(
                        List.of(failed),
                        attributes(
                            Stream.of(failed.split(" ", -1))
                                .map(index -> failures.screens().get(Integer.parseInt(index)))
                                .toList())))
                .toList(),
            "_failed varchar");
    Rows keys =
        database.work(
            "audited",
            sql("select _read, _file, _line, {key} from {written} v join {audits} a using (_failed)"
                    + " join {keys} k on {same}")
                .with("key", Audit.KEY)
                .with("written", written)
                .with("audits", audits)
                .with("keys", Combinations.keyed(database, kept, audits, CLEAN + 1))
                .with("same", same("a", "k", SqlColumn.namesOf(attributeColumns())))
                .text());
    return sql("(select r.*, coalesce(a.{key}, {clean}) as {key} from {rows} r left join {keys} a"
            + " on {match})")
        .with("key", Audit.KEY)
        .with("clean", CLEAN)
        .with("rows", rows)
        .with("keys", keys)
        .with("match", matching("a", "r", Batch.ROW))
        .text();
  }

  private static List<SqlColumn> attributeColumns() {
    return Ledger.AUDITS.valueColumns().subList(1, Ledger.AUDITS.values().size());
  }

  private Rows upload(List<List<Object>> rows, String firstColumn) {
    return database.upload(
        "audits", concat(SqlColumn.parse(firstColumn), attributeColumns()), rows);
  }

  private static List<Object> attributes(List<Screen> failed) {
    return concat(
        List.of(
            (long)
                Math.max(
                    0, 100 - failed.stream().mapToInt(screen -> screen.severity().penalty()).sum()),
            failed.isEmpty(),
            (long) failed.size(),
            failed.isEmpty()
                ? "None"
                : failed.stream().map(Screen::name).sorted().collect(joining(", ")),
            failed.stream()
                .map(Screen::severity)
                .max(Comparator.naturalOrder())
                .map(Screen::word)
                .orElse("none")),
        Stream.of(Screen.Category.values())
            .map(category -> failed.stream().anyMatch(screen -> screen.category() == category))
            .toList());
  }

  /** Gives the table the rows that facts have come to need. */
  public void extend() {
    if (!draft.startsEmpty() && !kept.hasAdditions() && database.hasRows(draft.stored(), "true")) {
      return;
    }
    String columns = names(Ledger.AUDITS.values());
    Rows clean =
        upload(
            List.of(concat(List.of((long) CLEAN), attributes(List.of()))), Audit.KEY + " bigint");
    String wanted =
        sql("""
        (select *, {system} from (select {columns} from {kept} k union all select {columns} from {clean}) a
         union all by name select * exclude (load_id) from {special} s)
        """)
            .with("system", SpecialMembers.forAllTime())
            .with("columns", columns)
            .with("kept", database.fetch(kept.future()))
            .with("clean", clean)
            .with(
                "special",
                SpecialMembers.of(
                    draft.table(), List.of(Audit.KEY), List.of("failed_screens", "worst_severity")))
            .text();
    Rows rows = database.work("audits", "select * from " + wanted + " w");
    draft.add(
        draft.startsEmpty()
            ? rows
            : database.work(
                "audits",
                "select * from " + without(rows, draft.stored(), List.of(Audit.KEY)) + " n"));
  }
}
