package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.input.FirstReading;
import io.starwright.warehouse.input.SnapshotStaging;
import io.starwright.warehouse.input.Staging;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Snapshots;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes one feed's rows from the extract to the point where its dimension or fact can merge them.
 */
public final class Intake {

  /**
   * What the table that is fed knows of its rows.
   *
   * @param identity expressions that are equal for rows with the same key
   * @param supersedingKey expressions that are equal for a quarantined row and a row that makes it
   *     obsolete
   * @param stored the relation of the rows that the table has
   * @param compared the columns in which a row must equal one of those to have been let in before
   */
  public record Keying(
      List<String> identity, List<String> supersedingKey, String stored, List<String> compared) {

    /** For a feed that cannot have screens. */
    public static Keying unscreened(List<String> identity) {
      return new Keying(identity, identity, "", List.of());
    }
  }

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Feed feed;

  private final Draft waiting;
  private final Batch batch;
  private final RowDecisions decisions;
  private final Screening screening;
  private @Nullable Extract extract;

  private @Nullable Rows corrections;
  private @Nullable Rows deletedKeys;
  private boolean hasRows;

  public Intake(Workspace workspace, Target target, Feed feed, Keying keying) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.feed = feed;

    this.waiting =
        target.draft(
            "waiting_" + feed.name(),
            concat(
                SqlColumn.parse("_read integer, _file integer, _line bigint, _as_of timestamp"),
                feed.fields().stream().map(Field::column).toList()),
            Batch.ROW);
    if (target.hasStaleExpressions()) {
      waiting.rewrite(expressions()::recompute);
    }
    this.batch = new Batch(workspace, feed, keying.identity(), asText(keying.supersedingKey()));
    this.decisions = new RowDecisions(workspace, target, batch);
    this.screening = new Screening(workspace, target, batch, keying);
    // Reports list tables in the model's order, whether or not they have rows.
    tally();
  }

  public Feed feed() {
    return feed;
  }

  public Expressions expressions() {
    return new Expressions(workspace, feed);
  }

  public Screening screening() {
    return screening;
  }

  /** In a fact: once it is validated, makes one row of those that share an alternate key. */
  public void joinTwins(String stored) {
    if (hasRows && !feed.rules().duplicates().alternateKeys().isEmpty()) {
      duplicates().joinTwins(stored);
    }
  }

  private Duplicates duplicates() {
    return new Duplicates(workspace, target.id(), batch, decisions, screening);
  }

  public Tally tally() {
    return workspace.findings().tally(feed.table(), feed.name());
  }

  /** Stands for what is read from a file. When it changes, files are read again. */
  public String signature() {
    ZoneId zone = workspace.project().timezone();
    return feed.signature(zone)
        + "-"
        + target.generation()
        + (feed.isReadDaily() ? "-" + LocalDate.ofInstant(workspace.load().asOf(), zone) : "");
  }

  /**
   * The files that this feed has read before. If its table is lost, they must all be read again.
   */
  public List<LoadedFile> history() {
    return workspace.files().history(target.id(), feed.name()).stream()
        .map(file -> target.isLost() ? file.withSignature("lost") : file)
        .toList();
  }

  /**
   * How far its table has been read, if that has a watermark or a log and was read as it is now.
   */
  public Optional<Position> position() {
    return history().stream()
        .reduce((earlier, later) -> later)
        .filter(file -> file.signature().equals(signature()))
        .map(LoadedFile::position);
  }

  /** What this load has read, if anything. */
  public Optional<Extract> extract() {
    return Optional.ofNullable(extract);
  }

  /** The keys that the source says it has deleted, if it says so of any. */
  public Optional<Rows> deletedKeys() {
    return Optional.ofNullable(deletedKeys);
  }

  /** The rows to merge; empty if nothing was read and nothing waits. */
  public Optional<Batch> batch() {
    return hasRows ? Optional.of(batch) : Optional.empty();
  }

  public void stage(Extract read) {
    accept(read, new Staging(database, feed, workspace.project().timezone()).stage(read));
  }

  /** The same for a table that is read in place. Takes the column of each source field. */
  public void stage(Snapshots.Snapshot snapshot, List<SqlColumn> columns, LoadedFile file) {
    accept(
        new Extract(List.of(), List.of(file), List.of(), List.of()),
        new SnapshotStaging(database, feed, workspace.project().timezone(), snapshot, columns, file)
            .stage());
  }

  private void accept(Extract read, Rows staged) {
    extract = read;
    workspace.files().record(target.id(), feed.name(), concat(read.unread(), read.files()));
    Rows typed = staged;
    if (read.deletions() > 0) {
      deletedKeys =
          database.work(
              "deleted",
              "select "
                  + names(feed.key())
                  + " from "
                  + typed
                  + " t where _line <= "
                  + read.deletions());
      typed =
          new Rows(
              "(select * from " + typed + " t where _line > " + read.deletions() + ")",
              typed.count() - deletedKeys.count());
    }
    Rows corrected =
        decisions.correct(
            new Rows(
                expressions()
                    .addWorkedOut(
                        Forgotten.blankBeforeLookups(
                            workspace,
                            target.id(),
                            feed,
                            expressions().withPlainFields(typed.relation()))),
                typed.count()));
    addFresh(
        new FirstReading(workspace, target.id(), feed).redate(corrected, read.files()),
        String.valueOf(workspace.load().id()),
        workspace.asOf());
  }

  private void addFresh(Rows rows, String readBy, String asOf) {
    hasRows = true;
    batch.addFresh(
        new Rows(
            Forgotten.blank(
                workspace, target.id(), feed, Nuls.flag(database, feed, rows.relation())),
            rows.count()),
        readBy,
        asOf);
  }

  /** Sets aside the rows that cannot or must not load, and brings back the ones that wait. */
  public void validate(Waiting keepsWaiting) {
    String storedWaiting =
        waiting.startsEmpty() ? waiting.stored() : database.fetch(waiting.stored());
    corrections = decisions.correctionsOfEntries().orElse(null);
    if (corrections != null) {
      addFresh(corrections, "_read", "_as_of");
      recordCorrectedFiles(corrections);
    }
    if (extract != null) {
      setAsideSkipped(extract);
    }
    if (hasRows) {
      decisions.setAsideDiscarded();
      new Unreadable(database, batch, fileNames()).quarantine(() -> position().isPresent());
      extract().ifPresent(read -> screening.screenBatch(read, this::history));
      screening.screenRows();
      if (!waiting.startsEmpty()) {
        batch.inheritAsOf(storedWaiting);
      }
    }
    if (!waiting.startsEmpty()
        && (extract == null
            || (keepsWaiting == Waiting.OUTLIVES_EXTRACTS && !extract.isComplete()))) {
      List<Integer> replaced = extract == null ? List.of() : extract.replaced();
      String living =
          deletedKeys == null ? storedWaiting : without(storedWaiting, deletedKeys, feed.key());
      Rows rows =
          database.work(
              "waiting",
              "select * from "
                  + (corrections == null ? living : decisions.withoutCorrected(living, corrections))
                  + " w where not "
                  + anyOf(replaced, file -> "_file = " + file));
      if (!rows.isEmpty()) {
        batch.addWaiting(rows);
        hasRows = true;
        decisions.setAsideDiscarded();
        screening.recall(
            "(select * from " + batch.remaining() + " r where not " + batch.isFresh() + ")");
      }
    }
    if (hasRows && !batch.identity().isEmpty()) {
      duplicates().resolve();
    }
  }

  /**
   * Lets corrected rows be traced to their files. Where a bad row may have kept a complete extract
   * from deleting anything, the next load is made to read that again.
   */
  private void recordCorrectedFiles(Rows corrected) {
    boolean isWhole = feed.reading() == Feed.Reading.WHOLE;
    Set<Integer> ids =
        Set.copyOf(database.list("select distinct _file from " + corrected, row -> row.getInt(1)));
    Map<Integer, LoadedFile> latest = new LinkedHashMap<>();
    history().forEach(file -> latest.put(file.id(), file));
    int lastLoad = latest.values().stream().mapToInt(LoadedFile::loadId).max().orElse(0);
    workspace
        .files()
        .record(
            target.id(),
            feed.name(),
            latest.values().stream()
                .filter(file -> isWhole ? file.loadId() == lastLoad : ids.contains(file.id()))
                .map(file ->
                    (isWhole || feed.hasCompleteFiles() ? file.withSignature("corrected") : file)
                        .inLoad(workspace.load().id()))
                .toList());
  }

  /** What a new extract does to rows that wait in quarantine. */
  public enum Waiting {
    OUTLIVES_EXTRACTS,
    ENDS_WITH_EXTRACT
  }

  private void setAsideSkipped(Extract read) {
    List<LoadedFile> skipping =
        read.files().stream().filter(file -> file.skippedLines() > 0).toList();
    if (!skipping.isEmpty()) {
      batch.setAside(
          Batch.Outcome.UNCHANGED,
          "(select * from "
              + batch.all()
              + " b where "
              + anyOf(
                  skipping,
                  file -> "(_file = " + file.id() + " and _line <= " + file.skippedLines() + ")")
              + ")");
    }
    if (feed.sharesRows()) {
      // A sale with no customer is a fine row of a wide table, and says nothing of any customer.
      batch.discount(
          batch.setAside(
              Batch.Outcome.BLANK,
              "(select * from "
                  + batch.all()
                  + " b where _problem is null and "
                  + allOf(
                      feed.sourceFields().stream().filter(Field::isDeclared).toList(),
                      field -> "not " + field.isGiven())
                  + ")"));
    }
  }

  /**
   * Fails if a key is in two files of a whole extract: they look like snapshots of different days.
   */
  public void requireKeysInOnePart(List<String> alsoBy) {
    if (batch.repeatedKeys().isEmpty() || extract == null || extract.files().size() < 2) {
      return;
    }
    List<String> found =
        database.texts(
            sql("""
            select {key} || ' is in both ' || min(_source) || ' and ' || max(_source)
            from {rows} r join {files} f using (_file) where {fresh}
            group by {columns} having min(_file) <> max(_file) order by 1 limit 1
            """)
                .with("key", joined(batch.identity(), ", "))
                .with("rows", within(batch.remaining(), batch.repeatedKeys(), batch.identity()))
                .with("files", fileNames())
                .with("fresh", batch.isFresh())
                .with("columns", names(concat(batch.identity(), alsoBy)))
                .text());
    if (!found.isEmpty()) {
      throw new LoadFailure(
          feed.table()
              + ": the key "
              + found.get(0)
              + ". The files are read as parts of one extract, but they look like dated"
              + " snapshots. Keep only the newest, or give the source table a file_time.");
    }
  }

  /**
   * Whether the key of every quarantined row is known, so that what the extract lacks is really
   * absent.
   *
   * @param otherwise what the load does if not, for the user
   */
  public boolean knowsEveryKey(String otherwise) {
    List<String> files =
        database.texts(
            "select _source from "
                + database.fetch(batch.untrustedFiles())
                + " u join "
                + fileNames()
                + " f using (_file) order by 1");
    if (!files.isEmpty()) {
      workspace
          .findings()
          .note(
              feed.table()
                  + ": "
                  + otherwise
                  + ", because the key of a quarantined row cannot be trusted, in "
                  + String.join(", ", files));
    }
    return files.isEmpty();
  }

  /** The relation of {@code _file} and {@code _source}. */
  public String fileNames() {
    return workspace.files().names(target.id());
  }

  /** Once every row has its outcome: brings the quarantine up to date, and counts. */
  public void settle() {
    if (!hasRows) {
      return;
    }
    new Quarantine(workspace, target.id(), batch, extract, corrections).update(deletedKeys);
    String held =
        "(select * from " + batch.quarantined() + " q where _kind in " + Ledger.WAITING_KINDS + ")";
    if (!waiting.startsEmpty()
        || (!batch.quarantined().isEmpty() && database.hasRows(held, "true"))) {
      waiting.synchronize(
          "true",
          database.work("held", "select * from " + within(batch.all(), held, Batch.ROW) + " h"));
    }
    batch.count(tally());
    screening.settle(tally());
    UnaryOperator<String> shown =
        rows ->
            "(select _source || ' line ' || cast(_line as varchar) as \"read from\", "
                + each(
                    feed.recordedFields().entrySet(),
                    field -> field.getValue() + " as " + quote(field.getKey()))
                + " from "
                + rows
                + " r join "
                + fileNames()
                + " f on f._file = r._file)";
    tally().illustrate(Count.ADDED, shown.apply(batch.remaining()));
    tally()
        .illustrate(
            Count.CORRECTED,
            shown.apply(within(batch.all(), batch.setAsideAs(Batch.Outcome.CORRECTED), Batch.ROW)));
    tally()
        .illustrate(
            Count.QUARANTINED,
            "(select _source as file, _line as line, _reason as reason from "
                + batch.quarantined()
                + " q join "
                + fileNames()
                + " f using (_file))");
  }
}
