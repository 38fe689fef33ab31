package io.starwright.config.model;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a {@code starwright.yaml} says.
 *
 * @param folder where relative paths start
 * @param environment the one in force; empty for the model as it is written
 * @param models one for each file that declares any; a project of one file is one model
 * @param warnings what {@code check} says may be a mistake
 */
public record Project(
    String name,
    Path folder,
    String environment,
    ModelText text,
    List<Model> models,
    List<String> warnings,
    WarehouseSettings warehouse,
    ZoneId timezone,
    FiscalCalendar fiscalCalendar,
    @Nullable MailSettings mail,
    List<SourceTable> tables,
    List<Dimension> dimensions,
    List<Fact> facts,
    List<Bridge> bridges,
    List<Aggregate> aggregates,
    List<Control> controls,
    Equivalences equivalences,
    Hooks hooks,
    Downstream downstream,
    Retention retention,
    Operations operations,
    Glossary glossary) {

  public static final String FILE_NAME = "starwright.yaml";

  /** What an environment can be called. It also names a folder. */
  public static final String ENVIRONMENT_NAME = "[A-Za-z0-9_-]+";

  /** Where Starwright keeps its own files for this project. */
  public Path stateFolder() {
    return stateFolderOf(folder, environment);
  }

  public static Path stateFolderOf(Path projectFolder, String environment) {
    return projectFolder.resolve(".starwright" + (environment.isEmpty() ? "" : "-" + environment));
  }

  /**
   * The moment that somebody has typed: a day, or a day and a time. Without an offset it is in the
   * project's zone.
   */
  public Optional<Instant> parseTime(String text) {
    try {
      TemporalAccessor time =
          new TimeFormat("yyyy-MM-dd['T'HH:mm[:ss[.SSSSSSSSS][.SSSSSS][.SSS]][XXX][X]]")
              .parser()
              .parseBest(
                  text.strip().replace(' ', 'T'),
                  OffsetDateTime::from,
                  LocalDateTime::from,
                  LocalDate::from);
      return Optional.of(
          time instanceof OffsetDateTime moment
              ? moment.toInstant()
              : (time instanceof LocalDateTime local ? local : LocalDate.from(time).atStartOfDay())
                  .atZone(timezone)
                  .toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A zone as people call it. */
  public static String nameOf(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  public String zoneName() {
    return nameOf(timezone);
  }

  public boolean isToday(Instant moment) {
    return LocalDate.ofInstant(moment, timezone).equals(LocalDate.now(timezone));
  }

  /** The facts, and the pairs of each bridge, which are loaded as facts are. */
  public List<Fact> factsAndPairs() {
    return withPairs(facts, bridges);
  }

  public static List<Fact> withPairs(List<Fact> facts, List<Bridge> bridges) {
    return Stream.concat(facts.stream(), bridges.stream().map(Bridge::pairs)).toList();
  }

  /** The tables of the many-to-many bridges, then those of the hierarchies. */
  public List<BridgeTable> bridgeTables() {
    return Stream.concat(
            bridges.stream().map(Bridge::bridgeTable),
            dimensions.stream()
                .flatMap(dimension ->
                    dimension.hierarchies().stream().map(tree -> tree.bridgeTable(dimension))))
        .toList();
  }

  /**
   * The tables that are loaded from sources: those of the facts and bridges, then the dimensions'.
   */
  public List<String> loadedTables() {
    return Stream.concat(
            factsAndPairs().stream().map(Fact::table), dimensions.stream().map(Dimension::table))
        .toList();
  }

  /** The name of each dimension, fact and aggregate, each followed by that of its table. */
  public List<List<String>> namesAndTables() {
    return Stream.of(
            dimensions.stream().map(dimension -> List.of(dimension.name(), dimension.table())),
            facts.stream().map(fact -> List.of(fact.name(), fact.table())),
            bridgeTables().stream().map(bridge -> List.of(bridge.name(), bridge.table())),
            aggregates.stream().map(aggregate -> List.of(aggregate.name(), aggregate.table())))
        .flatMap(Function.identity())
        .toList();
  }

  /**
   * The tables that a name stands for: a table's own name, or that of a dimension, fact or
   * aggregate.
   */
  public List<String> tablesCalled(String given) {
    return namesAndTables().stream()
        .filter(pair -> pair.contains(given))
        .map(pair -> pair.get(1))
        .toList();
  }

  /** A moment as the project's people read it: in its zone, to the second. */
  public String format(Instant moment) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .withZone(timezone)
        .format(moment);
  }

  /** The model that declares a dimension. The facts of any other may use it too. */
  public Model modelOf(Dimension dimension) {
    return declaring(dimension.name(), Model::dimensions);
  }

  public Model modelOf(Fact fact) {
    return declaring(fact.name(), Model::facts);
  }

  public Model modelOf(Aggregate aggregate) {
    return declaring(aggregate.name(), Model::aggregates);
  }

  /** What no file declares by name, because it follows from another table, is the first model's. */
  private Model declaring(String name, Function<Model, List<String>> names) {
    return models.stream()
        .filter(model -> names.apply(model).contains(name))
        .findFirst()
        .orElse(models.get(0));
  }

  public Optional<Dimension> dimension(String name) {
    return dimensions.stream().filter(dimension -> dimension.name().equals(name)).findFirst();
  }

  public Optional<Fact> fact(String name) {
    return facts.stream().filter(fact -> fact.name().equals(name)).findFirst();
  }
}
