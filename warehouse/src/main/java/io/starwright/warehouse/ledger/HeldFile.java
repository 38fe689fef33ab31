package io.starwright.warehouse.ledger;

import io.starwright.warehouse.sql.Database;
import java.util.List;

/** A file's content that loads leave alone, because the load that read it was undone. */
public record HeldFile(String sourceTable, String name, String checksum, int loadId) {

  public static List<HeldFile> all(Database database) {
    return database.list(
        "select * from etl.held_files order by load_id, source_table, name",
        row -> new HeldFile(row.getString(1), row.getString(2), row.getString(3), row.getInt(4)));
  }

  public void release(Database database) {
    database.execute(
        "delete from etl.held_files where source_table = ? and name = ? and checksum = ?",
        sourceTable,
        name,
        checksum);
  }
}
