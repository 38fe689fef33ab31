package io.starwright.warehouse.sql;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a warehouse lives, and what that means for opening, querying and saving it. Its text names
 * it for users.
 */
public interface Home extends AutoCloseable {

  /** Whether anything has been loaded there, or tried to. */
  boolean exists();

  /** Whether a writer has it to itself, so that no other handle to it may be open meanwhile. */
  boolean isExclusive();

  /** Whether a load could open it now. */
  boolean isFree();

  /**
   * Fails with the reason if loads could not work there. It changes nothing, and waits for nobody.
   *
   * @throws WarehouseInUse if another program keeps it from looking
   */
  void requireUsable(Path scratch);

  /** A text that changes whenever its content does. */
  String stamp();

  /**
   * Makes one attempt to become its only writer.
   *
   * @param cache null if nothing is kept from one load to the next
   * @throws WarehouseInUse if another program is in the way
   */
  Opened openToWrite(Path scratch, @Nullable KeyMapCache cache);

  /** The same for a reader, who sees one state of it throughout. */
  Opened openToRead(Path scratch);

  /**
   * Puts a DuckDB file that {@link Opened#copyTo} has written in the place of all that it holds. It
   * must not be open.
   */
  void restore(Path copy, Path scratch);

  @Override
  default void close() {}

  /** A warehouse that is open. */
  interface Opened {

    Database database();

    /** Another connection, for another thread, which sees only what is published. */
    Opened reader();

    /**
     * For a reader of a warehouse with no ledger: lets one be made that nobody else will ever see.
     */
    void allowPassingLedger();

    /**
     * Runs a user's statements as one transaction. They can name the star's tables without their
     * schema.
     */
    void runHook(String script);

    /** Gives a reader over to users' queries. Nothing else can be done afterwards. */
    UserQueries forQueries();

    /** Writes a whole and compact copy to a new DuckDB file. */
    void copyTo(Path file);

    /** Gives up the space of deleted values, and with it what is left of them. */
    void compact();
  }
}
