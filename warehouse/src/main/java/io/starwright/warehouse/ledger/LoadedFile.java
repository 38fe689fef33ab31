package io.starwright.warehouse.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a file, as {@code etl.files} records it.
 *
 * @param id the same for every reading of a name, and higher for names that arrived later
 * @param signature stands for what the model reads from the file
 * @param skippedLines lines at the start that must not be loaded, because they repeat loaded ones
 * @param position how far it reached, if its table has a watermark
 */
public record LoadedFile(
    int id,
    int loadId,
    String sourceTable,
    String name,
    String checksum,
    long bytes,
    String signature,
    long lines,
    long skippedLines,
    @Nullable Position position) {

  /** The id under which the rows of a query's result go, since they have no file. */
  public static final int QUERY_RESULT = 0;

  /** What is equal for all readings of one content under one name. */
  public List<Object> content() {
    return List.of(id, checksum);
  }

  public LoadedFile withSignature(String other) {
    return new LoadedFile(
        id, loadId, sourceTable, name, checksum, bytes, other, lines, skippedLines, position);
  }

  public LoadedFile inLoad(int other) {
    return new LoadedFile(
        id, other, sourceTable, name, checksum, bytes, signature, lines, skippedLines, position);
  }

  public LoadedFile withLines(long total, long skipped) {
    return new LoadedFile(
        id, loadId, sourceTable, name, checksum, bytes, signature, total, skipped, position);
  }
}
