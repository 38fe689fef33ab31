package io.starwright.routes.format;

import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.Input;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.input.NumberStyle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the model reads from one source table, as far as a conversion needs to know.
 *
 * @param words the folded names that it may read
 * @param readsAll whether it may read columns that it does not name
 * @param numbers how to write a typed number, by the folded name of its column
 */
public record Appetite(Set<String> words, boolean readsAll, Map<String, NumberStyle> numbers) {

  /** All of a table, with numbers as they are. */
  public static final Appetite EVERYTHING = new Appetite(Set.of(), true, Map.of());

  public static Appetite of(Project project, SourceTable table) {
    List<Feed> feeds =
        Feeds.allOf(project).stream()
            .filter(feed -> feed.input().tables().contains(table))
            .toList();
    Map<String, NumberStyle> numbers = new TreeMap<>();
    for (Feed feed : feeds.stream().filter(feed -> feed.input() instanceof Input.From).toList()) {
      for (Field field : feed.sourceFields()) {
        DecimalMark mark =
            field.source().decimal() != null ? field.source().decimal() : table.decimal();
        NumberStyle style =
            !field.type().isNumber() || mark == DecimalMark.POINT
                ? NumberStyle.PLAIN
                : mark == DecimalMark.COMMA ? NumberStyle.COMMA : NumberStyle.UNMISTAKABLE;
        field
            .source()
            .names()
            .forEach(name ->
                numbers.merge(
                    ColumnNames.fold(name),
                    style,
                    (one, other) ->
                        one == NumberStyle.COMMA || one == other
                            ? one
                            : other == NumberStyle.COMMA ? other : NumberStyle.PLAIN));
      }
    }
    return new Appetite(
        feeds.stream()
            .flatMap(feed -> feed.words().stream())
            .map(ColumnNames::fold)
            .collect(Collectors.toCollection(TreeSet::new)),
        table.delivery().staging() == Delivery.Staging.PERSISTENT
            || feeds.stream().anyMatch(feed -> feed.input() instanceof Input.Query),
        numbers);
  }

  NumberStyle styleOf(String column) {
    return numbers.getOrDefault(ColumnNames.fold(column.strip()), NumberStyle.PLAIN);
  }

  public boolean names(String column) {
    return words.contains(ColumnNames.fold(column));
  }
}
