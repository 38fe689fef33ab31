package io.starwright.warehouse.control;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Control;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.star.StarQuery;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One control's part in a load. Expected totals are kept per file, so a control file need not be
 * read again, and a difference counts against only the load that brings or changes it.
 */
public final class ControlLoad {

  private static final int KEPT_DIFFERENCES = 1000;
  private static final int SHOWN_DIFFERENCES = 10;
  private static final String FIGURE = "DECIMAL(38,10)";

  private final Workspace workspace;
  private final Database database;
  private final Control control;
  private final Intake intake;
  private final List<String> groups;
  private final Draft expected;
  private final Draft differences;

  public ControlLoad(Workspace workspace, Target fact, Control control) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.control = control;
    Feed feed = Feeds.of(control);
    this.groups = numbered("_by", control.by().size());
    this.intake = new Intake(workspace, fact, feed, Intake.Keying.unscreened(List.of()));
    List<SqlColumn> columns = groups.stream().map(group -> feed.field(group).column()).toList();
    // A control that reads something else starts afresh, under a name of its own.
    String purpose =
        "control_"
            + control.name()
            + "_"
            + feed.signature(workspace.project().timezone()).substring(0, 6);
    this.expected =
        fact.draft(
            purpose,
            concat(
                SqlColumn.parse("_file integer"),
                columns,
                List.of(new SqlColumn("_expected", FIGURE))),
            List.of("_file"));
    this.differences =
        fact.draft(
            purpose + "_differences",
            SqlColumn.parse("_breakdown varchar, _expected varchar, _actual varchar"),
            List.of("_breakdown"));
  }

  public Control control() {
    return control;
  }

  public Intake intake() {
    return intake;
  }

  /** Compares the totals, and describes the differences that are new, if there are any. */
  public Optional<String> compare() {
    intake.extract().ifPresent(this::takeIn);
    StarQuery query = StarQuery.of(control);
    if (!database.hasRows(expected.future(), "true")) {
      return Optional.empty();
    }
    Rows compared =
        database.work(
            "compared",
            sql("""
            select *, abs(_actual - _expected) <= greatest({amount}, cast(abs(_expected) as double) * {percent} / 100) or _actual = _expected as _holds
            from (
              select {breakdown} as _breakdown, coalesce(e._expected, 0) as _expected, cast(coalesce(a._actual, 0) as {figure}) as _actual
              from (select {groups} sum(_expected) as _expected from {expected} x group by all) e
              {join} join {actual} a({groups} _actual) on {same}) figures
            """)
                .with("amount", control.tolerance().amount().toPlainString())
                .with("percent", control.tolerance().percent().toPlainString())
                .with("figure", FIGURE)
                .with("breakdown", breakdown())
                .with("groups", groups.stream().map(group -> group + ", ").collect(joining()))
                .with("expected", database.fetch(expected.future()))
                .with(
                    "join", control.against().coverage() == Control.Coverage.ALL ? "full" : "left")
                .with(
                    "actual",
                    database.workInWarehouse("actual", query.overFuture(workspace::draftOf)))
                .with("same", same("e", "a", groups))
                .text());
    String failing =
        "(select _breakdown, cast(_expected as varchar) as _expected, cast(_actual as varchar) as"
            + " _actual from "
            + compared
            + " where not _holds)";
    Rows changes = differences.synchronize("true", failing);
    record(compared, failing);
    List<Balance> news =
        balances("(select * from " + changes + " where _wanted)", SHOWN_DIFFERENCES);
    if (news.isEmpty()) {
      return Optional.empty();
    }
    long count = database.number("select count(*) from " + changes + " where _wanted");
    return Optional.of(
        "control "
            + control.name()
            + " on "
            + control.fact().table()
            + ": "
            + control.measure().sql()
            + " differs"
            + (groups.isEmpty() ? "" : " in " + count + " of " + compared.count() + " groups")
            + news.stream()
                .map(balance ->
                    "\n    "
                        + (groups.isEmpty() ? "" : balance.breakdown() + ": ")
                        + balance.figures())
                .collect(joining()));
  }

  private void takeIn(Extract extract) {
    intake.validate(Intake.Waiting.ENDS_WITH_EXTRACT);
    intake.settle();
    expected.remove(
        database.upload(
            "files",
            SqlColumn.parse("_file integer"),
            Stream.concat(
                    Stream.of(LoadedFile.QUERY_RESULT),
                    extract.files().stream().map(LoadedFile::id))
                .map(List::of)
                .toList()));
    expected.add(
        database.work(
            "expected",
            sql("select {groups}, {total} as _expected from {rows} r group by {groups}")
                .with("groups", names(concat(List.of("_file"), groups)))
                .with(
                    "total", intake.feed().has("_total") ? "coalesce(sum(_total), 0)" : "count(*)")
                .with("rows", intake.batch().orElseThrow().remaining())
                .text()));
  }

  private String breakdown() {
    return "concat("
        + IntStream.range(0, groups.size())
            .mapToObj(i ->
                sql("{label}, coalesce(e.{group}, a.{group}), ")
                    .with("label", literal((i == 0 ? "" : ", ") + control.by().get(i).path() + " "))
                    .with("group", groups.get(i))
                    .text())
            .collect(joining())
        + "'')";
  }

  private void record(Rows compared, String failing) {
    workspace
        .findings()
        .add(
            database.list(
                "select cast(sum(_expected) as varchar), cast(sum(_actual) as varchar),"
                    + " bool_and(_holds) from "
                    + compared,
                row ->
                    new Balance(
                        control.fact().table(),
                        control.name(),
                        "",
                        new BigDecimal(row.getString(1)),
                        new BigDecimal(row.getString(2)),
                        row.getBoolean(3))));
    if (!groups.isEmpty()) {
      workspace.findings().add(balances(failing, KEPT_DIFFERENCES));
    }
  }

  /** The largest differences. */
  private List<Balance> balances(String rows, int limit) {
    return database.list(
        "select _breakdown, _expected, _actual from "
            + rows
            + " d order by abs(cast(_actual as double) - cast(_expected as double)) desc, 1 limit "
            + limit,
        row ->
            new Balance(
                control.fact().table(),
                control.name(),
                row.getString(1),
                new BigDecimal(row.getString(2)),
                new BigDecimal(row.getString(3)),
                false));
  }
}
