package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.List;

/**
 * The version of what Starwright stores in a warehouse, and the way there from each earlier one.
 *
 * @param creation the statements that make the current format from nothing
 * @param migrations the statements that lead from format 1 to 2, from 2 to 3, and so on
 */
public record StoredFormat(List<String> creation, List<List<String>> migrations) {

  public int version() {
    return migrations.size() + 1;
  }

  /**
   * The format of a warehouse; zero if Starwright has not been there.
   *
   * @throws LoadFailure if a newer Starwright wrote it
   */
  public int versionOf(Database database) {
    if (!database.catalog().has(TableName.etl("format"))) {
      return 0;
    }
    long stored = database.number("select max(version) from etl.format");
    if (stored > version()) {
      throw new LoadFailure(
          "The warehouse has stored format "
              + stored
              + ", and this Starwright knows formats up to "
              + version()
              + ". Upgrade Starwright.");
    }
    return (int) stored;
  }

  /** Brings a warehouse to this format, in one transaction. */
  public void establish(Database database) {
    int stored = versionOf(database);
    if (stored == version()) {
      return;
    }
    List<String> statements =
        stored == 0
            ? concat(List.of("create table etl.format (version integer)"), creation)
            : migrations.subList(stored - 1, migrations.size()).stream()
                .flatMap(List::stream)
                .toList();
    database.transaction(() -> {
      database.catalog().createSchema("etl");
      concat(statements, List.of("insert into etl.format values (" + version() + ")"))
          .forEach(database::runScript);
    });
  }
}
