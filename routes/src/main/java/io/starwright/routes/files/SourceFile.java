package io.starwright.routes.files;

import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.sql.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * One content of one file of a source table.
 *
 * @param name the path below the source's folder, with {@code /} between its parts
 * @param position how far it reaches, if its table has a watermark
 */
public record SourceFile(
    String sourceTable, String name, String checksum, long bytes, @Nullable Position position) {

  /**
   * A file that a load found and must not read. It is listed, so that a later attempt leaves it out
   * too.
   */
  public static SourceFile leftOut(SourceTable table, String name) {
    return new SourceFile(table.qualifiedName(), name, "", 0, null);
  }

  /** Whether its content is a table on Trino, and not on the {@link Shelf}. */
  public boolean isSnapshot() {
    return checksum.startsWith(Snapshots.PREFIX);
  }

  public boolean isLeftOut() {
    return checksum.isEmpty();
  }
}
