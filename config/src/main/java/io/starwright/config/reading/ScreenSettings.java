package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.ScreenRule.Drift;
import io.starwright.config.model.ScreenRule.Listed;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the values that column and drift screens compare with. */
record ScreenSettings(Path folder, Scope scope, Problems problems) {

  Optional<Column> column(Entry screen) {
    if (!screen.get("column").isWritten()) {
      problems.add(screen.line(), "the screen lacks 'column'", "add column: and a declared column");
    }
    return scope.column(screen.get("column"));
  }

  Optional<Column> column(Entry screen, Predicate<ColumnType> suits, String kind) {
    Optional<Column> column = column(screen);
    column
        .filter(found -> !suits.test(found.type()))
        .ifPresent(found ->
            problems.add(
                screen.line(),
                "the screen is for "
                    + kind
                    + ", and '"
                    + found.name()
                    + "' has the type "
                    + found.type(),
                "name another column, or write a 'check'"));
    return column.filter(found -> suits.test(found.type()));
  }

  ScreenRule.Range range(Column column, Entry screen) {
    String min = bound(screen.get("min"), column);
    String max = bound(screen.get("max"), column);
    // As the last of a range of timestamps, a day means all of it.
    boolean isDay = max != null && column.type().equals(ColumnType.TIMESTAMP) && !max.contains(":");
    String last = isDay ? max + " 23:59:59.999999" : max;
    requireOrder(min, last, screen);
    return new ScreenRule.Range(column, min, last);
  }

  ScreenRule.Length length(Column column, Entry screen) {
    String min = screen.get("min_length").text().orElse(null);
    String max = screen.get("max_length").text().orElse(null);
    requireOrder(min, max, screen);
    return new ScreenRule.Length(column, min, max);
  }

  private void requireOrder(@Nullable String min, @Nullable String max, Entry screen) {
    if (min != null
        && max != null
        && (Constants.isNumber(min) && Constants.isNumber(max)
                ? new BigDecimal(min).compareTo(new BigDecimal(max))
                : min.compareTo(max))
            > 0) {
      problems.add(
          screen.line(), "nothing is at least " + min + " and at most " + max, "swap the two");
    }
  }

  /** A bound of a number need not be a value that its column can hold. */
  private @Nullable String bound(Entry setting, Column column) {
    ColumnType type = column.type().isNumber() ? ColumnType.DOUBLE : column.type();
    return setting
        .text()
        .map(text -> Constants.of(text, column.name(), type, setting.line(), problems))
        .orElse(null);
  }

  Listed listed(Column column, Listed.Use use, Entry screen) {
    Entry list = screen.get(Screen.word(use));
    Optional<List<String>> lines = list.get("file").text().map(name -> linesOf(name, list.line()));
    if (list.get("values").children().isEmpty() && !list.get("file").isWritten()) {
      problems.add(
          list.line(), "'" + list.name() + "' has no values", "list them, or name a 'file'");
    }
    return new Listed(
        column,
        use,
        Stream.concat(list.get("values").texts().stream(), lines.stream().flatMap(List::stream))
            .map(text -> Constants.of(text, column.name(), column.type(), list.line(), problems))
            .distinct()
            .toList());
  }

  private List<String> linesOf(String file, int line) {
    try {
      List<String> lines =
          Files.readString(folder.resolve(file))
              .replace("\uFEFF", "")
              .lines()
              .map(String::strip)
              .filter(text -> !text.isEmpty())
              .toList();
      if (lines.isEmpty()) {
        problems.add(line, "the list " + file + " is empty", "write a value on each line");
      }
      return lines;
    } catch (CharacterCodingException e) {
      problems.add(
          line, "the list " + file + " is not UTF-8 text", "save it with the encoding UTF-8");
    } catch (IOException | InvalidPathException e) {
      problems.add(
          line, "the list " + file + " cannot be read", "give its path from the project's folder");
    }
    return List.of();
  }

  Optional<Drift> drift(Drift.Measure measure, Entry screen) {
    if (measure == Drift.Measure.ROWS && screen.get("column").isWritten()) {
      problems.add(screen.line(), "'drift: rows' counts all rows", "remove 'column'");
    }
    Optional<Column> column =
        switch (measure) {
          case ROWS -> Optional.empty();
          case MEAN, SPREAD -> column(screen, ColumnType::isNumber, "a number");
          case NULL_RATIO -> column(screen);
        };
    boolean isSet =
        screen.get("tolerance").isWritten() || screen.get("tolerance_percent").isWritten();
    boolean isRatio = measure == Drift.Measure.NULL_RATIO;
    int loads = screen.get("loads").text().map(Integer::parseInt).orElse(14);
    if (loads < Drift.FEWEST_LOADS) {
      problems.add(
          screen.get("loads").line(), "'loads' is too low", "write at least " + Drift.FEWEST_LOADS);
    }
    return Optional.of(
            new Drift(
                measure,
                column.orElse(null),
                screen
                    .get("tolerance")
                    .text()
                    .map(Double::parseDouble)
                    .orElse(isSet || !isRatio ? 0 : 0.05),
                screen
                    .get("tolerance_percent")
                    .text()
                    .map(Double::parseDouble)
                    .orElse(isSet || isRatio ? 0.0 : 25),
                loads))
        .filter(drift -> column.isPresent() || measure == Drift.Measure.ROWS);
  }
}
