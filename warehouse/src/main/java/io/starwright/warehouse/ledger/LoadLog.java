package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Project;
import io.starwright.config.syntax.Secrets;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** {@code etl.loads}. It alone says whether a load is published. */
public final class LoadLog {

  private final Database database;

  public LoadLog(Database database) {
    this.database = database;
  }

  public int nextId() {
    return Math.toIntExact(database.number("select max(load_id) from etl.loads") + 1);
  }

  /** The load that would start next. */
  public Load next(Load.Kind kind, Instant asOf, LoadOptions options) {
    return new Load(
        nextId(),
        asOf.truncatedTo(ChronoUnit.MICROS),
        Load.Status.RUNNING,
        kind,
        options,
        null,
        null);
  }

  public void begin(Load load, Project project, String startedBy, Instant startedAt) {
    database.transaction(() ->
        database.execute(
            """
            insert into etl.loads (load_id, as_of, status, kind, options, started_by, started_at, model_version, attempts, notified, can_undo)
            values (?, ?, 'running', ?, ?, ?, ?, ?, 1, false, true)
            """,
            load.id(),
            load.asOf(),
            load.kind().word(),
            load.options().encode(),
            startedBy,
            startedAt,
            keep(project)));
  }

  /** Starts another attempt at a failed load. */
  public Load reopen(Load load, LoadOptions options, Project project, String startedBy) {
    database.transaction(() ->
        database.execute(
            """
            update etl.loads set status = 'running', options = ?, model_version = ?, attempts = attempts + 1, started_by = ?, started_at = ?,
              error = null, question = null, finished_at = null, notified = false
            where load_id = ?
            """,
            options.encode(),
            keep(project),
            startedBy,
            Instant.now(),
            load.id()));
    return get(load.id());
  }

  /** Keeps the model's text, less any password, and returns its version. */
  private String keep(Project project) {
    String text = Secrets.mask(project.text());
    String version = Checksums.of(text);
    database.execute(
        "insert into etl.models select ?, ? where not exists (select 1 from etl.models where"
            + " model_version = ?)",
        version,
        text,
        version);
    return version;
  }

  public void hold(int loadId, String question) {
    database.execute(
        "update etl.loads set status = 'waiting', question = ? where load_id = ?",
        question,
        loadId);
  }

  /** The text of the model that a load ran under. */
  public String modelOf(int loadId) {
    return database
        .texts(
            "select model from etl.models join etl.loads using (model_version) where load_id = "
                + loadId)
        .get(0);
  }

  /** The newest load that is no decision. */
  public Optional<Load> newest() {
    return where("load_id = (select max(load_id) from etl.loads where kind <> 'decision')").stream()
        .findFirst();
  }

  /** The published loads whose before-images are kept, newest first, decisions aside. */
  public List<Load> undoable() {
    return where("status = 'published' and can_undo and kind <> 'decision'");
  }

  /** The decisions that were published after the newest other load, newest first. */
  public List<Load> trailingDecisions() {
    return where(
        "status = 'published' and published_order > (select coalesce(max(published_order), 0) from"
            + " etl.loads where status = 'published' and kind <> 'decision')");
  }

  /**
   * The loads whose before-images are not needed if only so many loads can be undone. Decisions do
   * not count among those.
   */
  public List<Load> beyondUndo(int kept) {
    return where(
        sql("""
        status = 'published' and can_undo and published_order < (
          select min(published_order) + {past} from (
            select published_order from etl.loads where status = 'published' and kind <> 'decision' order by published_order desc limit {kept}) newest)
        """)
            .with("past", kept == 0 ? 1 : 0)
            .with("kept", Math.max(kept, 1))
            .text());
  }

  /**
   * Marks a load as published or undone. One that waited or was retried can be published after a
   * decision with a higher id.
   */
  public void mark(int loadId, Load.Status status) {
    database.execute(
        """
        update etl.loads set status = ?, finished_at = coalesce(finished_at, ?),
          published_order = coalesce(published_order, (select coalesce(max(published_order), 0) + 1 from etl.loads))
        where load_id = ?
        """,
        status.word(),
        Instant.now(),
        loadId);
  }

  /** Marks a load as failed, unless its commit went through after all. */
  public void fail(int loadId, String cause) {
    database.execute(
        "update etl.loads set status = 'failed', error = ?, finished_at = ? where load_id = ? and"
            + " status in ('running', 'waiting')",
        cause,
        Instant.now(),
        loadId);
  }

  public void markNotified(int loadId) {
    database.execute("update etl.loads set notified = true where load_id = ?", loadId);
  }

  public Load get(int loadId) {
    return find(loadId).orElseThrow(() -> new LoadFailure("There is no load " + loadId + "."));
  }

  public Optional<Load> find(int loadId) {
    return where("load_id = " + loadId).stream().findFirst();
  }

  public List<Load> all() {
    return where("true");
  }

  /** The loads with a status, newest first. */
  public List<Load> with(Load.Status status) {
    return where("status = " + literal(status.word()));
  }

  /** The newest published load that is no decision. */
  public Optional<Load> newestPublished() {
    return where(
            "load_id = (select max(load_id) from etl.loads where status = 'published' and kind <>"
                + " 'decision')")
        .stream()
        .findFirst();
  }

  /** The latest as-of that any published load has had. */
  public Optional<Instant> horizon() {
    return database
        .list(
            "select as_of from etl.loads where status = 'published' order by as_of desc limit 1",
            row -> Database.instant(row, "as_of"))
        .stream()
        .findFirst();
  }

  /** Loads that ended without their messages having been written. */
  public List<Load> unnotified() {
    return where("not notified and status in ('published', 'failed')");
  }

  private List<Load> where(String condition) {
    return database.list(
        "select * from etl.loads where " + condition + " order by load_id desc", Load::read);
  }
}
