package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.starwright.warehouse.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Keeps the Iceberg tables free of rows that nothing can see, of small files, and of old snapshots.
 */
record Housekeeping(Coordinator trino, Register register, Lake lake, Duration retention) {

  /** Each leaves a file or two in a table, and one that every view reads. */
  private static final int MOST_ATTEMPTS_BETWEEN = 24;

  /** A reader that has seen an attempt as uncommitted has long chosen its snapshots by then. */
  private static final Duration PLANNING = Duration.ofMinutes(10);

  /**
   * Does a round if one is due. What has become waste is deleted in the next round, and the
   * snapshots that still have it expire at most two later, so a round is due after a third of the
   * retention.
   */
  void roundIfDue() {
    Duration period = retention.dividedBy(3);
    Instant now = Instant.now();
    Register.State state = register.state();
    if (state.tidiedAt().plus(period).isAfter(now)
        && state.lastAttempt() - state.tidiedAttempt() < MOST_ATTEMPTS_BETWEEN) {
      return;
    }
    Horizon horizon = lake.horizon();
    Horizon settled =
        register.committedBefore(now.minus(period.compareTo(PLANNING) < 0 ? period : PLANNING));
    List<Register.Use> uses = register.uses();
    // Nothing says where an attempt that died has written.
    boolean hasDeaths =
        horizon.dead().stream().anyMatch(attempt -> attempt > state.tidiedAttempt());
    for (String store : lake.tables().stream().map(LakeTable::store).distinct().toList()) {
      Instant changed =
          uses.stream()
              .filter(use -> use.store().equals(store))
              .map(Register.Use::changedAt)
              .max(Comparator.naturalOrder())
              .orElseThrow();
      TableName table = new TableName(LakeTable.STORES, store);
      if (hasDeaths || changed.isAfter(state.tidiedAt().minus(PLANNING))) {
        compact(table, waste(store, horizon, settled));
      }
      if (hasDeaths || changed.isAfter(state.tidiedAt().minus(retention))) {
        expire(table, period);
      }
    }
    compact(Views.COMMITS, "attempt < " + horizon.newest());
    expire(Views.COMMITS, period);
    dropUnused(now.minus(period));
    WorkSchema.dropOlder(
        trino, now.minus(period.compareTo(Duration.ofDays(1)) > 0 ? period : Duration.ofDays(1)));
    register.noteTidied(horizon, now.minus(period));
  }

  private String waste(String store, Horizon horizon, Horizon settled) {
    List<LakeTable.Retirement> images =
        lake.tables().stream()
            .filter(table -> table.store().equals(store))
            .map(LakeTable::retirement)
            .filter(Objects::nonNull)
            .toList();
    return horizon.isDead(Horizon.ADDED)
        + " or ("
        + settled.counts(Horizon.RETIRED)
        + " and not "
        + anyOf(images, LakeTable.Retirement::condition)
        + ")";
  }

  private void compact(TableName table, String waste) {
    trino.execute("delete from " + table + " where " + waste);
    trino.execute("alter table " + table + " execute optimize");
  }

  private void expire(TableName table, Duration age) {
    String threshold = literal(age.toSeconds() + "s");
    for (String procedure : List.of("expire_snapshots", "remove_orphan_files")) {
      trino.execute(
          "set session " + trino.catalog() + "." + procedure + "_min_retention = " + threshold);
      trino.execute(
          "alter table "
              + table
              + " execute "
              + procedure
              + "(retention_threshold => "
              + threshold
              + ")");
    }
  }

  /**
   * Drops the stores that no name has stood for since a moment. Those of a successor's attempts are
   * not for this process to judge.
   */
  void dropUnused(Instant since) {
    long newest = register.state().lastAttempt();
    Set<String> used =
        register.uses().stream()
            .filter(use -> !use.isOver() || use.changedAt().isAfter(since))
            .map(Register.Use::store)
            .collect(toSet());
    trino.texts("show tables from " + LakeTable.STORES).stream()
        .filter(store ->
            store.matches(".*_\\d+_\\d+") && !used.contains(store) && Lake.makerOf(store) <= newest)
        .forEach(store ->
            trino.execute("drop table if exists " + new TableName(LakeTable.STORES, store)));
  }

  /**
   * The tables whose stores may have a value that they themselves do not, in a row or in an earlier
   * snapshot.
   */
  List<LakeTable> withRemains() {
    Map<String, List<LakeTable>> byStore =
        lake.tables().stream().collect(groupingBy(LakeTable::store));
    return byStore.values().stream().filter(this::hasRemains).flatMap(List::stream).toList();
  }

  private boolean hasRemains(List<LakeTable> ofOneStore) {
    LakeTable first = ofOneStore.get(0);
    return trino
        .texts(
            sql("select 1 where (select count(*) from {store}) <> {rows} or exists (select 1 from"
                    + " {snapshots} where operation <> 'append')")
                .with("store", first.storeName())
                .with("rows", ofOneStore.stream().mapToLong(LakeTable::rows).sum())
                .with("snapshots", new TableName(LakeTable.STORES, first.store() + "$snapshots"))
                .text())
        .contains("1");
  }
}
