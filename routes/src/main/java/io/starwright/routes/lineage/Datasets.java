package io.starwright.routes.lineage;

import io.openlineage.client.OpenLineage;
import io.starwright.config.model.Input;
import io.starwright.config.model.Project;
import io.starwright.warehouse.dictionary.DataMap;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dictionary.SourceColumn;
import io.starwright.warehouse.dictionary.StarColumn;
import io.starwright.warehouse.dictionary.StarTable;
import io.starwright.warehouse.downstream.StarCopy;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one load reads and writes, with the columns of each and the way from one to the other. */
final class Datasets {

  private final OpenLineage model;
  private final Project project;
  private final Load load;
  private final Findings counts;
  private final Map<String, StarCopy.Source> stored = new HashMap<>();
  private final Map<StarTable, List<DataMap.Line>> lines = new LinkedHashMap<>();

  /** Takes no counts and no stored tables for a load that is not published. */
  Datasets(
      OpenLineage model,
      Project project,
      Load load,
      Findings counts,
      List<StarCopy.Source> tables) {
    this.model = model;
    this.project = project;
    this.load = load;
    this.counts = counts;
    tables.forEach(table -> stored.put(table.name().name(), table));
    Dictionary dictionary = Dictionary.of(project);
    DataMap map = new DataMap(dictionary, project.glossary());
    dictionary.tables().forEach(table -> lines.put(table, map.lines(table)));
  }

  /** Only a run reads sources. Two tables of the model may well be one file. */
  List<OpenLineage.InputDataset> inputs() {
    if (load.kind() != Load.Kind.RUN) {
      return List.of();
    }
    Map<DatasetNames.Name, Set<String>> columns = new LinkedHashMap<>();
    Map<DatasetNames.Name, Long> rows = new HashMap<>();
    for (Feed feed : Feeds.allOf(project)) {
      if (load.options().includes(feed.table())) {
        feed.input()
            .tables()
            .forEach(table ->
                columns.computeIfAbsent(
                    DatasetNames.of(table), name -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
        // What is counted of a query is its result.
        if (feed.input() instanceof Input.From from && load.status() == Load.Status.PUBLISHED) {
          rows.merge(
              DatasetNames.of(from.table()),
              counts.tally(feed.table(), feed.name()).get(Count.READ),
              Math::max);
        }
      }
    }
    // These include the tables that columns are looked up in.
    lines.forEach((table, ofTable) -> {
      if (load.options().includes(table.name())) {
        ofTable.stream()
            .flatMap(Datasets::sourcesOf)
            .forEach(source ->
                columns
                    .computeIfAbsent(
                        DatasetNames.of(source.table()),
                        name -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                    .add(source.column()));
      }
    });
    return columns.entrySet().stream()
        .map(entry -> input(entry.getKey(), entry.getValue(), rows.get(entry.getKey())))
        .toList();
  }

  private static Stream<SourceColumn> sourcesOf(DataMap.Line line) {
    return line.sources().stream().filter(source -> !source.column().isEmpty());
  }

  private OpenLineage.InputDataset input(
      DatasetNames.Name name, Set<String> columns, @Nullable Long rows) {
    return model.newInputDataset(
        name.namespace(),
        name.name(),
        model
            .newDatasetFacetsBuilder()
            .schema(
                model.newSchemaDatasetFacet(
                    columns.stream()
                        .map(column ->
                            model.newSchemaDatasetFacetFieldsBuilder().name(column).build())
                        .toList()))
            .build(),
        rows == null
            ? null
            : model
                .newInputDatasetInputFacetsBuilder()
                .inputStatistics(
                    model.newInputStatisticsInputDatasetFacetBuilder().rowCount(rows).build())
                .build());
  }

  List<OpenLineage.OutputDataset> outputs() {
    return lines.entrySet().stream()
        .map(entry -> output(entry.getKey(), entry.getValue()))
        .toList();
  }

  private OpenLineage.OutputDataset output(StarTable table, List<DataMap.Line> ofTable) {
    DatasetNames.Name name = DatasetNames.of(project.warehouse(), table.name());
    OpenLineage.DatasetFacetsBuilder facets =
        model
            .newDatasetFacetsBuilder()
            .schema(
                model.newSchemaDatasetFacet(
                    table.columns().stream().map(column -> field(table, column)).toList()))
            .columnLineage(columnLineage(ofTable));
    if (!table.description().isEmpty()) {
      facets.documentation(
          model.newDocumentationDatasetFacetBuilder().description(table.description()).build());
    }
    Optional.ofNullable(stored.get(table.name()))
        .ifPresent(source ->
            facets.version(
                model.newDatasetVersionDatasetFacet(String.valueOf(source.version().number()))));
    return model.newOutputDataset(
        name.namespace(),
        name.name(),
        facets.build(),
        rowsWritten(table)
            .map(rows ->
                model
                    .newOutputDatasetOutputFacetsBuilder()
                    .outputStatistics(
                        model.newOutputStatisticsOutputDatasetFacetBuilder().rowCount(rows).build())
                    .build())
            .orElse(null));
  }

  /** Empty for a table whose rows no load counts, such as the calendar. */
  private Optional<Long> rowsWritten(StarTable table) {
    List<Count> written =
        table.kind() == StarTable.Kind.DIMENSION
            ? List.of(Count.VERSIONS_OPENED, Count.VERSIONS_UPDATED, Count.INFERRED)
            : List.of(Count.ADDED, Count.CORRECTED, Count.REKEYED, Count.GROUPS);
    List<Tally> tallies =
        counts.tallies().stream()
            .filter(tally ->
                tally.table().equals(table.name()) && !tally.input().startsWith("control "))
            .toList();
    return tallies.isEmpty()
        ? Optional.empty()
        : Optional.of(
            tallies.stream()
                .flatMap(tally -> written.stream().map(tally::get))
                .reduce(0L, Long::sum));
  }

  private OpenLineage.SchemaDatasetFacetFields field(StarTable table, StarColumn column) {
    Optional<String> type =
        Optional.ofNullable(column.type())
            .map(SqlColumn::typeName)
            .or(() ->
                Stream.ofNullable(stored.get(table.name()))
                    .flatMap(source -> source.columns().stream())
                    .filter(real -> real.name().equals(column.name()))
                    .map(SqlColumn::type)
                    .findFirst());
    return model
        .newSchemaDatasetFacetFieldsBuilder()
        .name(column.name())
        .type(type.orElse(null))
        .description(column.description().isEmpty() ? null : column.description())
        .build();
  }

  private OpenLineage.ColumnLineageDatasetFacet columnLineage(List<DataMap.Line> ofTable) {
    Map<String, List<OpenLineage.InputField>> byColumn = new LinkedHashMap<>();
    for (DataMap.Line line : ofTable) {
      sourcesOf(line)
          .forEach(source ->
              byColumn
                  .computeIfAbsent(line.column().name(), name -> new ArrayList<>())
                  .add(inputField(line, source)));
    }
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        model.newColumnLineageDatasetFacetFieldsBuilder();
    byColumn.forEach((column, inputs) ->
        fields.put(
            column,
            model
                .newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                .inputFields(inputs)
                .build()));
    return model.newColumnLineageDatasetFacetBuilder().fields(fields.build()).build();
  }

  /** A foreign key is found by its source columns, and has none of their values. */
  private OpenLineage.InputField inputField(DataMap.Line line, SourceColumn source) {
    DatasetNames.Name name = DatasetNames.of(source.table());
    boolean isJoined = line.column().role() == StarColumn.Role.FOREIGN_KEY;
    boolean isAggregated =
        line.table().kind() == StarTable.Kind.AGGREGATE
            && line.column().role() == StarColumn.Role.MEASURE;
    return model.newInputField(
        name.namespace(),
        name.name(),
        source.column(),
        List.of(
            model
                .newInputFieldTransformationsBuilder()
                .type(isJoined ? "INDIRECT" : "DIRECT")
                .subtype(isJoined ? "JOIN" : isAggregated ? "AGGREGATION" : "TRANSFORMATION")
                .description(line.rule())
                .build()));
  }
}
