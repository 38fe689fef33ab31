package io.starwright.warehouse.ledger;

import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code etl.loads}.
 *
 * @param error why it failed, if it did
 * @param question what an operator is, or was, asked
 */
public record Load(
    int id,
    Instant asOf,
    Status status,
    Kind kind,
    LoadOptions options,
    @Nullable String error,
    @Nullable String question) {

  public static Load read(ResultSet row) throws SQLException {
    return new Load(
        row.getInt("load_id"),
        Database.instant(row, "as_of"),
        Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
        Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
        LoadOptions.decode(row.getString("options")),
        row.getString("error"),
        row.getString("question"));
  }

  /** How far a load has come. */
  public enum Status {
    RUNNING,
    WAITING,
    PUBLISHED,
    FAILED,
    UNDONE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The command that started a load. Only a run reads sources. */
  public enum Kind {
    RUN,
    REBUILD,
    ADOPT,
    /** It publishes what follows from operators' decisions. Undo passes over it. */
    DECISION;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
