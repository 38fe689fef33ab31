package io.starwright.warehouse.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a table with a watermark or a log has been read. It is recorded with the extract's file,
 * so it advances only with a publish, and undo takes it back.
 *
 * @param reading stands for the table and the column, which the mark means nothing without
 * @param mark a number, an ISO time or a place in the log; empty if the table has had no row
 * @param compared the as-of at which the table was last read whole
 * @param isComplete whether this extract is the whole table, so that what it lacks is deleted
 * @param deletions how many of its first lines hold only the key of a row that is deleted
 */
public record Position(
    String reading, String mark, Instant compared, boolean isComplete, int deletions) {

  public static String encode(@Nullable Position position) {
    return position == null
        ? ""
        : String.join(
            " ",
            position.reading,
            position.compared.toString(),
            String.valueOf(position.isComplete),
            String.valueOf(position.deletions),
            position.mark);
  }

  public static @Nullable Position decode(String text) {
    String[] words = text.split(" ", 5);
    return text.isEmpty()
        ? null
        : new Position(
            words[0],
            words[4],
            Instant.parse(words[1]),
            Boolean.parseBoolean(words[2]),
            Integer.parseInt(words[3]));
  }
}
