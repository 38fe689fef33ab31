package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;

/**
 * A table's rows in the work area: {@code _row, _file, _line}, and a text column for each of its
 * own. Ragged rows are left out.
 *
 * @param measured the whole, or a random sample of it
 */
record ProfiledRows(TableText text, Rows whole, Rows measured, long ragged) {

  /** Reads a table. Lines come from row ids, as in a load, so that the reading stays parallel. */
  static ProfiledRows read(Database database, TableText text, long sampleSize) {
    List<String> texts = numbered("_t", text.content().columns().size());
    Rows table =
        database.upload(
            "rows",
            concat(
                SqlColumn.parse("_file integer, _shift bigint, _is_ragged boolean"),
                texts.stream().map(name -> SqlColumn.of(name, ColumnType.TEXT)).toList()),
            List.of());
    for (Part part : text.content().parts()) {
      table =
          database.extend(
              table,
              sql("select _file, _shift - {before}, _ragged is not null, {texts} from ({part}) p")
                  .with("before", table.count())
                  .with("texts", String.join(", ", texts))
                  .with("part", part.select())
                  .text());
    }
    long ragged = database.number("select count(*) from " + table + " where _is_ragged");
    Rows whole =
        new Rows(
            sql("(select rowid as _row, rowid + _shift as _line, * from {table}{sound})")
                .with("table", table)
                .with("sound", ragged == 0 ? "" : " where not _is_ragged")
                .text(),
            table.count() - ragged);
    return new ProfiledRows(
        text,
        whole,
        whole.count() > sampleSize ? database.work("sample", atRandom(whole, sampleSize)) : whole,
        ragged);
  }

  /** The query of some rows. Each has the same chance, and the same input gives the same ones. */
  static String atRandom(Rows rows, long count) {
    return sql("""
    select * from {rows} r
    where _row in (select _row from {rows} r order by hash(_row) limit {count})
    """)
        .with("rows", rows)
        .with("count", count)
        .text();
  }

  List<String> columns() {
    return text.content().columns();
  }

  /** What a source column is called here. */
  String column(String name) {
    return "_t" + (columns().indexOf(name) + 1);
  }

  boolean isSampled() {
    return measured.count() < whole.count();
  }

  /** How many passes over the rows a search may spend: a small table gets more than a large one. */
  int passes(int least, int most) {
    return (int) Math.max(least, Math.min(most, 12_000_000 / Math.max(1, whole.count())));
  }
}
