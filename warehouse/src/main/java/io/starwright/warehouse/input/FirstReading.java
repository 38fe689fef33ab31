package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SelectList;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.Zones;
import java.util.List;
import java.util.Map;

/**
 * Where rows take their day from the as-of, keeps a file that is only read again, as after a change
 * of the model, from passing for today's snapshot.
 */
public record FirstReading(Workspace workspace, String targetId, Feed feed) {

  /** Gives the rows of each file the day of the load that first read what the file now holds. */
  public Rows redate(Rows rows, List<LoadedFile> files) {
    Field day = feed.dayOfAsOf().orElse(null);
    if (day == null || feed.isReadDaily()) {
      return rows;
    }
    Database database = workspace.database();
    Rows read =
        database.upload(
            "read",
            SqlColumn.parse("file_id integer, checksum varchar"),
            files.stream().map(LoadedFile::content).toList());
    Rows earlier =
        database.work(
            "first_readings",
            sql("""
            select u.file_id, l.as_of from (
              select f.file_id, min(f.load_id) as load_id from {readings} f join {read} r on r.file_id = f.file_id
              where not exists (select 1 from {readings} g where g.file_id = f.file_id and g.load_id >= f.load_id and g.checksum <> r.checksum)
              group by f.file_id) u
            join etl.loads l on l.load_id = u.load_id
            """)
                .with(
                    "readings",
                    "(select * from etl.files where target_id = "
                        + literal(targetId)
                        + " and input = "
                        + literal(feed.name())
                        + ")")
                .with("read", read)
                .text());
    return new Rows(
        sql("(select {columns} from {rows} r left join {earlier} e on e.file_id = r._file)")
            .with(
                "columns",
                SelectList.of(database, rows)
                    .replacing(
                        "r",
                        Map.of(
                            day.name(),
                            sql("coalesce(cast({first} as date), r.{day})")
                                .with(
                                    "first",
                                    Zones.IN_WORK_AREA.toLocal(
                                        "e.as_of", workspace.project().timezone()))
                                .with("day", quote(day.name()))
                                .text())))
            .with("rows", rows)
            .with("earlier", database.fetch(earlier))
            .text(),
        rows.count());
  }
}
