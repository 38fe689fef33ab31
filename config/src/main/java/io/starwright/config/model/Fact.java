package io.starwright.config.model;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact table.
 *
 * @param key declared columns, and the {@linkplain #partsOf parts} of references; empty if rows
 *     have no key
 * @param slice the columns that name a slice, beside a snapshot's day
 * @param references all that the table has a key for, those to junk dimensions last
 * @param columns the declared columns that the table has, which are all but the {@link #flags}
 * @param snapshot null unless it is a periodic snapshot
 * @param milestones the columns that accumulate from each row even if they are computed
 * @param junk the references to its junk dimensions, which are not among the project's dimensions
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
    @Nullable Partitioning partitioning,
    @Nullable Snapshot snapshot,
    List<Column> milestones,
    List<Reference.ToMember> junk) {

  /** How an extract's rows meet the stored ones. */
  public enum Mode {
    UPSERT,
    APPEND,
    REPLACE,
    SLICES,
    ACCUMULATE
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

  /** The declared columns that have moved to junk dimensions. */
  public List<Column> flags() {
    return junk.stream().flatMap(reference -> reference.dimension().columns().stream()).toList();
  }

  public List<Column> declaredColumns() {
    return Stream.concat(columns.stream(), flags().stream()).toList();
  }

  /** The references whose members the source names: all but those to junk dimensions. */
  public List<Reference> sourceReferences() {
    return references.subList(0, references.size() - junk.size());
  }

  public AttributeColumns attributeColumns() {
    return AttributeColumns.of(this);
  }

  /** The declared columns that a row has before it has its keys. */
  public List<Column> rowColumns() {
    List<Column> later = attributeColumns().columns();
    return declaredColumns().stream().filter(column -> !later.contains(column)).toList();
  }

  /** The key as a model writes it: the names of columns and references. */
  public List<String> keyNames() {
    return key.stream()
        .map(part ->
            references.stream()
                .filter(reference -> partsOf(reference).contains(part))
                .map(Reference::name)
                .findFirst()
                .orElse(part.name()))
        .distinct()
        .toList();
  }

  /** The values by which a row names a reference's member, as columns of Starwright's own. */
  public static List<Column> partsOf(Reference reference) {
    if (reference instanceof Reference.ToDay day) {
      return List.of(part(reference, 0, ColumnType.DATE, day.by()));
    }
    Reference.ToMember role = (Reference.ToMember) reference;
    return IntStream.range(0, role.by().size())
        .mapToObj(i -> part(role, i, role.match().get(i).type(), role.by().get(i)))
        .toList();
  }

  private static Column part(Reference reference, int index, ColumnType type, Origin origin) {
    return new Column(
        "_" + reference.name() + "_" + (index + 1), type, origin, Scd.OVERWRITTEN, List.of());
  }
}
