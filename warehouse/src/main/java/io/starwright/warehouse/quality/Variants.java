package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Keeps the different rows that have claimed to be one thing in {@code etl.variants}. */
record Variants(Workspace workspace, String targetId, Batch batch) {

  /** Takes rows of the batch, and the expression of the key under which each is loaded. */
  void keep(Object rows, String keptKey) {
    Database database = workspace.database();
    Draft stored = workspace.ledger(Ledger.VARIANTS);
    Rows met =
        database.work(
            "met",
            sql("""
            select {target} as target_id, {input} as input, {load} as load_id, _file as file_id, _source as source, _line as line, row_key, kept_key, record, row_count
            from (select *, count(*) over (partition by record, _file) as row_count
                  from (select _file, _line, {key} as row_key, {keptKey} as kept_key, {record} as record from {rows} r where {fresh}) r
                  qualify row_number() over (partition by record order by _file, _line) = 1) v
            join {files} f using (_file)
            """)
                .with("target", literal(targetId))
                .with("input", literal(batch.feed().name()))
                .with("load", workspace.load().id())
                .with("key", batch.supersedingKey())
                .with("keptKey", keptKey)
                .with("record", batch.record())
                .with("rows", rows)
                .with("fresh", batch.isFresh())
                .with("files", workspace.files().names(targetId))
                .text());
    stored.add(
        database.work(
            "variants",
            "select * from "
                + without(met, stored.future(), List.of("target_id", "input", "kept_key", "record"))
                + " v"));
  }
}
