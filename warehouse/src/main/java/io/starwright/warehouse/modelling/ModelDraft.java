package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.toSet;

import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A model that nobody has looked at yet.
 *
 * @param text the whole of its file
 * @param doubts what its author should look at first
 */
public record ModelDraft(String text, List<String> doubts) {

  /**
   * Drafts the star of a source from its profile.
   *
   * @throws LoadFailure if none of its tables has a row
   */
  public static ModelDraft of(String name, SourceSketch source, Profile profile) {
    Roles roles = new Roles(profile);
    if (roles.all().isEmpty()) {
      throw new LoadFailure(
          String.join(
              "\n",
              concat(List.of("There is no row to draft a model from."), doubtsOf(profile, roles))));
    }
    DimensionSketches dimensions = new DimensionSketches(roles);
    Namer factNames = new Namer("table", List.of());
    List<FactSketch> facts =
        roles.all().stream()
            .filter(roles::isFact)
            .map(subject ->
                new FactSketch(
                    factNames.name(subject.noun().snakeCase()), subject, roles, dimensions))
            .toList();
    dimensions.addTheRest();

    List<String> doubts = doubtsOf(profile, roles);
    Yaml yaml =
        new Yaml()
            .comment(
                0,
                "Drafted by starwright init from the rows that the source had. It runs as it is,"
                    + " but it is a guess: read the comments, then try starwright plan.")
            .comment(
                0,
                "A dimension's columns are overwritten when they change; give one scd: 2 to keep"
                    + " its history. Screens only tag rows, until they are given another action.");
    doubts.forEach(doubt -> yaml.comment(0, "Check: " + doubt));
    yaml.line(0, "")
        .line(0, "name: " + Yaml.scalar(name))
        .line(0, "timezone: UTC # of calendar days, and of times that have no offset")
        .line(0, "");
    Set<String> used =
        roles.all().stream().map(subject -> subject.profile.shortName()).collect(toSet());
    source
        .withTables(source.tables().stream().filter(table -> used.contains(table.name())).toList())
        .writeTo(yaml);
    section(
        yaml,
        "dimensions",
        dimensions.all(),
        dimension -> dimension.writeTo(yaml, List.of(), new SuggestedScreens(dimension).all()));
    section(yaml, "facts", facts, fact -> fact.writeTo(yaml));
    return new ModelDraft(yaml.toString(), doubts);
  }

  private static <T> void section(Yaml yaml, String name, List<T> items, Consumer<T> writer) {
    for (int i = 0; i < items.size(); i++) {
      yaml.line(0, "");
      if (i == 0) {
        yaml.line(0, name + ":");
      }
      writer.accept(items.get(i));
    }
  }

  private static List<String> doubtsOf(Profile profile, Roles roles) {
    List<String> doubts = new ArrayList<>();
    profile
        .unread()
        .forEach(table -> doubts.add(table.table() + " is left out: " + table.reason()));
    profile.tables().stream()
        .filter(
            table -> roles.all().stream().noneMatch(subject -> subject.name().equals(table.name())))
        .forEach(table ->
            doubts.add(
                table.name()
                    + " is left out: it has no rows, or no column that is in all its files."));
    for (Subject subject : roles.all()) {
      if (!subject.leftOut().isEmpty()) {
        doubts.add(
            subject.name()
                + ": these columns are left out, since a file lacks them or has them twice: "
                + String.join(", ", subject.leftOut()));
      }
      if (subject.profile.raggedRows() > 0) {
        doubts.add(
            subject.name()
                + ": "
                + Words.counted(subject.profile.raggedRows(), "row")
                + " will go to quarantine, for more or fewer fields than the header or as a"
                + " total.");
      }
      subject.columns.stream()
          .filter(column -> column.typing().doubt() != null)
          .forEach(column ->
              doubts.add(
                  subject.name() + ", column " + column.name() + ": " + column.typing().doubt()));
    }
    return doubts;
  }
}
