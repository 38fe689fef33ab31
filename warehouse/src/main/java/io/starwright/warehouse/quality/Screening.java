package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One feed's screens during a load. Its intake and its table call the steps, in their order here.
 */
public final class Screening {

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Batch batch;
  private final Failures failures;
  private final RowScreens rowScreens;
  private Map<Screen, Optional<String>> drifts = Map.of();

  Screening(Workspace workspace, Target target, Batch batch, Intake.Keying keying) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.batch = batch;
    this.failures = new Failures(workspace, batch, () -> workspace.files().names(target.id()));
    this.rowScreens = new RowScreens(database, target.id(), batch, failures, keying);
  }

  public Failures failures() {
    return failures;
  }

  /**
   * Runs the drift screens on the rows that are news. Files that are only read again, and a whole
   * table where changes are usual, would be unlike any batch.
   */
  void screenBatch(Extract extract, Supplier<List<LoadedFile>> history) {
    Feed feed = batch.feed();
    if (feed.rules().screens(Screen.Kind.DRIFT).isEmpty() || extract.isComplete()) {
      return;
    }
    Set<List<Object>> known = history.get().stream().map(LoadedFile::content).collect(toSet());
    List<LoadedFile> news =
        extract.files().stream().filter(file -> !known.contains(file.content())).toList();
    if (news.isEmpty()) {
      return;
    }
    drifts =
        new DriftScreens(workspace, target, feed)
            .screen(
                feed.reading() == Feed.Reading.WHOLE
                    ? batch.remaining()
                    : "(select * from "
                        + batch.remaining()
                        + " r where _file in ("
                        + each(news, file -> String.valueOf(file.id()))
                        + "))");
    drifts.forEach((screen, finding) ->
        finding.ifPresent(text -> {
          Findings.ScreenHit hit = new Findings.ScreenHit(feed.table(), screen, 0, List.of(text));
          workspace.findings().add(hit);
          // No row carries the tag, so nobody would come across it.
          if (screen.action() == Screen.Action.TAG) {
            workspace.findings().warn(hit.describe());
          }
        }));
  }

  void screenRows() {
    rowScreens.screen(batch.remaining());
  }

  void recall(String waiting) {
    rowScreens.recall(waiting);
  }

  /** Screens rows once more, which have taken values from their duplicates. */
  void screenAgain(Rows amended) {
    failures.withdraw(amended);
    rowScreens.screen(within(batch.remaining(), amended, Batch.ROW));
  }

  /**
   * Runs the screens of a fact's reference.
   *
   * @param orphans the {@link Batch#ROW} of each row whose member is missing
   * @param unchanged that of each row which the table has
   */
  public void screenReference(String reference, String orphans, String unchanged) {
    for (Screen screen : failures.screens()) {
      if (screen.rule().equals(new ScreenRule.HasMember(reference))) {
        failures.add(
            screen,
            sql("(select *, {fresh} and not exists (select 1 from {unchanged} u where {match}) as"
                    + " _is_new from {rows} r)")
                .with("fresh", batch.isFresh())
                .with("unchanged", database.fetch(within(unchanged, orphans, Batch.ROW)))
                .with("match", matching("u", "r", Batch.ROW))
                .with("rows", within(batch.remaining(), database.fetch(orphans), Batch.ROW))
                .text());
      }
    }
  }

  /** Runs the other structure screens and the aggregate ones. */
  public void screenGroups(Supplier<Peers> table, Peers.Keys keys) {
    new GroupScreens(database, batch, failures, keys).screen(table);
    report();
  }

  /** Adds the screens that have fired since the last call to the load's findings. */
  public void report() {
    failures.report();
  }

  /** Once every row has its outcome: records the events, and counts. */
  void settle(Tally tally) {
    if (failures.screens().isEmpty()) {
      return;
    }
    new ErrorEvents(workspace, target.id(), batch).save(failures, drifts);
    if (!failures.rows().isEmpty()) {
      tally.add(
          Count.TAGGED,
          database.count(
              without(
                  "(select distinct _read, _file, _line from "
                      + failures.rows()
                      + " f where "
                      + batch.isFresh()
                      + ")",
                  batch.setAsideAs(Batch.Outcome.QUARANTINED),
                  Batch.ROW)));
    }
  }
}
