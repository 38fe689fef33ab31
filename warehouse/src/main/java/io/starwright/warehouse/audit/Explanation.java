package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The story of one member or fact: what the warehouse holds, and where each piece came from. */
public record Explanation(List<Section> sections) {

  /** One part of the story. */
  public record Section(String title, Listing listing) {}

  public static Explanation ofMember(
      Database database, Project project, Dimension dimension, List<String> key) {
    StoredTarget target = StoredTarget.of(database, "dimension", dimension.name());
    Rows keys = target.keysOfMember(dimension, key);
    String versions =
        sql("(select * from {table} where {member} in (select _member_id from {keys}))")
            .with("table", target.table())
            .with("member", quote(dimension.durableKeyColumn()))
            .with("keys", keys)
            .text();
    Map<String, String> queries = new LinkedHashMap<>();
    queries.put(
        "Versions in " + dimension.table(), "select * from " + versions + " v order by valid_from");
    if (keys.count() > 1) {
      queries.put(
          "Keys that name it",
          "select "
              + joined(numbered("_part", key.size()), ", ")
              + " as natural_key from "
              + keys
              + " order by _key_id");
    }
    queries.putAll(new Provenance(database, dimension, target).queries(keys));
    for (DimensionInput input : dimension.inputs()) {
      target
          .internal(input.ownName("observations"))
          .ifPresent(observations ->
              queries.put(
                  "Observations"
                      + (input.name().equals(DimensionInput.MAIN) ? "" : " from " + input.name()),
                  sql("select r._at as observed_at, r._state as state, {columns}, {origin}"
                          + " where r._key_id in (select _key_id from {keys}) order by r._at")
                      .with(
                          "columns",
                          names(
                              "r",
                              input.columns().stream()
                                  .filter(column -> !(column.origin() instanceof Origin.Constant))
                                  .map(Column::name)
                                  .toList()))
                      .with("origin", origin(observations, target))
                      .with("keys", keys)
                      .text()));
    }
    for (Fact fact : project.facts()) {
      for (Reference reference : fact.references()) {
        if (reference instanceof Reference.ToMember role
            && role.dimension().name().equals(dimension.name())) {
          queries.put(
              "Rows of " + fact.table() + " that refer to it as " + role.name(),
              sql("select {key}, count(*) as row_count from {facts} where {key} in (select"
                      + " {version} from {versions} v) group by 1 order by 1")
                  .with("key", quote(role.keyColumn()))
                  .with("facts", new TableName(target.table().schema(), fact.table()))
                  .with("version", quote(dimension.keyColumn()))
                  .with("versions", versions)
                  .text());
        }
      }
    }
    queries.put(
        "As a missing member",
        sql("""
        select t.name as fact, m.row_count, m.status, m.first_load_id, m.found_in, m.remedy
        from etl.missing_keys m join etl.targets t on t.target_id = m.target_id
        where m.dimension_id = {id} and m.key_set = '' and m.key_id in (select _key_id from {keys})
        """)
            .with("id", literal(target.id()))
            .with("keys", keys)
            .text());
    queries.put(
        "In quarantine",
        quarantined(
            target,
            "select * from "
                + database.work(
                    "keys",
                    "select "
                        + asText(target.typed(dimension.key(), key))
                        + " as _text union "
                        + StoredTarget.quarantineKeys(dimension, keys))));
    return run(
        database, queries, dimension.table() + " knows nothing of " + String.join(", ", key) + ".");
  }

  /**
   * Only the records of a matched member, and where its values come from; nothing for any other.
   */
  public static Explanation ofRecords(Database database, Dimension dimension, List<String> key) {
    if (!dimension.isMatched()) {
      return new Explanation(List.of());
    }
    StoredTarget target = StoredTarget.of(database, "dimension", dimension.name());
    return run(
        database,
        new Provenance(database, dimension, target).queries(target.keysOfMember(dimension, key)));
  }

  public static Explanation ofFact(Database database, Fact fact, List<String> key) {
    StoredTarget target = StoredTarget.of(database, "fact", fact.name());
    List<String> values;
    Function<String, String> isIt;
    if (fact.key().isEmpty()) {
      if (key.size() != 2 || !key.get(1).matches("\\d{1,18}")) {
        throw new LoadFailure(
            fact.table() + " has no key. Name a row by its file and line, as in: sales.csv 42");
      }
      String files =
          "select file_id from etl.files where target_id = "
              + literal(target.id())
              + " and name = "
              + literal(key.get(0));
      values = List.of("(select max(file_id) from (" + files + "))", key.get(1));
      isIt = row -> row + "._file in (" + files + ") and " + row + "._line = " + key.get(1);
    } else {
      List<String> typed = target.typed(fact.key(), key);
      values = typed;
      isIt =
          row ->
              allOf(
                  IntStream.range(0, typed.size()).boxed().toList(),
                  i -> row + "." + quote(fact.key().get(i).name()) + " = " + typed.get(i));
    }
    Map<String, String> queries = new LinkedHashMap<>();
    queries.put(
        "The row in " + fact.table(),
        "select "
            + names(fact.tableColumns())
            + " from "
            + target.table()
            + " r where "
            + isIt.apply("r"));
    queries.put(
        "Where it came from",
        "select " + origin(target.table(), target) + " where " + isIt.apply("r"));
    for (Reference reference : fact.references()) {
      if (reference instanceof Reference.ToMember role) {
        queries.put(
            "Its " + role.name(),
            sql("select d.* from {dimension} d join {facts} r on r.{column} = d.{key} where {isIt}")
                .with("dimension", new TableName(target.table().schema(), role.dimension().table()))
                .with("facts", target.table())
                .with("column", quote(role.keyColumn()))
                .with("key", quote(role.dimension().keyColumn()))
                .with("isIt", isIt.apply("r"))
                .text());
      }
    }
    List<SqlColumn> shape = database.describe("select * from " + target.table());
    List<String> earlier =
        Journal.copiesOf(database, target.table()).stream()
            .skip(1)
            .filter(image -> database.describe("select * from " + image).equals(shape))
            .map(image ->
                "select distinct "
                    + names("r", fact.tableColumns())
                    + ", r._written as written_by, "
                    + origin(image, target)
                    + " where "
                    + isIt.apply("r"))
            .toList();
    if (!earlier.isEmpty()) {
      queries.put(
          "What it was before, as far as undo reaches",
          "select * from " + unionAll(earlier) + " e order by written_by");
    }
    target
        .internal("deleted")
        .ifPresent(tombstones ->
            queries.put(
                "Deleted",
                "select r._written as by_load from " + tombstones + " r where " + isIt.apply("r")));
    queries.put("In quarantine", quarantined(target, "select " + asText(values)));
    return run(
        database, queries, fact.table() + " knows nothing of " + String.join(", ", key) + ".");
  }

  /** The end of a select list, and the tables, that trace a row {@code r} to its source. */
  private static String origin(TableName rows, StoredTarget target) {
    return sql("""
    coalesce(f.source_table, q.source_table) as source_table, coalesce(f.name, q.name) as file, r._line as line, r._read as read_by_load, l.model_version
    from {rows} r left join etl.loads l on l.load_id = r._read
    left join (select distinct load_id, file_id, source_table, name from etl.files where target_id = {id}) f on f.load_id = r._read and f.file_id = r._file
    left join (select load_id, string_agg(distinct source_table, ', ' order by source_table) as source_table, 'sql over ' || string_agg(distinct name, ', ' order by name) as name
               from etl.files where target_id = {id} group by load_id) q on q.load_id = r._read and r._file = {query} and r._line is not null
    """)
        .with("rows", rows)
        .with("id", literal(target.id()))
        .with("query", LoadedFile.QUERY_RESULT)
        .text();
  }

  private static String quarantined(StoredTarget target, String keys) {
    return "select source, line, load_id, status, reason from etl.quarantined_rows where target_id"
        + " = "
        + literal(target.id())
        + " and row_key in ("
        + keys
        + ") order by load_id, line";
  }

  private static Explanation run(Database database, Map<String, String> queries, String ifNothing) {
    return Optional.of(run(database, queries))
        .filter(story -> !story.sections().isEmpty())
        .orElseThrow(() -> new LoadFailure(ifNothing));
  }

  private static Explanation run(Database database, Map<String, String> queries) {
    return new Explanation(
        queries.entrySet().stream()
            .map(query -> new Section(query.getKey(), Listing.of(database, query.getValue())))
            .filter(section -> !section.listing().rows().isEmpty())
            .toList());
  }
}
