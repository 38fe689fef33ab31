package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.optional;

import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;
import java.util.List;
import java.util.stream.Stream;

/** The settings by which a project is split into models, and those of a model's file. */
public final class ModelGrammar {

  /** The sections that any file may add to. Their names are shared by the whole project. */
  public static final List<String> SECTIONS =
      List.of(
          "sources",
          "dimensions",
          "facts",
          "bridges",
          "aggregates",
          "controls",
          "measures",
          "lookups",
          "cleansing",
          "maps");

  static final Setting MODELS =
      optional("models", Shapes.TEXTS, "Further files, each with a model, such as models/*.yaml.");

  static final Setting MEASURES =
      optional(
          "measures",
          new Shape.Named(
              Shapes.shortFor(
                  "sql",
                  Shapes.section(
                      "measure",
                      optional("sql", TEXT, "Its one definition, such as sum(amount)."),
                      optional(
                          "conformed",
                          new Shape.Flag(),
                          "false: the name may mean different things. Default: true."),
                      Shapes.DESCRIPTION))),
          "Names that mean the same in every fact and aggregate.");

  private ModelGrammar() {}

  /** A file that {@code models} names. */
  static Section file() {
    return new Section(
        "model",
        null,
        Stream.concat(
                Stream.of(
                    optional("name", TEXT, "The model's name. Default: that of its file."),
                    Shapes.DESCRIPTION),
                Shapes.partial(Grammar.PROJECT).settings().stream()
                    .filter(setting -> SECTIONS.contains(setting.name())))
            .toList());
  }
}
