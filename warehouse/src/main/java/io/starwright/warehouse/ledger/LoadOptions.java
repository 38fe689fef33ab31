package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of one load. It is stored with the load, so that it holds after a wait.
 *
 * @param tables the tables to work on; empty for all
 * @param replays the undone load whose kept files are read in place of the sources, if any
 */
public record LoadOptions(
    Set<Permission> permissions, Set<String> tables, @Nullable Integer replays) {

  public static final LoadOptions DEFAULT = new LoadOptions(Set.of(), Set.of(), null);

  /** These options, with more guards lifted. */
  public LoadOptions permitting(Set<Permission> more) {
    return new LoadOptions(Set.copyOf(concat(permissions, more)), tables, replays);
  }

  /** A guard that the user has lifted for one load. */
  public enum Permission {
    MASS_DELETES,
    DATA_LOSS
  }

  public boolean permits(Permission permission) {
    return permissions.contains(permission);
  }

  public boolean includes(String table) {
    return tables.isEmpty() || tables.contains(table);
  }

  String encode() {
    return Stream.of(
            permissions.stream().map(permission -> "allow " + permission),
            tables.stream().map(table -> "table " + table),
            Stream.ofNullable(replays).map(load -> "replay " + load))
        .flatMap(Function.identity())
        .sorted()
        .collect(joining("\n"));
  }

  static LoadOptions decode(String text) {
    Function<String, Stream<String>> values =
        prefix ->
            text.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()));
    return new LoadOptions(
        values.apply("allow ").map(Permission::valueOf).collect(toSet()),
        values.apply("table ").collect(toSet()),
        values.apply("replay ").map(Integer::valueOf).findFirst().orElse(null));
  }
}
