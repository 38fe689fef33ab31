package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.literal;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.input.Cleanser;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a source table's files describe a dimension's members: the columns that say whose row it
 * is, and the ones that must be emptied to forget that member.
 *
 * @param key the fields that are read for the key, or that it is worked out as
 * @param needed the columns that other tables, or a query's joins, rely on
 */
public record PersonalColumns(
    SourceTable table,
    Dimension dimension,
    DimensionInput input,
    List<Field> key,
    Set<String> needed) {

  private static final String ZERO_FRACTION = "[.,]0+$";

  public static List<PersonalColumns> of(Project project, Dimension dimension) {
    List<PersonalColumns> all = new ArrayList<>();
    for (DimensionInput input : dimension.inputs()) {
      Feed own = Feeds.of(project, dimension, input);
      List<Field> key =
          own.key().stream()
              .map(own::field)
              .filter(part -> !(part.origin() instanceof Origin.Constant))
              .flatMap(part -> part.parts().isEmpty() ? Stream.of(part) : part.parts().stream())
              .toList();
      Set<String> attributes =
          own.sourceFields().stream()
              .filter(field -> field.isDeclared() && !own.key().contains(field.name()))
              .flatMap(field -> field.source().names().stream())
              .map(ColumnNames::fold)
              .collect(toSet());
      for (SourceTable table : input.input().tables()) {
        Set<String> needed = new HashSet<>();
        key.forEach(part -> needed.addAll(namesOf(part)));
        own.sourceFields().stream()
            .filter(field ->
                !field.isDeclared()
                    || Column.find(dimension.lastingColumns(), field.name()).isPresent())
            .forEach(field ->
                field.source().names().forEach(name -> needed.add(ColumnNames.fold(name))));
        if (input.input() instanceof Input.Query query) {
          new SqlWords(query.query().sql().replaceFirst("(?is).*?\\bfrom\\b", ""))
              .all().stream()
                  .map(ColumnNames::fold)
                  .filter(word -> !attributes.contains(word))
                  .forEach(needed::add);
        }
        Feeds.allOf(project).stream()
            .filter(feed ->
                !feed.table().equals(dimension.table()) && feed.input().tables().contains(table))
            .forEach(feed -> feed.words().forEach(word -> needed.add(ColumnNames.fold(word))));
        all.add(new PersonalColumns(table, dimension, input, key, needed));
      }
    }
    return all;
  }

  /**
   * The position of each part of the key among some columns; empty if they do not say whose row it
   * is.
   */
  public Optional<List<Integer>> keyIn(List<String> columns) {
    List<String> folded = columns.stream().map(ColumnNames::fold).toList();
    List<Integer> positions =
        key.stream()
            .flatMap(part ->
                namesOf(part).stream()
                    .map(folded::indexOf)
                    .filter(position -> position >= 0)
                    .limit(1))
            .toList();
    return Optional.of(positions).filter(found -> found.size() == key.size());
  }

  private static List<String> namesOf(Field part) {
    return part.origin() instanceof Origin.Source ? part.sourceNames() : List.of();
  }

  public boolean hasCleansedKey() {
    return key.stream().anyMatch(part -> !part.origin().cleansing().equals(Cleansing.NONE));
  }

  /** For each part of the key, what cleansing makes of each of some texts of a file. */
  public List<Map<String, String>> cleansed(Set<String> texts) {
    try (Database database = DuckDb.inMemory()) {
      Rows all =
          database.upload(
              "texts", SqlColumn.parse("text varchar"), texts.stream().map(List::of).toList());
      return IntStream.range(0, key.size())
          .mapToObj(part ->
              database
                  .list(
                      "select text, coalesce("
                          + cleansed("nullif(text, '')", part)
                          + ", text) from "
                          + all,
                      row -> Map.entry(row.getString(1), row.getString(2)))
                  .stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
          .toList();
    }
  }

  private String cleansed(String text, int part) {
    return Cleanser.expression(key.get(part).origin().cleansing(), input.input(), text);
  }

  public boolean isErased(String column) {
    return !needed.contains(ColumnNames.fold(column));
  }

  /** One part of a key as text, in the form in which a file's spellings of it are equal. */
  public String normal(String text, int part) {
    String result = isNumber(part) ? text.replaceFirst(ZERO_FRACTION, "") : text;
    result = ignoresZeros(part) ? result.replaceFirst("^0+", "") : result;
    return dimension.ignored().contains(Dimension.KeyDifference.CASE)
        ? result.toLowerCase(Locale.ROOT)
        : result;
  }

  public List<String> normal(List<String> parts) {
    return IntStream.range(0, parts.size()).mapToObj(i -> normal(parts.get(i), i)).toList();
  }

  /** As {@link #normal(String, int)}, for a text column. */
  String normalInSql(String asRead, int part) {
    String column = cleansed(asRead, part);
    String result =
        isNumber(part)
            ? "regexp_replace(" + column + ", " + literal(ZERO_FRACTION) + ", '')"
            : column;
    result = ignoresZeros(part) ? "ltrim(" + result + ", '0')" : result;
    return dimension.ignored().contains(Dimension.KeyDifference.CASE)
        ? "lower(" + result + ")"
        : result;
  }

  private boolean isNumber(int part) {
    return key.get(part).type().isNumber();
  }

  private boolean ignoresZeros(int part) {
    return isNumber(part) || dimension.ignored().contains(Dimension.KeyDifference.LEADING_ZEROS);
  }

  /**
   * The keys of the dimension's forgotten members, each part in its {@linkplain #normal normal}
   * form.
   */
  public Set<List<String>> normalKeys(List<List<String>> keys) {
    return keys.stream()
        .filter(parts -> parts.size() == dimension.key().size())
        .flatMap(parts ->
            input.system() == null
                ? Stream.of(parts)
                : parts.get(0).equalsIgnoreCase(input.name())
                    ? Stream.of(Origin.Joined.split(parts.get(1), key.size()))
                    : Stream.empty())
        .filter(parts -> parts.size() == key.size())
        .map(this::normal)
        .collect(toSet());
  }
}
