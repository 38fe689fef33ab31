package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.numbered;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds stored rows by their keys' normal forms. Only DuckDB works those out, since a server folds
 * letter case by its own locale.
 */
final class Spellings {

  private Spellings() {}

  /**
   * True of the rows of a table whose key meets a condition.
   *
   * @param parts the expressions of the key's parts, over the table
   * @param condition takes the expressions of their texts
   */
  static String of(
      Database database,
      Object table,
      List<String> parts,
      Function<List<String>, String> condition) {
    List<String> texts = numbered("_text", parts.size());
    String all =
        database.fetch(
            "(select distinct "
                + IntStream.range(0, parts.size())
                    .mapToObj(i -> "cast(" + parts.get(i) + " as varchar) as " + texts.get(i))
                    .collect(joining(", "))
                + " from "
                + table
                + " t)");
    Rows found =
        database.work(
            "spellings",
            "select "
                + asText(texts)
                + " as _spelling from "
                + all
                + " s where "
                + condition.apply(texts));
    return asText(parts) + " in (select _spelling from " + found + ")";
  }

  /**
   * True of the rows of a table whose key is a {@code natural_key} of some others, however it is
   * spelled.
   */
  static String among(
      Database database, Object table, Dimension dimension, List<String> parts, Rows keys) {
    return of(
        database,
        table,
        parts,
        texts -> Feed.normalText(dimension, texts) + " in (select natural_key from " + keys + ")");
  }
}
