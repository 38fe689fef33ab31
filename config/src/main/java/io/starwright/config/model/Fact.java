package io.starwright.config.model;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact table.
 *
 * @param key empty if rows have no key
 * @param slice the columns that name a slice; empty unless the mode is {@code SLICES}
 * @param at the column whose time picks a member's version; null for the as-of of the row's load
 * @param amount the column that says how much a missing member matters, if there is one
 */
public record Fact(
    String name,
    String table,
    List<String> was,
    Input input,
    List<Column> key,
    Mode mode,
    List<Column> slice,
    Resent resent,
    @Nullable Origin changedAt,
    @Nullable Column at,
    DateMeans dateMeans,
    List<Reference> references,
    List<Column> columns,
    @Nullable Snippet deleteWhen,
    Limit deleteLimit,
    RowRules rules,
    @Nullable Column amount,
    List<List<String>> indexes,
    @Nullable Partitioning partitioning) {

  /** How an extract's rows meet the stored ones. */
  public enum Mode {
    UPSERT,
    APPEND,
    REPLACE,
    SLICES
  }

  /** What {@code append} does with a file that was rewritten, or that repeats a loaded one. */
  public enum Resent {
    FAIL,
    ADD,
    REPLACE,
    SKIP
  }

  /** The moment of its day that a date stands for when it picks a version. */
  public enum DateMeans {
    START_OF_DAY,
    END_OF_DAY
  }

  /** The names of the columns of the fact's table that users read, in order. */
  public List<String> tableColumns() {
    return Stream.of(
            references.stream().map(Reference::keyColumn),
            columns.stream().map(Column::name),
            Stream.of("load_id", Audit.KEY))
        .flatMap(Function.identity())
        .toList();
  }
}
