package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a load has met so far, for its report. */
public final class Findings {

  /**
   * A screen that rows have failed.
   *
   * @param samples where a few of them are, and what they hold; or how the batch has drifted
   */
  public record ScreenHit(String table, Screen screen, long rows, List<String> samples) {
    public String describe() {
      String which = "screen " + screen.name() + " on " + table + ": ";
      if (screen.kind() == Screen.Kind.DRIFT) {
        return which + samples.get(0);
      }
      return which
          + rows
          + (rows == 1 ? " row fails " : " rows fail ")
          + (screen.rule() instanceof ScreenRule.Check ? "" : "the rule that ")
          + screen.rule().describe()
          + samples.stream().map(sample -> "\n    " + sample).collect(joining());
    }
  }

  /**
   * Something that the user should know and that no count tells.
   *
   * @param isWarning whether it is worth a mail
   */
  public record Note(String text, boolean isWarning) {}

  private final Map<List<String>, Tally> tallies = new LinkedHashMap<>();
  private final List<ScreenHit> screens = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();
  private final List<Balance> balances = new ArrayList<>();

  public Tally tally(String table, String input) {
    return tallies.computeIfAbsent(List.of(table, input), key -> new Tally(table, input));
  }

  public Tally tally(String table) {
    return tally(table, DimensionInput.MAIN);
  }

  public List<Tally> tallies() {
    return List.copyOf(tallies.values());
  }

  public void add(ScreenHit hit) {
    screens.add(hit);
  }

  public List<ScreenHit> screens() {
    return List.copyOf(screens);
  }

  public List<ScreenHit> screens(Screen.Action action) {
    return screens.stream().filter(hit -> hit.screen().action() == action).toList();
  }

  public void add(Note note) {
    notes.add(note);
  }

  public void note(String text) {
    notes.add(new Note(text, false));
  }

  public void warn(String text) {
    notes.add(new Note(text, true));
  }

  public List<Note> notes() {
    return List.copyOf(notes);
  }

  public void add(List<Balance> compared) {
    balances.addAll(compared);
  }

  public List<Balance> balances() {
    return List.copyOf(balances);
  }

  /**
   * Records the findings, in place of those of an earlier stage or attempt. The caller holds the
   * transaction.
   */
  public void save(Database database, int loadId) {
    List<List<Object>> counts = new ArrayList<>();
    for (Tally tally : tallies.values()) {
      Stream.of(Count.values())
          .filter(count -> tally.get(count) != 0)
          .forEach(count ->
              counts.add(List.of(tally.table(), tally.input(), count.word(), tally.get(count))));
    }
    replace(database, "load_counts", loadId, counts);
    replace(
        database,
        "load_notes",
        loadId,
        notes.stream().map(note -> List.<Object>of(note.text(), note.isWarning())).toList());
    replace(
        database,
        "checks",
        loadId,
        balances.stream()
            .map(balance ->
                List.<Object>of(
                    balance.table(),
                    balance.name(),
                    balance.breakdown(),
                    storable(balance.expected()),
                    storable(balance.actual()),
                    storable(balance.difference()),
                    balance.holds()))
            .toList());
  }

  /**
   * The counts that a load has recorded, from its rows of {@code etl.load_counts}, each with a
   * {@code position}.
   */
  public static Findings ofCounts(Database database, String rows) {
    record Saved(String table, String input, Count count, long rows) {}
    Findings findings = new Findings();
    database
        .list(
            "select target, input, upper(measure), rows from " + rows + " c order by position",
            row ->
                new Saved(
                    row.getString(1),
                    row.getString(2),
                    Count.valueOf(row.getString(3)),
                    row.getLong(4)))
        .forEach(
            saved -> findings.tally(saved.table(), saved.input()).add(saved.count(), saved.rows()));
    return findings;
  }

  /** The figure as {@code etl.checks} can hold it; the check itself has seen all its digits. */
  private static String storable(BigDecimal figure) {
    BigDecimal largest = BigDecimal.TEN.pow(28).subtract(BigDecimal.ONE);
    return figure.min(largest).max(largest.negate()).toPlainString();
  }

  /** Takes rows that lack the table's first columns, {@code load_id} and {@code position}. */
  private static void replace(Database database, String name, int loadId, List<List<Object>> rows) {
    TableName table = TableName.etl(name);
    database.execute("delete from " + table + " where load_id = " + loadId);
    if (!rows.isEmpty()) {
      List<SqlColumn> columns = Ledger.columnsOf(table);
      Rows texts =
          database.upload(
              name,
              columns.stream().map(column -> SqlColumn.of(column.name(), ColumnType.TEXT)).toList(),
              IntStream.range(0, rows.size())
                  .mapToObj(i ->
                      concat(List.of(loadId, i + 1), rows.get(i)).stream()
                          .map(String::valueOf)
                          .toList())
                  .toList());
      database.insert(table, columns, "select * from " + texts);
    }
  }
}
