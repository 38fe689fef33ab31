package io.starwright.warehouse.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a table with a watermark has been read. It is recorded with the extract's file, so it
 * advances only with a publish, and undo takes it back.
 *
 * @param reading stands for the table and the column, which the mark means nothing without
 * @param mark a number, or an ISO time; empty if the table has had no row
 * @param compared the as-of at which the table was last read whole
 * @param isComplete whether this extract is the whole table, so that what it lacks is deleted
 */
public record Position(String reading, String mark, Instant compared, boolean isComplete) {

  public static String encode(@Nullable Position position) {
    return position == null
        ? ""
        : String.join(
            " ",
            position.reading,
            position.compared.toString(),
            String.valueOf(position.isComplete),
            position.mark);
  }

  public static @Nullable Position decode(String text) {
    String[] words = text.split(" ", 4);
    return text.isEmpty()
        ? null
        : new Position(words[0], words[3], Instant.parse(words[1]), Boolean.parseBoolean(words[2]));
  }
}
