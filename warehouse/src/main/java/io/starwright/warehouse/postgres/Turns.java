package io.starwright.warehouse.postgres;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The row in which a cluster's processes take their {@link Turn}s. It outlives its holder, so that
 * the work can be finished.
 */
public record Turns(Lease lease) {

  static final String CREATION =
      """
      create table turn (
        finished bigint not null, lease integer, title varchar, started_by varchar, is_long boolean, since timestamp, attempts integer,
        is_cancelled boolean, task varchar, answer varchar, load_id integer, as_of timestamp, kind varchar, options varchar);
      insert into turn (finished) values (0)
      """;

  private static final String IS_ABANDONED =
      "lease not in (select lease from leases where not has_ended)";

  public Optional<Turn> current() {
    return lease
        .ask(server ->
            server.list(
                "select *, "
                    + IS_ABANDONED
                    + " as is_abandoned, 'running' as status, null as error, null as question"
                    + " from turn where lease is not null",
                Turns::read))
        .stream()
        .findFirst();
  }

  private static Turn read(ResultSet row) throws SQLException {
    return new Turn(
        row.getInt("lease"),
        row.getBoolean("is_abandoned"),
        new Turn.Claim(
            row.getString("title"), row.getString("started_by"), row.getBoolean("is_long")),
        Database.instant(row, "since"),
        row.getObject("load_id") == null ? null : Load.read(row),
        row.getString("task") == null
            ? null
            : new Turn.Answer(row.getString("task"), row.getString("answer")),
        row.getInt("attempts"),
        row.getBoolean("is_cancelled"));
  }

  private boolean change(String assignments, @Nullable Object... parameters) {
    return lease.ask(server -> server.execute("update turn set " + assignments, parameters)) > 0;
  }

  /** Takes the turn if it is free. */
  public boolean take(Turn.Claim claim) {
    return change(
        "lease = ?, title = ?, started_by = ?, is_long = ?, since = ?, attempts = 1, is_cancelled ="
            + " false, task = null, answer = null, load_id = null where lease is null",
        lease.id(),
        claim.title(),
        claim.by(),
        claim.isLong(),
        Instant.now());
  }

  /** Takes a turn over, unless another process has been quicker. */
  public boolean inherit(Turn abandoned) {
    return change(
        "lease = ?, attempts = attempts + 1 where lease = ?", lease.id(), abandoned.lease());
  }

  /** Says which load of the ledger this process is working on. */
  public void note(Load load) {
    change(
        "(load_id, as_of, kind, options) = (select load_id, as_of, kind, options from etl.loads"
            + " where load_id = ?) where lease = ?",
        load.id(),
        lease.id());
  }

  public void note(Turn.Answer answer) {
    change("task = ?, answer = ? where lease = ?", answer.task(), answer.word(), lease.id());
  }

  /** Asks whoever runs a load to stop, and says whether anybody does. */
  public boolean cancel(int loadId) {
    return change("is_cancelled = true where lease is not null and load_id = ?", loadId);
  }

  /** A process whose lease has ended cannot do this, so its work is left to a successor. */
  public void finish() {
    change(
        "lease = null, finished = finished + 1 where lease = ? and not " + IS_ABANDONED,
        lease.id());
  }

  /** A text that changes when another process has had a turn, and when this one takes its own. */
  public String stamp() {
    return lease
        .ask(server ->
            server.texts(
                "select finished + case when lease = ? then 1 else 0 end from turn", lease.id()))
        .get(0);
  }
}
