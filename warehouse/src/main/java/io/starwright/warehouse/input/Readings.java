package io.starwright.warehouse.input;

import io.starwright.config.model.DecimalMark;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a text means under each of two conventions, in plain spelling; null where it means nothing.
 *
 * @param usual with a decimal point, or with the day first
 * @param other with a decimal comma, or with the month first
 */
public record Readings(@Nullable String usual, @Nullable String other) {

  static final Readings NONE = new Readings(null, null);

  /** A text that no neighbour can settle, such as a date with a two-digit year. */
  public static final Readings UNSETTLED = new Readings("?", "??");

  static Readings certain(@Nullable String plain) {
    return new Readings(plain, plain);
  }

  /** The reader of a field's spellings, beyond the plain ones. */
  public static Function<String, Readings> readerFor(Field field, @Nullable DecimalMark mark) {
    return switch (field.type().kind()) {
      case INTEGER, DECIMAL, DOUBLE -> text -> NumberSpelling.read(text, mark);
      case DATE, TIMESTAMP -> new TimeSpelling(field.source().format())::read;
      case BOOLEAN ->
          text ->
              certain(
                  text.matches("(?i)on|1\\.0")
                      ? "true"
                      : text.matches("(?i)off|0\\.0") ? "false" : null);
      case TEXT -> Readings::certain;
    };
  }
}
