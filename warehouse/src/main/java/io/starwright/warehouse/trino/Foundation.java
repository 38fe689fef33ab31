package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.StoredFormat;
import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Binds a catalog of Trino to its ledger, and makes what a warehouse needs there before its first
 * table.
 */
record Foundation(
    WarehouseSettings.Trino settings,
    Coordinator trino,
    PostgresDatabase ledger,
    Register register,
    Ferry ferry) {

  /** Returns the making of the ledger's views, which takes a while and which no load needs. */
  CompletableFuture<?> lay() {
    if (!register.exists()) {
      requireUnused();
      register.create(settings.catalog());
    }
    Register.State state = register.state();
    if (!state.catalog().equals(settings.catalog())) {
      throw new LoadFailure(
          "The ledger "
              + settings.ledger().link()
              + " is that of the catalog "
              + state.catalog()
              + ". Give each warehouse a database of its own.");
    }
    StoredFormat format = Ledger.format();
    if (state.shownFormat() == format.version()) {
      return CompletableFuture.completedFuture(this);
    }
    requireLedgerCatalog(state);
    format.establish(ledger);
    trino.execute(
        "create schema if not exists " + LakeTable.STORES + ferry.locating(LakeTable.STORES));
    trino.execute(
        "create table if not exists "
            + Views.COMMITS
            + " (attempt bigint, dead array(bigint))"
            + ferry.locating(Views.COMMITS));
    trino.execute("create schema if not exists etl");
    List<TableName> tables =
        ledger.catalog().tables().keySet().stream().filter(TableName::isInternal).toList();
    return CompletableFuture.runAsync(
        () -> show(tables, format.version()), task -> new Thread(task, "ledger-views").start());
  }

  private void requireUnused() {
    if (Ledger.format().versionOf(ledger) > 0) {
      throw new LoadFailure(
          "The ledger "
              + settings.ledger().link()
              + " is a warehouse already. Give Trino an empty database; 'backup' and 'restore' can"
              + " move the data.");
    }
    if (trino.texts("show schemas").contains(LakeTable.STORES)) {
      throw new LoadFailure(
          "The catalog "
              + settings.catalog()
              + " holds a warehouse whose ledger is not "
              + settings.ledger().link()
              + ". Name the ledger that it was loaded with.");
    }
  }

  private void requireLedgerCatalog(Register.State state) {
    String problem;
    try {
      if (trino
          .texts("select id from " + quote(settings.ledgerCatalog()) + ".etl_trino.state")
          .contains(state.id())) {
        return;
      }
      problem = "it is another database";
    } catch (DatabaseFailure e) {
      problem = e.getMessage();
    }
    throw new LoadFailure(
        "Trino must have the ledger "
            + settings.ledger().link()
            + " as the catalog "
            + settings.ledgerCatalog()
            + ", with the connector postgresql: "
            + problem);
  }

  private void show(List<TableName> tables, int format) {
    try (Coordinator other = trino.another()) {
      tables.forEach(table ->
          other.execute(
              "create or replace view "
                  + table
                  + " as select * from "
                  + quote(settings.ledgerCatalog())
                  + "."
                  + table));
    }
    register.noteShownFormat(format);
  }
}
