package io.starwright.warehouse.sql;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Builds SQL text. A <em>relation</em> is text that can follow {@code from}: a table's name or a
 * query in parentheses. Identifiers and literals are quoted here and nowhere else.
 */
public final class Sql {

  /** Where every member's first version starts. */
  public static final String FIRST_MOMENT = "timestamp '1900-01-01 00:00:00'";

  /** Where every member's last version ends. */
  public static final String LAST_MOMENT = "timestamp '9999-12-31 00:00:00'";

  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Sql() {}

  public static Template sql(String text) {
    return new Template(text);
  }

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String literal(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    // The parser takes a NUL for the end of the statement.
    return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  public static String timestamp(Instant moment) {
    return "timestamp " + literal(MICROSECONDS.format(moment));
  }

  /** A user's SQL in parentheses, safe from a comment on its last line. */
  public static String enclose(String userSql) {
    return "(" + userSql + "\n)";
  }

  public static <T> String each(Collection<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(joining(", "));
  }

  public static String names(Collection<String> columns) {
    return each(columns, Sql::quote);
  }

  public static String names(String alias, Collection<String> columns) {
    return each(columns, column -> alias + "." + quote(column));
  }

  public static <T> String allOf(Collection<T> items, Function<T, String> condition) {
    return items.isEmpty()
        ? "true"
        : items.stream().map(condition).collect(joining(" and ", "(", ")"));
  }

  public static <T> String anyOf(Collection<T> items, Function<T, String> condition) {
    return items.isEmpty()
        ? "false"
        : items.stream().map(condition).collect(joining(" or ", "(", ")"));
  }

  /** Two rows are equal in these columns. A null equals nothing. */
  public static String matching(String left, String right, Collection<String> columns) {
    return allOf(
        columns, column -> left + "." + quote(column) + " = " + right + "." + quote(column));
  }

  /** Two rows are equal in these columns. A null equals a null. */
  public static String same(String left, String right, Collection<String> columns) {
    return allOf(
        columns,
        column ->
            left + "." + quote(column) + " is not distinct from " + right + "." + quote(column));
  }

  /** A number over an integer. PostgreSQL would divide two integers as integers. */
  public static String quotient(String number, String integer) {
    return "(" + number + " / cast(" + integer + " as decimal(38,0)))";
  }

  public static String createTable(TableName name, List<SqlColumn> columns) {
    return "create table " + name + " (" + each(columns, SqlColumn::definition) + ")";
  }

  public static String createTableFrom(TableName name, Object relation) {
    return "create table " + name + " as select * from " + relation + " kept";
  }

  /** The relation with the rows of all these queries. */
  public static String unionAll(Collection<String> queries) {
    return "(" + String.join("\nunion all\n", queries) + ")";
  }

  /** The relation with the rows of one relation that have no match in another. */
  public static String without(Object rows, Object others, Collection<String> columns) {
    return filtered(rows, "not exists", others, columns);
  }

  /** The relation with the rows of one relation that have a match in another. */
  public static String within(Object rows, Object others, Collection<String> columns) {
    return filtered(rows, "exists", others, columns);
  }

  private static String filtered(
      Object rows, String test, Object others, Collection<String> columns) {
    return "(select * from "
        + rows
        + " x where "
        + test
        + " (select 1 from "
        + others
        + " y where "
        + matching("x", "y", columns)
        + "))";
  }

  /** The values of columns as one text, such as a natural key for people to read. */
  public static String joined(Collection<String> columns, String separator) {
    return columns.stream()
        .map(column -> "cast(" + quote(column) + " as varchar)")
        .collect(joining(" || " + literal(separator) + " || ", "(", ")"));
  }

  /**
   * The values of a key's expressions as one text that tells any two keys apart; null if a part is.
   */
  public static String asText(List<String> parts) {
    return parts.isEmpty()
        ? "''"
        : parts.stream()
            .map(part -> "cast(" + part + " as varchar)")
            .collect(joining(" || chr(31) || ", "(", ")"));
  }

  /** One part, from 0, of a key that was written {@linkplain #asText as text}. */
  public static String partOf(String text, int part) {
    return "split_part(" + text + ", chr(31), " + (part + 1) + ")";
  }

  @SafeVarargs
  public static <T> List<T> concat(Collection<? extends T>... lists) {
    List<T> all = new ArrayList<>();
    for (Collection<? extends T> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }

  /** Names that are a prefix and a number, from 1. */
  public static List<String> numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
  }
}
