package io.starwright.ops.cli;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Take over an existing dimension table, with its keys and history.",
    footer = {
      "",
      "Examples:",
      "  starwright adopt customer",
      "  starwright adopt customer --table old.customers --key sk --column city=town --apply"
    })
final class AdoptCommand extends LoadCommand {

  @Parameters(
      paramLabel = "DIMENSION",
      description = "The model's dimension that is to continue the table.")
  String name = "";

  @Option(
      names = "--table",
      paramLabel = "[SCHEMA.]TABLE",
      description = "The table. Default: the dimension's own.")
  @Nullable String table;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "Its surrogate key. Default: <dimension>_key.")
  @Nullable String key;

  @Option(
      names = "--valid-from",
      paramLabel = "COLUMN",
      description = "Where a version starts, in UTC. Default, with an scd 2 column: valid_from.")
  @Nullable String validFrom;

  @Option(
      names = "--valid-to",
      paramLabel = "COLUMN",
      description = "Where a version ends. Default, with an scd 2 column: valid_to.")
  @Nullable String validTo;

  @Option(
      names = "--column",
      paramLabel = "DECLARED=THEIRS",
      description = "The table's name for a declared column.")
  Map<String, String> columns = new HashMap<>();

  @Option(
      names = "--apply",
      description =
          "Take the table over, repairing it as the report says. Without this, only report.")
  boolean apply;

  AdoptCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return apply;
  }

  @Override
  int call(Project project) {
    Dimension dimension = dimension(project, name);
    List<String> declared = dimension.columns().stream().map(Column::name).toList();
    columns.keySet().stream()
        .filter(column -> !declared.contains(column))
        .findFirst()
        .ifPresent(column -> {
          throw unknown("declared column", column, declared);
        });
    String[] place = requireNonNullElse(table, dimension.table()).split("\\.", 2);
    Adoption adoption =
        new Adoption(
            dimension,
            new TableName(
                place.length == 2 ? place[0] : project.warehouse().schema(),
                place[place.length - 1]),
            requireNonNullElse(key, dimension.keyColumn()),
            validFrom == null && dimension.hasVersionedColumns() ? "valid_from" : validFrom,
            validTo == null && dimension.hasVersionedColumns() ? "valid_to" : validTo,
            columns);
    List<Adoption.Flaw> flaws = reading(project, warehouse -> warehouse.inspect(adoption));
    Consumer<String> say = json ? terminal::tell : terminal::print;
    say.accept(
        adoption.table().name()
            + (flaws.isEmpty() ? " has no gap, overlap or inverted interval." : " has:"));
    flaws.forEach(flaw -> say.accept("  " + flaw.describe()));
    if (flaws.stream().anyMatch(flaw -> flaw.repair() == null)) {
      throw new LoadFailure(
          "The table cannot be adopted until the flaws that have no repair are mended.");
    }
    if (!apply) {
      say.accept("Nothing has changed. Take the table over by adding --apply.");
      return Cli.DONE;
    }
    return load(project, runner -> runner.adopt(adoption));
  }
}
