package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.ledger.OwnTables;
import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.postgres.PostgresHome;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.UserQueries;
import io.starwright.warehouse.sql.WarehouseInUse;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A catalog of Trino. Its one writer is the one that its ledger admits. */
public final class TrinoHome implements Home {

  private final WarehouseSettings settings;
  private final WarehouseSettings.Trino engine;
  private final PostgresHome ledger;

  public TrinoHome(
      WarehouseSettings settings, WarehouseSettings.Trino engine, PostgresHome ledger) {
    this.settings = settings;
    this.engine = engine;
    this.ledger = ledger;
  }

  @Override
  public boolean exists() {
    return ledger.exists();
  }

  @Override
  public boolean isExclusive() {
    return false;
  }

  @Override
  public boolean isFree() {
    return ledger.isFree();
  }

  /** Whether Trino lets the account create tables shows only when one is made. */
  @Override
  public void requireUsable(Path scratch) {
    ledger.requireUsable(scratch, List.of("etl_trino"));
    try (Coordinator trino = new Coordinator(engine, settings.schema());
        Store storage = Store.of(engine.storage())) {
      trino.texts("show schemas");
      trino.texts("show schemas from " + quote(engine.ledgerCatalog()));
      storage.requireWritable();
    }
  }

  @Override
  public String stamp() {
    return ledger.stamp();
  }

  @Override
  public Connected openToWrite(Path scratch, @Nullable KeyMapCache cache) {
    Connected open = around(ledger.openToWrite(scratch, null), scratch);
    try {
      open.database().establish(engine);
      return open;
    } catch (RuntimeException e) {
      open.database().close();
      throw e;
    }
  }

  @Override
  public Connected openToRead(Path scratch) {
    return around(ledger.openToRead(scratch), scratch);
  }

  private Connected around(Opened ledgers, Path scratch) {
    return new Connected(
        this,
        new TrinoDatabase(
            (PostgresDatabase) ledgers.database(),
            engine,
            settings.schema(),
            scratch,
            () -> mendViews(scratch)),
        ledgers,
        scratch);
  }

  /** The successor may commit meanwhile, so this ends only when nothing has moved. */
  private void mendViews(Path scratch) {
    for (long mended = -1; ; ) {
      try (TrinoDatabase reader = openToRead(scratch.resolve("reader")).database()) {
        long newest = reader.register().committed().newest();
        if (newest == mended) {
          return;
        }
        reader.views().redefineAll();
        mended = newest;
      }
    }
  }

  @Override
  public void restore(Path copy, Path scratch) {
    try (TrinoDatabase database = openToWrite(scratch, null).database()) {
      new Backup(database).restore(copy);
    }
  }

  @Override
  public void close() {
    ledger.close();
  }

  @Override
  public String toString() {
    return engine.link().toString();
  }

  record Connected(TrinoHome home, TrinoDatabase database, Opened ledger, Path scratch)
      implements Opened {

    @Override
    public Opened reader() {
      return home.openToRead(scratch.resolve("reader"));
    }

    @Override
    public void allowPassingLedger() {
      ledger.allowPassingLedger();
    }

    /** Trino takes one statement at a time, and has no transactions. */
    @Override
    public void runHook(String script) {
      database.views().createSchema(home.settings.schema());
      try (Coordinator own = database.trino().another()) {
        TrinoQueries.statementsOf(script).forEach(own::execute);
      }
    }

    @Override
    public UserQueries forQueries() {
      Register register = database.register();
      if (!register.exists() || register.state().shownFormat() == 0) {
        return ledger.forQueries();
      }
      if (register.state().shownAttempt() < register.committed().newest() && home.isFree()) {
        finishCommit();
      }
      return new TrinoQueries(database.trino(), home.engine);
    }

    /** A writer has died between its commit and showing that. */
    private void finishCommit() {
      try {
        home.openToWrite(scratch.resolve("writer"), null).database().close();
      } catch (WarehouseInUse byOneWhoWillDoIt) {
        // Until then the views have the state before.
      }
    }

    @Override
    public void copyTo(Path file) {
      OwnTables.write(database, file);
    }

    @Override
    public void compact() {
      database.compact();
      ledger.compact();
    }
  }
}
