package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.sql.Database;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code etl.files}: which files each table has read. */
public final class FileLog {

  private final Database database;
  private final Draft files;
  private final Map<String, String> fetched = new HashMap<>();
  private @Nullable Map<List<String>, List<LoadedFile>> histories;
  private int lastId;

  FileLog(Database database, Draft files) {
    this.database = database;
    this.files = files;
    this.lastId = Math.toIntExact(database.number("select max(file_id) from " + files.stored()));
  }

  /** The id for a name that arrives now. */
  public int nextId() {
    return ++lastId;
  }

  /** The newest reading of each content that each file has had, oldest first. */
  public List<LoadedFile> history(String targetId, String input) {
    if (histories == null) {
      histories = readHistories();
    }
    return histories.getOrDefault(List.of(targetId, input), List.of());
  }

  private Map<List<String>, List<LoadedFile>> readHistories() {
    return database
        .list(
            """
            select * from (
              select *, row_number() over (partition by target_id, input, file_id, checksum order by load_id desc) as newest from etl.files) f
            where newest = 1 order by load_id, file_id
            """,
            row ->
                Map.entry(
                    List.of(row.getString("target_id"), row.getString("input")),
                    new LoadedFile(
                        row.getInt("file_id"),
                        row.getInt("load_id"),
                        row.getString("source_table"),
                        row.getString("name"),
                        row.getString("checksum"),
                        row.getLong("bytes"),
                        row.getString("signature"),
                        row.getLong("lines"),
                        row.getLong("skipped_lines"),
                        Position.decode(row.getString("position")))))
        .stream()
        .collect(
            groupingBy(
                Map.Entry::getKey,
                Collectors.mapping(Map.Entry::getValue, Collectors.toUnmodifiableList())));
  }

  public void record(String targetId, String input, List<LoadedFile> readings) {
    Set<List<Object>> known =
        history(targetId, input).stream().map(LoadedFile::content).collect(toSet());
    files.add(
        database.upload(
            "files",
            Ledger.FILES.valueColumns(),
            readings.stream()
                .map(file ->
                    List.<Object>of(
                        targetId,
                        input,
                        file.loadId(),
                        file.id(),
                        file.sourceTable(),
                        file.name(),
                        file.checksum(),
                        file.bytes(),
                        file.signature(),
                        file.lines(),
                        file.skippedLines(),
                        !known.contains(file.content()),
                        Position.encode(file.position())))
                .toList()));
  }

  /** The relation of a table's rows of {@code etl.files}, after the load, in the work area. */
  public String ofTarget(String targetId) {
    return fetch(rowsOf(targetId));
  }

  private String rowsOf(String targetId) {
    return "(select * from " + files.future() + " f where target_id = " + literal(targetId) + ")";
  }

  private String fetch(String rows) {
    return fetched.computeIfAbsent(rows, database::fetch);
  }

  /**
   * The as-of at which each source last brought new content, by the source's name; empty for a load
   * that is only planned.
   */
  public Map<String, Optional<Instant>> lastNews() {
    Map<String, Optional<Instant>> news = new HashMap<>();
    database
        .list(
            "select split_part(f.source_table, '.', 1) as source, l.as_of from (select"
                + " source_table, max(load_id) as load_id from "
                + files.future()
                + " n where is_new group by source_table) f left join etl.loads l on l.load_id ="
                + " f.load_id order by f.load_id",
            row ->
                Map.entry(
                    row.getString("source"),
                    row.getObject("as_of") == null
                        ? Optional.<Instant>empty()
                        : Optional.of(Database.instant(row, "as_of"))))
        .forEach(source -> news.put(source.getKey(), source.getValue()));
    return news;
  }

  /**
   * The relation of {@code _file} and {@code _source}: the name of each file that a table has read.
   */
  public String names(String targetId) {
    return fetch(
        sql("(select distinct file_id as _file, name as _source from {files} f union all select"
                + " {query}, 'sql')")
            .with("files", rowsOf(targetId))
            .with("query", LoadedFile.QUERY_RESULT)
            .text());
  }
}
