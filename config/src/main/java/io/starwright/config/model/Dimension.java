package io.starwright.config.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A dimension.
 *
 * @param inputs one for each source system; or else the first decides which members exist, and the
 *     others add columns to them
 * @param ignored differences that do not tell two keys apart
 * @param members members that no source has, as the text of each column's value
 * @param outriggers its references to other dimensions
 * @param grace how long a member may be missing before anyone is told
 */
public record Dimension(
    String name,
    String table,
    List<String> was,
    List<Column> key,
    List<Column> columns,
    List<DimensionInput> inputs,
    List<MatchRule> matchRules,
    List<Survival> survival,
    Limit deleteLimit,
    Tracking tracking,
    Set<KeyDifference> ignored,
    List<Map<String, String>> members,
    Aliases aliases,
    Duration grace,
    List<List<String>> indexes,
    List<Outrigger> outriggers,
    List<Hierarchy> hierarchies) {

  /** What it means when a member is absent from an extract. */
  public enum Deletes {
    IGNORE,
    TRACK
  }

  /** From when a member's scd 2 changes start versions. */
  public enum Tracking {
    ALWAYS,
    AFTER_FIRST_FACT
  }

  /** A way in which two spellings of one key can differ. */
  public enum KeyDifference {
    CASE,
    LEADING_ZEROS
  }

  /** The columns that the warehouse adds to every dimension, beside its keys. */
  public static final List<String> SYSTEM_COLUMNS =
      List.of("valid_from", "valid_to", "is_current", "is_inferred", "is_deleted", "load_id");

  /** How the names of a matched dimension's tables in {@code etl} start. */
  public static final String LANDING_PREFIX = "landing_";

  public static final String XREF_PREFIX = "xref_";

  public List<SourceSystem> systems() {
    return inputs.stream().flatMap(input -> Stream.ofNullable(input.system())).toList();
  }

  public boolean hasSystems() {
    return !systems().isEmpty();
  }

  /** Whether a member can be made of several records. */
  public boolean isMatched() {
    return hasSystems() || !matchRules.isEmpty();
  }

  public List<String> matchedColumns() {
    return matchRules.stream()
        .flatMap(rule -> rule.columns().stream())
        .map(Column::name)
        .distinct()
        .toList();
  }

  /** The columns that a record has by itself. */
  public List<Column> recordColumns() {
    return columns.stream()
        .filter(column -> key.contains(column) || !(column.origin() instanceof Origin.Constant))
        .toList();
  }

  /** Whether a member takes a column from one of its records, as opposed to working it out. */
  public boolean survives(Column column) {
    return !key.contains(column)
        && (column.origin() instanceof Origin.Source || column.origin() instanceof Origin.LookedUp);
  }

  /**
   * The inputs that a member's history lays side by side. Several systems have become one by then.
   */
  public int streams() {
    return hasSystems() ? 1 : inputs.size();
  }

  /** The source tables that bring members. */
  public List<SourceTable> memberTables() {
    return inputs.stream()
        .filter(DimensionInput::isMain)
        .flatMap(input -> input.input().tables().stream())
        .distinct()
        .toList();
  }

  public DimensionInput mainInput() {
    return inputs.get(0);
  }

  /** The position of the input that supplies a column. */
  public int inputOf(Column column) {
    return IntStream.range(0, inputs.size())
        .filter(i -> Column.find(inputs.get(i).columns(), column.name()).isPresent())
        .findFirst()
        .orElseThrow();
  }

  public String keyColumn() {
    return name + "_key";
  }

  public String durableKeyColumn() {
    return name + "_durable_key";
  }

  public List<Column> columnsWith(Scd scd) {
    return columns.stream().filter(column -> column.scd() == scd).toList();
  }

  public boolean hasVersionedColumns() {
    return !columnsWith(Scd.VERSIONED).isEmpty();
  }

  /** Whether a member can have several versions, by its own changes or by an outrigger's. */
  public boolean isVersioned() {
    return hasVersionedColumns() || outriggers.stream().anyMatch(Outrigger::startsVersions);
  }

  /** Whether a column is there only to hold the day of a reference to the calendar. */
  public boolean isCalendarDay(Column column) {
    return outriggers.stream()
        .anyMatch(
            one -> one.reference() instanceof Reference.ToDay && one.added().contains(column));
  }

  /**
   * The columns that a forgotten member keeps, because totals rest on them: its key and parents.
   */
  public List<Column> lastingColumns() {
    return Stream.concat(key.stream(), hierarchies.stream().flatMap(tree -> tree.parent().stream()))
        .distinct()
        .toList();
  }

  /** The names of all columns of the dimension's table, in order. */
  public List<String> tableColumns() {
    return Stream.of(
            Stream.of(keyColumn()),
            columns.stream().map(Column::name),
            columnsWith(Scd.WITH_PREVIOUS).stream().map(Column::previousName),
            outriggers.stream().map(Outrigger::keyColumn),
            SYSTEM_COLUMNS.stream(),
            Stream.of(durableKeyColumn()))
        .flatMap(Function.identity())
        .toList();
  }
}
