package io.starwright.warehouse.ledger;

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
    ADOPT;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
