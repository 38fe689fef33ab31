package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.literal;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where a source table's files describe a dimension's members: the columns that say whose row it
 * is, and the ones that must be emptied to forget that member.
 *
 * @param key for each part of the key, the names that its column may have
 * @param needed the columns that other tables, or a query's joins, rely on
 */
public record PersonalColumns(
    SourceTable table, Dimension dimension, List<List<String>> key, Set<String> needed) {

  private static final String ZERO_FRACTION = "[.,]0+$";

  public static List<PersonalColumns> of(Project project, Dimension dimension) {
    List<PersonalColumns> all = new ArrayList<>();
    for (DimensionInput input : dimension.inputs()) {
      Feed own = Feeds.of(project, dimension, input);
      List<List<String>> key =
          own.key().stream()
              .map(own::field)
              .map(
                  part ->
                      // A key that is computed or cleansed cannot be told from a file's text.
                      part.origin() instanceof Origin.Source source
                              && source.cleansing().equals(Cleansing.NONE)
                          ? source.names()
                          : List.<String>of())
              .toList();
      Set<String> attributes =
          own.sourceFields().stream()
              .filter(field -> field.isDeclared() && !own.key().contains(field.name()))
              .flatMap(field -> field.source().names().stream())
              .map(ColumnNames::fold)
              .collect(toSet());
      for (SourceTable table : input.input().tables()) {
        Set<String> needed = new HashSet<>();
        key.forEach(names -> names.forEach(name -> needed.add(ColumnNames.fold(name))));
        own.sourceFields().stream()
            .filter(field -> !field.isDeclared())
            .forEach(
                field ->
                    field.source().names().forEach(name -> needed.add(ColumnNames.fold(name))));
        if (input.input() instanceof Input.Query query) {
          new SqlWords(query.query().sql().replaceFirst("(?is).*?\\bfrom\\b", ""))
              .all().stream()
                  .map(ColumnNames::fold)
                  .filter(word -> !attributes.contains(word))
                  .forEach(needed::add);
        }
        Feeds.allOf(project).stream()
            .filter(
                feed ->
                    !feed.table().equals(dimension.table())
                        && feed.input().tables().contains(table))
            .forEach(feed -> feed.words().forEach(word -> needed.add(ColumnNames.fold(word))));
        all.add(new PersonalColumns(table, dimension, key, needed));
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
            .flatMap(
                names ->
                    names.stream()
                        .map(ColumnNames::fold)
                        .map(folded::indexOf)
                        .filter(position -> position >= 0)
                        .limit(1))
            .toList();
    return Optional.of(positions).filter(found -> found.size() == key.size());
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
  String normalInSql(String column, int part) {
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
    return dimension.key().get(part).type().isNumber();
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
        .filter(parts -> parts.size() == key.size())
        .map(this::normal)
        .collect(toSet());
  }
}
