package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.modelling.Selection.Pick;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Typing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One dimension or fact, as it is put together and then written. */
final class TableSketch {
  /** The columns that Starwright adds to tables, and the word that {@code at} reserves. */
  private static final List<String> RESERVED =
      List.of(
          "load_id",
          "audit_key",
          "valid_from",
          "valid_to",
          "is_current",
          "is_inferred",
          "is_deleted",
          "as_of",
          "rowid");

  /** A reference of a fact. Its match is empty unless it goes by an alternate key. */
  record Reference(
      String name, String dimension, List<Pick> by, List<String> match, String remark) {}

  final String name;
  final Selection selection;
  final List<String> comments = new ArrayList<>();
  final List<Reference> references = new ArrayList<>();

  /** The columns to declare, each with the name that it should get. */
  final Map<Pick, String> columns = new LinkedHashMap<>();

  /** The columns that are text whatever their values suggest. */
  final Set<Pick> keptAsText = new HashSet<>();

  final List<Pick> key = new ArrayList<>();
  boolean keepsHistory;

  TableSketch(String name, Selection selection) {
    this.name = name;
    this.selection = selection;
  }

  void declare(Pick pick) {
    boolean isFileTime = pick.column().name().equals(SourceTable.FILE_TIME_COLUMN);
    columns.putIfAbsent(pick, isFileTime ? "file_date" : pick.column().name());
  }

  void identifyBy(List<String> sourceColumns) {
    sourceColumns.forEach(column -> key.add(Selection.pick(selection.base, column)));
    key.forEach(this::declare);
  }

  /**
   * The name of each column that is read. References choose first, so none takes their sources'.
   */
  Map<Pick, String> names() {
    Namer namer =
        new Namer(
            "column",
            concat(
                RESERVED,
                List.of(name + "_key", name + "_durable_key"),
                references.stream().map(reference -> reference.name() + "_key").toList()));
    Map<Pick, String> names = new LinkedHashMap<>();
    references.stream()
        .flatMap(reference -> reference.by().stream())
        .filter(pick -> !columns.containsKey(pick))
        .forEach(pick -> names.computeIfAbsent(pick, own -> namer.name(own.column().name())));
    columns.forEach((pick, wish) -> names.put(pick, namer.name(wish)));
    return names;
  }

  ColumnType typeOf(Pick pick) {
    boolean hasStrayWords = !selection.needsQuery() && !NullRules.ofColumn(pick.column()).isEmpty();
    return keptAsText.contains(pick) || hasStrayWords ? ColumnType.TEXT : pick.column().type();
  }

  /** Takes the settings that only a fact has, and the screens, as lines of YAML. */
  void writeTo(Yaml yaml, List<String> settings, List<String> screens) {
    Map<Pick, String> names = names();
    comments.forEach(comment -> yaml.comment(1, comment));
    yaml.line(1, Yaml.scalar(name) + ":");
    if (selection.needsQuery()) {
      yaml.block(2, "sql", selection.query(names));
    } else {
      yaml.line(2, "from: " + Yaml.scalar(selection.base.subject().name()));
    }
    if (!key.isEmpty()) {
      yaml.line(2, "key: " + Yaml.list(key.stream().map(names::get).toList()));
    }
    settings.forEach(setting -> yaml.line(2, setting));
    if (!references.isEmpty()) {
      yaml.line(2, "references:");
      references.forEach(reference -> write(yaml, reference, names));
    }
    if (!columns.isEmpty()) {
      yaml.line(2, "columns:");
      columns.keySet().forEach(pick -> write(yaml, pick, requireNonNull(names.get(pick))));
    }
    if (!screens.isEmpty()) {
      yaml.line(2, "screens:");
      screens.forEach(screen -> yaml.line(3, "- " + screen));
    }
  }

  private void write(Yaml yaml, Reference reference, Map<Pick, String> names) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (!reference.dimension().equals(reference.name())) {
      settings.put("dimension", Yaml.scalar(reference.dimension()));
    }
    settings.put(
        "by",
        Yaml.list(
            reference.by().stream()
                .map(pick ->
                    selection.needsQuery() || columns.containsKey(pick)
                        ? requireNonNull(names.get(pick))
                        : pick.column().name())
                .toList()));
    if (!reference.match().isEmpty()) {
      settings.put("match", Yaml.list(reference.match()));
    }
    yaml.comment(3, reference.remark())
        .line(3, Yaml.scalar(reference.name()) + ": " + Yaml.mapping(settings));
  }

  private void write(Yaml yaml, Pick pick, String column) {
    Typing typing = pick.column().typing();
    ColumnType type = typeOf(pick);
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("type", Yaml.scalar(type.toString()));
    List<String> sources = pick.member().subject().namesOf(pick.column());
    if (sources.size() > 1) {
      yaml.comment(
          3, "These take the same place in different files. Check that they mean the same.");
      settings.put("from", Yaml.list(sources));
    } else if (!selection.needsQuery()
        && !ColumnNames.fold(sources.get(0)).equals(ColumnNames.fold(column))) {
      settings.put("from", Yaml.scalar(sources.get(0)));
    }
    if (typing.format() != null && type.isTime()) {
      settings.put("format", Yaml.scalar(typing.format()));
    }
    if (typing.decimal() != null && type.isNumber()) {
      settings.put("decimal", typing.decimal().name().toLowerCase(Locale.ROOT));
    }
    if (keepsHistory && !key.contains(pick)) {
      settings.put("scd", "2");
    }
    remarksOn(pick.column()).forEach(remark -> yaml.comment(3, remark));
    yaml.line(
        3,
        Yaml.scalar(column)
            + ": "
            + (settings.size() == 1 ? settings.get("type") : Yaml.mapping(settings)));
  }

  private static List<String> remarksOn(ColumnProfile column) {
    Typing typing = column.typing();
    List<String> remarks = new ArrayList<>();
    if (typing.doubt() != null) {
      remarks.add("Check: " + typing.doubt());
    }
    if (typing.unreadableRows() > 0) {
      remarks.add(
          Words.counted(typing.unreadableRows(), "row")
              + " with a value such as '"
              + typing.unreadable().get(0).value()
              + "' will go to quarantine.");
    }
    if (column.distinct() == 0) {
      remarks.add("It has no value yet, so its type is not known.");
    }
    typing.nullWords().stream()
        .filter(word -> !NullRules.ofColumn(column).contains(word.value()))
        .forEach(word ->
            remarks.add(
                "'"
                    + word.value()
                    + "' is kept as a value, in "
                    + Words.counted(word.rows(), "row")
                    + "."));
    return remarks;
  }
}
